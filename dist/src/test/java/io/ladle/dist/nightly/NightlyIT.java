package io.ladle.dist.nightly;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Outcome;
import io.ladle.dist.harness.Running;
import io.ladle.dist.harness.Shared;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nightly work, on the distribution. */
@ExtendWith(Shared.class)
@Isolated("On MySQL, an open transaction in any database holds a position back")
@Tag("heavy")
class NightlyIT {
  private static final int NIGHTS = 10;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"postgres,file,1", "mysql,table,2"})
  void afterTenNightsOfChangesLateCommitsAndKilledRunsTheCopyIsRight(
      String server, String target, long seed, Distribution ladle) throws Exception {
    Random random = new Random(seed);
    try (TestDatabase source = InProcess.database(server);
        TestDatabase other = TestDatabase.postgres()) {
      String now = "CURRENT_TIMESTAMP(6)";
      source.execute(
          "CREATE TABLE t (id bigint PRIMARY KEY, at %s(6), note varchar(20))"
              .formatted(server.equals("mysql") ? "datetime" : "timestamp"));
      String sink =
          target.equals("file")
              ? "{\"type\": \"file\", \"path\": \"out\", \"mode\": \"merge\"}"
              : Jobs.jdbc(other, "\"table\": \"t\", \"create\": true, \"mode\": \"upsert\"");
      Files.writeString(
          folder.resolve("job.json"),
          Jobs.job(
              Jobs.jdbc(source, "\"table\": \"t\", \"incremental\": {\"column\": \"at\"}"),
              sink,
              2));
      long millis = 1;
      for (int night = 0; night < NIGHTS; night++) {
        try (Connection late = source.connect();
            Statement statement = late.createStatement()) {
          late.setAutoCommit(false);
          statement.execute("INSERT INTO t VALUES (%d, %s, 'late')".formatted(-1 - night, now));
          int changed = random.nextInt(night * 1000 + 1);
          source.execute(
              Nightly.insert(night * 1000L, night * 1000L + 999, now),
              "UPDATE t SET note = 'night %d', at = %s WHERE id BETWEEN %d AND %d"
                  .formatted(night, now, changed, changed + 300));
          long started = System.nanoTime();
          try (Running run = ladle.ladle(folder, "run", "job.json").start()) {
            if (night % 3 == 0) {
              run.finish().succeeded();
              millis = (System.nanoTime() - started) / 1_000_000;
            } else {
              // Closing the run kills it. Most of what it changes, it changes late.
              Thread.sleep((long) (millis * (0.6 + 0.4 * random.nextDouble())));
            }
          }
          late.commit();
        }
      }
      ladle.ladle(folder, "verify", "job.json").run().exited(3);
      ladle.ladle(folder, "run", "job.json").run().succeeded();
      JsonNode verdict =
          ladle.ladle(folder, "verify", "job.json", "--json").run().succeeded().json();
      assertThat(verdict.get("sinkRows").asLong()).isEqualTo(NIGHTS * 1001L);
      String digest = "SELECT count(*) || ' ' || sum(id) || ' ' || sum(length(note)) FROM ";
      List<String> copied =
          target.equals("file")
              ? InProcess.inDuckDb(digest + "'" + folder + "/out/part-*.parquet'")
              : InProcess.column(other.connect(), digest + "t");
      assertThat(copied)
          .isEqualTo(
              InProcess.column(
                  source.connect(),
                  "SELECT concat(count(*), ' ', sum(id), ' ', sum(length(note))) FROM t"));
    }
  }

  @Test
  void theCommandsShowThePositionTheDifferencesAndAPageInWhichNamesStayText(Distribution ladle)
      throws Exception {
    try (TestDatabase source = TestDatabase.postgres()) {
      source.execute(
          "CREATE TABLE t (id int PRIMARY KEY, \"<b>\" text)",
          "INSERT INTO t VALUES (1, '<script>'), (2, 'b')");
      Files.writeString(
          folder.resolve("job.json"),
          Jobs.job(
              Jobs.jdbc(source, "\"table\": \"t\", \"incremental\": \"id\""),
              Jobs.file("out", "csv") + ", \"name\": \"<i>\""));
      assertThat(ladle.ladle(folder, "run", "job.json", "--verify").run().succeeded().out())
          .contains("the sink equals the source, in 2 rows");
      assertThat(ladle.ladle(folder, "state", "job.json", "--to", "7").run().succeeded().out())
          .contains("after 7");
      source.execute("UPDATE t SET \"<b>\" = 'a' WHERE id = 1");
      Outcome differing =
          ladle
              .ladle(folder, "run", "job.json", "--verify", "--report", "r.html", "--json")
              .run()
              .exited(3);
      assertThat(differing.json().at("/verify/tables/0/columns/0").asText()).isEqualTo("<b>");
      assertThat(folder.resolve("r.html"))
          .content(UTF_8)
          .contains(
              "&lt;script&gt;", "&lt;b&gt;", "&lt;i&gt;", "Every row is read once", "class=\"bar\"")
          .doesNotContain("<script", "<b>", "<i>", "http:", "https:", source.password());
    }
  }

  @Test
  void aRepeatingJobStopsCleanlyOnASignal(Distribution ladle) throws Exception {
    try (Nightly job = new Nightly("postgres", Nightly.Target.UPSERT, folder)) {
      job.source().execute(Nightly.insert(1, 3, "NULL"));
      Path metrics = folder.resolve("job.prom");
      try (Running running =
          ladle
              .job(folder, job.job(), "--every", "100ms", "--metrics", "job.prom")
              .interruptible()
              .start()) {
        running.awaitMoment("the first run", () -> Files.exists(metrics));
        job.source().execute(Nightly.insert(4, 5, "NULL"));
        running.awaitMoment(
            "five rows",
            () -> Files.readString(metrics).matches("(?s).*\nladle_rows_written_total\\S+ 5\n.*"));

        running.interrupt();

        assertThat(running.finish().succeeded().out().lines())
            .hasSizeGreaterThan(1)
            .allMatch(line -> line.startsWith("{\"status\":\"succeeded\""));
      }
      job.isWhole();
    }
  }
}
