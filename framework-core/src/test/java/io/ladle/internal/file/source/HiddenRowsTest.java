package io.ladle.internal.file.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.internal.file.FileJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Paths whose files are not the rows that they seem to be. */
class HiddenRowsTest {
  private static final String NAMED = ", `format`: `csv`, `fileNames`: `hadoop`";

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void start() throws IOException {
    jobs = new FileJobs(folder);
    jobs.save("in.csv", "k,n\na,1\nb,2\n");
  }

  @Test
  void aShortenedOrMissingPartStopsEveryPathThatCoversIt() throws IOException {
    jobs.run("in.csv", "out/d=1" + NAMED, "`tasks`: 2");
    Path part = jobs.save("out/d=1/part-m-00001.csv", "k,n\n");
    List<String> paths = List.of("out", "out/d=1", "out/*/part-*");

    for (String path : paths) {
      assertThatThrownBy(() -> jobs.plan(path, ""))
          .hasMessageContainingAll("part-m-00001.csv has 4 bytes", "changed-files");
    }
    Files.delete(part);
    for (String path : paths) {
      assertThatThrownBy(() -> jobs.plan(path, ""))
          .hasMessageContainingAll("part-m-00001.csv is missing", "changed-files");
    }
    assertThat(jobs.plan("out/d=1/part-m-00000.csv", "").warnings()).isEmpty();
    assertThat(jobs.rows("out/d=1", "`allow`: [`changed-files`]")).hasSize(1);
  }

  @Test
  void aPartitionThatWasRemovedWholeIsNoChangeEvenIfItComesAgain() throws IOException {
    String sink = "out, `partitionBy`: `k`, `mode`: `append`";
    jobs.run("in.csv", sink);
    FileUtil.fullyDelete(folder.resolve("out/k=a").toFile());

    assertThat(jobs.plan("out", "").warnings()).isEmpty();
    jobs.run("in.csv", sink);
    assertThat(jobs.rows("out")).containsExactlyInAnyOrder("a|1", "b|2", "b|2");

    FileUtil.fullyDeleteContents(folder.resolve("out/k=a").toFile());
    assertThatThrownBy(() -> jobs.plan("out", "")).hasMessageContaining("changed-files");
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/00000000000000000000.json, d=1/part-00000.csv, Delta",
    ".hoodie/hoodie.properties, 2024/01/a.csv, Hudi",
    "metadata/v1.metadata.json, data/d=1/a.csv, Iceberg",
    "base_0000001/bucket_00000, delta_0000002_0000002_0000/a.csv, ACID",
    "_spark_metadata/0, part-00000.csv, Spark stream"
  })
  void aTableFormatsFolderIsNeitherReadNorWritten(String log, String data, String kind)
      throws IOException {
    jobs.save("t/" + log, "{}");
    jobs.save("t/" + data, "k,n\nold,0\n");

    for (String path : List.of("t", "t/" + data.replaceFirst("[^/]*$", "*.csv"))) {
      assertThatThrownBy(() -> jobs.plan(path, "")).hasMessageContaining(kind);
    }
    assertThatThrownBy(() -> jobs.run("in.csv", "t, `format`: `csv`, `mode`: `append`"))
        .hasMessageContaining(kind);
    assertThat(jobs.rows("t/" + data)).containsExactly("old|0");
  }

  @ParameterizedTest
  @CsvSource({"parquet, snappy, parquet", "csv, gzip, csv.gz"})
  void aPackedFileWithNoBytesWasCutShortUnlessATaskLeftIt(
      String format, String codec, String suffix) throws IOException {
    jobs.run("in.csv", "out, `format`: `%s`, `compression`: `%s`".formatted(format, codec));
    jobs.save("out/part-r-00007." + suffix, "");
    assertThat(jobs.plan("out", "").warnings()).isEmpty();

    jobs.save("out/north." + suffix, "");
    assertThatThrownBy(() -> jobs.plan("out", ""))
        .hasMessageContainingAll("north." + suffix + " has no bytes", "empty-input");
    assertThat(jobs.rows("out", "`allow`: [`empty-input`]")).hasSize(2);
  }

  @Test
  void aPipeIsNotTakenForAnEmptyFile() throws Exception {
    Process mkfifo = new ProcessBuilder("mkfifo", folder + "/pipe.jsonl").start();
    assertThat(mkfifo.waitFor()).isZero();

    assertThatThrownBy(() -> jobs.plan("*.jsonl", "")).hasMessageContaining("is a pipe");
  }
}
