package io.ladle.internal.file.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobReport;
import io.ladle.internal.file.FileJobs;
import io.ladle.internal.file.Formats;
import io.ladle.internal.format.binary.Duck;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSinkTest {

  private static final String CSV = ", `format`: `csv`";
  private static final String TYPED = "a.csv, `types`: {`id`: `int32`}";

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void saveInputs() throws IOException {
    jobs = new FileJobs(folder);
    jobs.save("a.csv", "id,name\n1,ann\n2,bob\n");
    jobs.save("b.csv", "name,id\ncy,3\n");
  }

  @Test
  void createsAFolderThatOtherReadersTakeAsItIs() throws Exception {
    jobs.run(TYPED, "new/deep/out", "`tasks`: 2");

    assertThat(jobs.tree("new"))
        .containsExactly(
            "deep/out/_SUCCESS",
            "deep/out/_ladle-00000001.manifest",
            "deep/out/part-00000-RUN.snappy.parquet",
            "deep/out/part-00001-RUN.snappy.parquet");
    assertThat(Duck.query(folder.resolve("new/deep/out/*.parquet"), "FROM FILE"))
        .containsExactly("1|ann", "2|bob");
  }

  @Test
  void anExistingTargetIsReportedWithTheJobsOtherFaults() throws Exception {
    jobs.save("out/keep.csv", "x\n");

    assertThatThrownBy(() -> jobs.run("a.csv", "out, `compresion`: `zstd`"))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll("$.sink.path", "exists already", "$.sink.compresion");
    assertThat(jobs.tree("out")).containsExactly("keep.csv");
  }

  @Test
  void overwriteReplacesTheDataAndItsChecksumsButNoOtherHiddenFile() throws Exception {
    for (String name : List.of("part-m-00000", ".part-m-00000.crc", "d=1/000000_0", "_notes")) {
      jobs.save("out/" + name, "old\n");
    }

    jobs.run("a.csv", "out, `mode`: `overwrite`, `replace`: `all`" + CSV);

    assertThat(jobs.tree("out"))
        .containsExactly("_SUCCESS", "_ladle-00000001.manifest", "_notes", "part-00000-RUN.csv");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "budget.csv",
        "model.parquet",
        "client=x/prices.csv",
        "part-list.docx",
        "202401_1.csv",
        "photos/a.csv",
        "_delta_log/0.json"
      })
  void overwriteRefusesAFolderThatHoldsMoreThanData(String stranger) throws Exception {
    jobs.save("out/" + stranger, "mine");

    assertThatThrownBy(() -> jobs.run("a.csv", "out, `mode`: `overwrite`"))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll("will not overwrite", stranger.replaceFirst("/.*", ""));
  }

  @Test
  void overwriteRefusesTheJobsOwnInputEvenThroughALink() throws Exception {
    jobs.save("out/part-00000.csv", "x\n1\n");
    Files.createSymbolicLink(folder.resolve("link"), folder.resolve("out"));

    assertThatThrownBy(() -> jobs.run("link/*.csv", "out, `mode`: `overwrite`"))
        .hasMessageContaining("it holds the job's input");
  }

  @Test
  void overwriteRefusesTheRootAndAHome() throws Exception {
    FileSystem fs = FileSystem.getLocal(new Configuration());
    TargetRules rules = new TargetRules(new Formats(Extensions.of()));

    assertThat(
            rules
                .refusal(
                    fs, new org.apache.hadoop.fs.Path("file:/"), FolderMode.OVERWRITE, Terms.PLAIN)
                .orElseThrow())
        .contains("is the root");
    assertThat(
            rules
                .refusal(fs, fs.getHomeDirectory(), FolderMode.OVERWRITE, Terms.PLAIN)
                .orElseThrow())
        .contains("your home folder");
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "overwrite", "append"})
  void aFailedJobLeavesEverythingAsItWas(String mode) throws Exception {
    jobs.run(TYPED, mode.equals("create") ? "other" : "out");
    jobs.save("bad.csv", "id,name\n7,x\nseven,y\n");
    List<String> before = jobs.tree("");

    assertThatThrownBy(
            () -> jobs.run("bad.csv, `types`: {`id`: `int32`}", "out, `mode`: `" + mode + "`"))
        .hasMessageContaining("bad.csv, line 3, column \"id\": \"seven\"");
    assertThat(jobs.tree("")).isEqualTo(before);
  }

  @Test
  void appendGivesNewRowsTheStoredTypesAndOrder() throws Exception {
    jobs.run(TYPED, "out");
    jobs.run("b.csv", "out, `mode`: `append`");

    assertThat(Duck.query(folder.resolve("out/*.parquet"), "SELECT *, typeof(id) FROM FILE"))
        .containsExactly("1|ann|INTEGER", "2|bob|INTEGER", "3|cy|INTEGER");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.csv                  | `format`: `avro`                       | set "format" to "csv"
          a.csv                  | `format`: `csv`, `delimiter`: `;`      | "delimiter" set to ","
          a.csv                  | `format`: `csv`, `partitionBy`: `name` | has no partitions
          a.csv, `columns`: `id` | `format`: `csv`                        | has the columns [id, name]
          """)
  void appendRefusesFilesThatWouldNotMatch(String source, String sink, String message) {
    jobs.run("a.csv", "out" + CSV);

    assertThatThrownBy(() -> jobs.run(source, "out, `mode`: `append`, " + sink))
        .hasMessageContaining(message);
  }

  @Test
  void appendLooksAtTheColumnsOfAnotherProgramsFiles() throws Exception {
    jobs.save("out/x.csv", "id,price\n9,1.5\n");

    assertThatThrownBy(() -> jobs.run("a.csv", "out, `mode`: `append`" + CSV))
        .hasMessageContaining("it has the columns [id, price]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void appendGivesNewRowsTheTypesOfAnotherProgramsFiles(boolean evolve) throws Exception {
    Path theirs = Files.createDirectory(folder.resolve("out")).resolve("a.parquet");
    Duck.query(
        theirs,
        "COPY (SELECT 1::bigint AS id, 1.25::decimal(9, 2) AS price, DATE '2024-01-01' AS sold, TIMESTAMP_MS '2024-01-01 09:30:00' AS seen) TO FILE");
    jobs.save("c.csv", "price,id,sold,seen\n2.5,2,2024-01-02,2024-01-02 09:30:00.000001\n");
    jobs.save("d.csv", "price,id,sold,seen\n2.555,3,,\n");
    String sink = "out, `mode`: `append`, `evolve`: " + evolve;

    assertThatThrownBy(() -> jobs.run("d.csv", sink)).hasMessageContainingAll("price", "2.555");
    assertThatThrownBy(() -> jobs.run("d.csv, `types`: {`sold`: `int32`}", sink))
        .hasMessageContaining("\"sold\" is date, which int32 cannot become");
    jobs.run("c.csv, `types`: {`id`: `int32`, `price`: `float64`}", sink);

    assertThat(
            Duck.query(folder.resolve("out/part-*.parquet"), "SELECT typeof(COLUMNS(*)) FROM FILE"))
        .containsExactly("BIGINT|DECIMAL(9,2)|DATE|TIMESTAMP");
    assertThat(Duck.query(folder.resolve("out/*.parquet"), "SELECT COLUMNS(*)::text FROM FILE"))
        .containsExactlyInAnyOrder(
            "1|1.25|2024-01-01|2024-01-01 09:30:00",
            "2|2.50|2024-01-02|2024-01-02 09:30:00.000001");
    assertThat(jobs.rows("out")).hasSize(2);
  }

  @Test
  void appendKeepsTheOrderOfAnotherProgramsText() throws Exception {
    jobs.save("out/x.csv", "id,name\n9,di\n");

    jobs.run("b.csv", "out, `mode`: `append`" + CSV);

    assertThat(Duck.query(folder.resolve("out/part-*.csv"), "FROM FILE")).containsExactly("3|cy");
  }

  @Test
  void appendsAtOnceAllLand() throws Exception {
    List<Callable<JobReport>> runs =
        Collections.nCopies(4, () -> jobs.run("a.csv", "out, `mode`: `append`"));
    ExecutorService threads = Executors.newFixedThreadPool(runs.size());
    for (Future<JobReport> run : threads.invokeAll(runs)) {
      run.get();
    }
    threads.shutdown();

    assertThat(jobs.rows("out")).hasSize(8);
    assertThat(jobs.tree("")).hasSize(8).contains("out/_ladle-00000004.manifest");
  }

  @Test
  void hadoopsNamesCountOnWhenAppendingAndStartAgainWhenOverwriting() throws Exception {
    String sink = "out, `format`: `text`, `fileNames`: `hadoop`, `mode`: ";
    jobs.run("a.csv", sink + "`create`", "`tasks`: 2");
    jobs.run("b.csv", sink + "`append`");
    assertThat(folder.resolve("out/part-m-00002")).hasContent("3,cy");

    jobs.run("b.csv", sink + "`overwrite`");
    assertThat(folder.resolve("out/part-m-00000")).hasContent("cy,3");
    assertThat(jobs.tree("out"))
        .containsExactly("_SUCCESS", "_ladle-00000003.manifest", "part-m-00000");
  }

  @Test
  void aTablesNameCanNeitherLeaveTheFolderNorHide() throws Exception {
    for (String name : List.of("%2E.", "%5Fx", "a%2Fb")) {
      jobs.save("in/" + name + ".csv", "id\n1\n");
    }
    jobs.save("in/README.md", "no table");

    JobReport report = jobs.run("in, `tables`: {}", "out/${table}");

    assertThat(report.rowsWritten()).isEqualTo(3);
    assertThat(folder.resolve("out").toFile().list())
        .containsExactlyInAnyOrder("%2E.", "%5Fx", "a%2Fb");
    assertThat(jobs.run("out, `tables`: {`exclude`: `a/b`}", "back/${table}").rowsWritten())
        .isEqualTo(2);
  }
}
