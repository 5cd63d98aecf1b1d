package io.ladle.internal.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.job.JobReport;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.file.FileJobs;
import io.ladle.internal.file.source.FileReadPlan.Piece;
import io.ladle.internal.format.binary.Duck;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileSourceTest {

  @TempDir Path folder;
  private FileJobs jobs;

  @BeforeEach
  void start() {
    jobs = new FileJobs(folder);
  }

  @Test
  void aFolderOrGlobGivesItsVisibleFilesWithColumnsMatchedByName() throws Exception {
    jobs.save("in/a.csv", "id,name\n1,ann\n");
    jobs.save("in/b[1].csv", "Name;ID\nbob;2\n");
    jobs.save("in/empty.csv", "");
    jobs.save("in/_temporary/c.csv", "id,name\n3,hidden\n");
    jobs.save("in/.d.csv", "id,name\n4,hidden\n");

    assertThat(jobs.rows("in")).containsExactly("1|ann", "2|bob");
    assertThat(jobs.rows("in/*")).containsExactly("1|ann", "2|bob");
    assertThat(jobs.rows("in/b[1].csv")).containsExactly("bob|2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in/ordres.csv                          | did you mean "orders.csv"?
          in                                     | notes.txt does not show its format
          in/orders.*                            | use a glob that matches the files of one format
          in/orders.csv, `int96`: `instant(6)`   | $.source.int96: is no key of the format csv
          in/orders.csv, `types`: {`i`: `int32`} | $.source.types.i: the files have no column
          in/orders.csv, `types`: {`id`: `int`}  | "int" is not a type
          in/orders.csv, `format`: `parquet`     | orders.csv: it
          nested                                 | inner is a folder
          """)
  void aPathThatCannotBeReadSaysWhy(String source, String message) throws Exception {
    jobs.save("in/notes.txt", "hello");
    jobs.save("in/orders.csv", "id\n1\n");
    jobs.save("in/orders.jsonl", "{\"id\":1}\n");
    jobs.save("nested/inner/x.csv", "id\n1\n");

    assertThatThrownBy(() -> jobs.rows(source)).hasMessageContaining(message);
  }

  @Test
  void aTildeIsNotTakenForAFoldersName() {
    String job = jobs.job("in.csv", "out", "").replace(folder.toString(), "~");

    assertThatThrownBy(() -> new Engine(new Configuration(), Extensions.of()).parse(job))
        .hasMessageContainingAll("$.source.path", "$.sink.path", "${env:HOME}");
  }

  @Test
  void whatLadleWroteReadsBackWithNoKeyRepeatedWholeOrInPart() throws Exception {
    jobs.save("in.csv", "id,at\n1,\n2,2024-01-02\n");
    jobs.run(
        "in.csv, `types`: {`id`: `int16`, `at`: `date`}",
        "out, `format`: `csv`, `delimiter`: `^`, `header`: false, `null`: `?`, `compression`: `zstd`, `key`: `id`");

    assertThat(jobs.plan("out", "").sourceSchema().key()).containsExactly("id");
    assertThat(jobs.columns("out/*.zst")).containsExactly("id int16", "at date");
    assertThat(jobs.rows("out, `columns`: [`at`, `id`], `types`: {`at`: `timestamp(0)`}"))
        .containsExactly("NULL|1", "2024-01-02 00:00:00|2");
  }

  @ParameterizedTest
  @CsvSource({"'\"version\" : 2', use a newer Ladle", "'\"version\" :', is damaged"})
  void aManifestThatIsTooNewOrDamagedIsRefused(String version, String message) throws Exception {
    jobs.save("in.csv", "id\n1\n");
    jobs.run("in.csv", "out");
    Path manifest = folder.resolve("out/_ladle-00000001.manifest");
    Files.writeString(manifest, Files.readString(manifest).replace("\"version\" : 1", version));

    assertThatThrownBy(() -> jobs.rows("out")).hasMessageContaining(message);
  }

  @Test
  void anotherWritersPartitionsAndDifferingTypesAreRead() throws Exception {
    Duck.query(
        folder.resolve("in"),
        "COPY (SELECT * FROM (VALUES (1, 'é/x'), (2, 'b')) t(n, k)) TO FILE (FORMAT parquet, PARTITION_BY k)");
    Duck.query(folder.resolve("in/k=b/more.parquet"), "COPY (SELECT '3' AS N) TO FILE");

    assertThat(jobs.rows("in")).containsExactlyInAnyOrder("1|é/x", "2|b", "3|b");
  }

  @Test
  void aCompressedFileIsReadOnceByOneTask() throws Exception {
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("a.csv.gz")))) {
      out.write("n,v\n".getBytes(UTF_8));
      for (int i = 0; i < 50_000; i++) {
        out.write((i + ",x\n").getBytes(UTF_8));
      }
    }

    JobReport report = jobs.run("a.csv.gz", "out", "`tasks`: 4");

    assertThat(report.tasks()).extracting(JobReport.Task::rows).containsExactly(50_000L);
    assertThat(report.warnings().toString()).contains("read whole by one task");
  }

  @Test
  void badRowsAreSetAsideWithTheirFileAndLineWhereverTheFilesAreCut() throws Exception {
    String good = "1,\"two\r\nlines\"\r\n".repeat(500);
    jobs.save("in/a.csv", "id,v\n" + good + "x,bad\n" + good);
    jobs.save("in/b.csv", "id,v\n" + good + good + "1,2,3\n");

    JobReport report =
        jobs.run(
            "in, `types`: {`id`: `int8`}",
            "out",
            "`tasks`: 5, `rejects`: {`max`: 2, `path`: `" + folder + "/bad`}");

    assertThat(report.rowsWritten()).isEqualTo(2000);
    assertThat(
            Duck.query(
                folder.resolve("bad/**/*.jsonl"), "SELECT t::varchar FROM read_json(FILE) t"))
        .satisfiesExactlyInAnyOrder(
            row -> assertThat(row).contains("a.csv, line 1002", "id", "x,bad"),
            row -> assertThat(row).contains("b.csv, line 2002", "has 3 fields"));
  }

  @Test
  void sharesHoldEveryByteOnceAndAreAsManyAndEvenAsTheFilesAllow() throws IOException {
    Random random = new Random(3);
    for (int round = 0; round < 3000; round++) {
      List<Piece> files = new ArrayList<>();
      for (int i = random.nextInt(12); i >= 0; i--) {
        long length = 1000 + random.nextLong(1L << random.nextInt(1, 30));
        files.add(new Piece("f" + i, length, 0, length, 0, Map.of(), ""));
      }
      int tasks = 1 + random.nextInt(10);
      boolean cuttable = random.nextBoolean();

      List<List<Piece>> shares = Packer.pack(files, tasks, piece -> cuttable);

      assertThat(shares).hasSize(cuttable ? tasks : Math.min(tasks, files.size()));
      List<Piece> joined = new ArrayList<>();
      for (Piece piece : shares.stream().flatMap(List::stream).toList()) {
        Piece before = piece.start() == 0 ? piece.cut(0, 0) : joined.remove(joined.size() - 1);
        assertThat(before).isEqualTo(piece.cut(0, piece.start()));
        joined.add(piece.cut(0, piece.end()));
      }
      assertThat(joined).isEqualTo(files);
      double mean = files.stream().mapToLong(Piece::size).sum() / (double) tasks;
      assertThat(shares)
          .allMatch(
              share -> !cuttable || share.stream().mapToLong(Piece::size).sum() < 1.15 * mean);
    }
  }
}
