package io.ladle.dist.stored;

import static io.ladle.dist.harness.StoredSamples.RELEASE_0_1;
import static io.ladle.dist.harness.StoredSamples.RELEASE_0_2;
import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.MetricsFile;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.RunOutcome;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.JarMaker;
import io.ladle.internal.codegen.RecordClass;
import io.ladle.internal.codegen.TextRules;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.spec.Variables;
import io.ladle.mapreduce.Row;
import io.ladle.testkit.TestDatabase;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.io.Writable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The smaller formats of each release: Writables, rejected rows, metrics and connections. */
final class StoredFilesTest {
  private final InProcess ladle = new InProcess();

  @TempDir Path folder;

  /** A line for each column of the two Writables, with its type and its value. */
  private static List<String> fields(int place) throws IOException {
    return RELEASE_0_1
        .text("writables/values.txt")
        .lines()
        .map(line -> line.split("\t", -1)[place])
        .toList();
  }

  private static Schema schema() throws IOException {
    List<Column> columns = new ArrayList<>();
    for (String type : fields(0)) {
      columns.add(new Column("c" + columns.size(), DataType.parse(type)));
    }
    return new Schema(columns, List.of());
  }

  /** Each file has a record of those values, and then one of NULLs. */
  private static void assertReads(String sample, Writable record, List<String> values, String none)
      throws IOException {
    try (DataInputStream in = new DataInputStream(Files.newInputStream(RELEASE_0_1.path(sample)))) {
      record.readFields(in);
      assertThat(record).hasToString(String.join("\t", values));
      record.readFields(in);
      assertThat(record).hasToString(String.join("\t", Collections.nCopies(values.size(), none)));
      assertThat(in).isEmpty();
    }
  }

  @Test
  void aRowReadsItsTypesAndValues() throws IOException {
    Row row = new Row();

    assertReads("writables/row.bin", row, fields(1), "\\N");

    assertThat(row.schema()).isEqualTo(schema());
  }

  @Test
  void aRecordClassThatIsGeneratedAgainReadsItsValues() throws Exception {
    TextRules tabs = new TextRules(false, "\t", "\n", "", false, "", "null", "null");
    Path jar =
        new JarMaker(folder)
            .source("Kinds", new RecordClass("Kinds", schema(), tabs).source())
            .write(folder.resolve("kinds.jar"));

    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader())) {
      assertReads(
          "writables/record.bin",
          (Writable) loader.loadClass("Kinds").getConstructor().newInstance(),
          fields(1).stream().map(value -> value.replace("\\x00ff", "00 ff")).toList(),
          "null");
    }
  }

  /** Users' programs read these, so the same input must give the same fields. */
  @Test
  void rejectedRowsAreWrittenAsEver() throws IOException {
    RELEASE_0_1.unpack("rejects", folder, Map.of());

    ladle.run(
        SampleJobs.job(
            "{'type': 'file', 'path': '%s/in.csv', 'header': true, 'types': {'id': 'int32'}}"
                .formatted(folder),
            "{'type': 'file', 'path': '%1$s/out'}, 'rejects': {'path': '%1$s/bad', 'max': 5}"
                .formatted(folder)));

    try (Stream<Path> files = Files.list(folder.resolve("bad"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".jsonl")))
          .singleElement()
          .satisfies(
              file ->
                  assertThat(unworded(Files.readString(file).replace(folder.toString(), "@DIR@")))
                      .isEqualTo(unworded(RELEASE_0_1.text("rejects/rejects.jsonl"))));
    }
  }

  private static String unworded(String line) {
    return line.replaceFirst("(\"reason\":\").+(\",\"row\")", "$1$2");
  }

  @Test
  void aNamedConnectionRunsAJobWhoseMetricsCarryOn() throws Exception {
    try (SampleJobs jobs = new SampleJobs(TestDatabase.postgres(), folder)) {
      RELEASE_0_2.unpack("connections", folder, jobs.database);
      Path metrics = Files.copy(RELEASE_0_2.path("job.prom"), folder.resolve("job.prom"));
      Map<String, String> environment =
          Map.of(
              "LADLE_CONNECTIONS",
              folder + "/connections.json",
              "SHOP_PASSWORD",
              jobs.database.password());
      Map<String, Object> job =
          Map.of(
              "source", Map.of("type", "jdbc", "connection", "shop", "table", "t"),
              "sink", Map.of("type", "file", "path", folder + "/out"));
      Engine engine = ladle.engine();

      JobReport report =
          engine.run(engine.parser(new Variables(Map.of(), environment)).parse(job, "job"));
      MetricsFile.open(metrics)
          .record(
              new RunOutcome(
                  "job",
                  Instant.now(),
                  Duration.ZERO,
                  Optional.of(report),
                  Optional.empty(),
                  true));

      assertThat(Files.readAllLines(metrics))
          .contains(
              "ladle_runs_total{job_name=\"job\",status=\"succeeded\"} 2",
              "ladle_rows_written_total{job_name=\"job\"} 5");
    }
  }
}
