package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.api.LadleException;
import io.ladle.dist.harness.InProcess;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Values and lines that a heap cannot take are refused by a named limit. The limits are shares of
 * the heap, so a small one shows them at a small cost.
 */
@Tag("heavy")
class OversizedInputTest {
  private static final int HUGE = 22_000_000;
  private static final int NEARLY_A_FIFTH = 18_000_000;
  private static final int LARGE = 4_000_000;

  @TempDir Path folder;
  private final List<String> jobs = new ArrayList<>();
  private final List<String> outcomes = new ArrayList<>();

  /** Runs jobs in the small heap, and prints a line for each. */
  public static void main(String[] jobs) {
    for (String job : jobs) {
      try {
        System.out.println("wrote " + new InProcess().run(job).rowsWritten());
      } catch (LadleException e) {
        System.out.println(e.getMessage().lines().findFirst().orElseThrow());
      }
    }
  }

  private String files(String name, String format) {
    return "{'type': 'file', 'path': '%s', 'format': '%s'}".formatted(folder.resolve(name), format);
  }

  private static String job(String source, String sink) {
    return "{'source': %s, 'sink': %s, 'tasks': 1}".formatted(source, sink).replace('\'', '"');
  }

  private void expect(String source, String format, String outcome) {
    jobs.add(job(source, files("out" + jobs.size(), format)));
    outcomes.add(outcome);
  }

  private static String table(TestDatabase database, String keys) {
    return "{'type': 'jdbc', 'url': '%s', 'user': '%s', 'password': '%s', 'table': 't', %s}"
        .formatted(database.url(), database.user(), database.password(), keys);
  }

  private void check() throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx96m",
                "-Xmn12m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName()));
    command.addAll(jobs);
    Path out = folder.resolve("printed");
    new ProcessBuilder(command)
        .redirectOutput(out.toFile())
        .redirectError(folder.resolve("log").toFile())
        .start()
        .waitFor();
    List<String> lines = Files.readAllLines(out);
    assertThat(lines).as(Files.readString(folder.resolve("log"))).hasSameSizeAs(jobs);
    for (int i = 0; i < lines.size(); i++) {
      assertThat(lines.get(i)).as(jobs.get(i)).containsPattern(outcomes.get(i));
    }
  }

  @Test
  void eachFormatAndDatabaseTakesWhatFitsAndNamesTheLimitOfTheRest() throws Exception {
    Files.writeString(folder.resolve("csv"), "v\n" + "x".repeat(HUGE));
    Files.writeString(folder.resolve("jsonl"), "{\"v\": \"" + "x".repeat(HUGE) + "\"}");
    expect(files("csv", "csv"), "parquet", "limit of .*heap");
    expect(files("jsonl", "jsonl"), "parquet", "limit of .*heap");
    for (String format : List.of("parquet", "orc", "avro", "sequencefile")) {
      new InProcess().run(job(files("csv", "csv"), files(format, format)));
      expect(files(format, format), "csv", "limit of .*heap|heap .*limit of");
    }
    Files.writeString(folder.resolve("large"), "{\"v\": \"é" + "x".repeat(LARGE) + "\"}");
    expect(files("large", "jsonl"), "parquet", "wrote 1");
    for (int keys : List.of(300_000, 2_500)) {
      Files.writeString(
          folder.resolve("keys" + keys),
          IntStream.range(0, keys)
              .mapToObj(i -> "\"k" + i + "\": 1")
              .collect(Collectors.joining(",", "{", "}")));
      expect(
          files("keys" + keys, "jsonl"),
          "parquet",
          keys > 10_000 ? "limit of [0-9]+ columns" : "wrote 1");
    }
    expect(files("keys300000", "jsonl").replace("}", ", 'columns': ['k7']}"), "csv", "wrote 1");

    try (TestDatabase postgres = InProcess.database("postgres");
        TestDatabase mysql = InProcess.database("mysql")) {
      for (TestDatabase database : List.of(postgres, mysql)) {
        database.execute(
            """
            CREATE VIEW t AS SELECT id, repeat('x', n) AS v FROM
              (SELECT 1 AS id, %d AS n UNION ALL SELECT 2, %d UNION ALL SELECT 3, %d) sizes"""
                .formatted(HUGE, LARGE, NEARLY_A_FIFTH));
        expect(table(database, "'where': 'id = 3'"), "csv", "wrote 1");
        for (boolean bulk : List.of(true, false)) {
          expect(
              table(database, "'where': 'id = 1', 'bulk': " + bulk), "parquet", "limit of .*heap");
          expect(
              table(database, "'where': 'id = 2', 'bulk': " + bulk),
              bulk ? "parquet" : "jsonl",
              "wrote 1");
        }
      }
      check();
    }
  }
}
