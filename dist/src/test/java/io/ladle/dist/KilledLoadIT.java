package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.Await;
import io.ladle.dist.harness.Distribution;
import io.ladle.dist.harness.Running;
import io.ladle.dist.harness.Shared;
import io.ladle.dist.harness.Tables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kills a client that replaces a table's rows. A lock that the test holds stops it at each step.
 */
@Tag("slow")
@ExtendWith(Shared.class)
final class KilledLoadIT {
  private static final String CONTENT = "SELECT id FROM t ORDER BY id";
  private static final List<String> OLD = List.of("1", "2");
  private static final List<String> NEW = List.of("3", "4");

  private static final String FILE = "{\"type\": \"file\", \"path\": \"new.csv\"}";
  private static final String GATE = "SELECT * FROM gate WHERE id = 4 FOR UPDATE";
  private static final String INSERT = "INSERT INTO %ladle_attempt";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void theTableIsWhollyOldOrWhollyNewAndCleanupRemovesTheRest(String server, Distribution ladle)
      throws Exception {
    boolean postgres = server.equals("postgres");
    try (Tables db = Tables.on(server)) {
      db.database()
          .execute(
              "CREATE TABLE gate (id INT PRIMARY KEY)",
              "INSERT INTO gate VALUES (1), (2), (3), (4)",
              "CREATE TABLE t (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES gate (id))",
              "CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES t (id))",
              "INSERT INTO t VALUES (1), (2)");
      Files.writeString(folder.resolve("new.csv"), "id\n3\n4\n");
      String sink = "\"table\": \"t\", \"mode\": \"overwrite\"";
      String template = "{\"source\": %s, \"sink\": %s, \"tasks\": 1}";
      Steps fed = new Steps(db, postgres, ladle, template.formatted(FILE, db.jdbc(sink)));
      fed.killAt("SELECT * FROM t WHERE id = 2 FOR UPDATE", "DELETE FROM %._t_");
      fed.killAt(GATE, postgres ? "COPY" : mysqlLoad(db));
      assertThat(db.query(CONTENT)).as("killed in its one transaction").isEqualTo(OLD);
      assertThat(db.staging()).isEmpty();

      String job = template.formatted(FILE, db.jdbc(sink + ", \"commit\": \"staged\""));
      Files.writeString(folder.resolve("job.json"), job);
      Steps steps = new Steps(db, postgres, ladle, job);

      steps.killAt("SELECT * FROM t WHERE id = 2 FOR UPDATE", "DELETE FROM %._t_");
      assertThat(db.query(CONTENT)).as("killed while it emptied the table").isEqualTo(OLD);

      steps.killAt(GATE, INSERT);
      assertThat(db.query(CONTENT)).as("killed halfway through the new rows").isEqualTo(OLD);

      steps.killWhileStaging();
      assertThat(db.query(CONTENT)).as("killed while it staged").isEqualTo(OLD);

      steps.killAfterTheCommit();
      assertThat(db.query(CONTENT)).as("killed while it tidied up").isEqualTo(NEW);

      assertThat(db.staging())
          .as("each run removed what the one before it left")
          .hasSizeLessThan(2);
      String notes = ladle.ladle(folder, "cleanup", "job.json").run().succeeded().out();
      assertThat(notes).contains("had landed its rows");
      assertThat(db.staging()).isEmpty();
      assertThat(db.query(CONTENT)).isEqualTo(NEW);
    }
  }

  private static String mysqlLoad(Tables db) throws SQLException {
    return db.query("SELECT @@local_infile").contains("1") ? "LOAD DATA" : "INSERT INTO %._t_";
  }

  private final class Steps {
    private final Tables db;
    private final boolean postgres;
    private final Distribution ladle;
    private final String job;

    Steps(Tables db, boolean postgres, Distribution ladle, String job) {
      this.db = db;
      this.postgres = postgres;
      this.ladle = ladle;
      this.job = job;
    }

    /** Kills a run while a statement of its publishing waits for a lock. */
    void killAt(String lock, String statement) throws Exception {
      Connection holder = hold(lock);
      try (holder;
          Running run = ladle.job(folder, job).start()) {
        run.awaitMoment(statement, () -> isRunning(statement));
        assertThat(db.query(CONTENT)).as("what others read meanwhile").isEqualTo(OLD);
      }
      Await.until("the server has noticed", () -> !isRunning(statement));
    }

    void killWhileStaging() throws Exception {
      String stalled = postgres ? "pg_sleep(600) IS NOT NULL" : "SLEEP(600) = 0";
      String source = db.jdbc("\"query\": \"SELECT id FROM gate WHERE " + stalled + "\"");
      List<String> before = db.staging();
      try (Running run = ladle.job(folder, job.replace(FILE, source)).start()) {
        run.awaitMoment("it stages", () -> !before.containsAll(db.staging()));
      }
    }

    /** A reader of the staging table holds up its removal, which follows the commit. */
    void killAfterTheCommit() throws Exception {
      List<String> before = db.staging();
      try (Connection gate = hold(GATE);
          Running run = ladle.job(folder, job).start()) {
        run.awaitMoment("it publishes", () -> isRunning(INSERT));
        String own = db.staging().stream().filter(t -> !before.contains(t)).findAny().orElseThrow();
        Connection reader = hold("SELECT * FROM " + own);
        try (reader) {
          gate.rollback();
          run.awaitMoment("it drops its staging", () -> isRunning("DROP TABLE"));
          run.kill();
        }
      }
      Await.until("the server has noticed", () -> !isRunning("DROP TABLE"));
    }

    private Connection hold(String query) throws SQLException {
      Connection connection = db.database().connect();
      connection.setAutoCommit(false);
      try (Statement statement = connection.createStatement()) {
        statement.execute(query);
      }
      return connection;
    }

    private boolean isRunning(String pattern) throws SQLException {
      String sessions =
          postgres
              ? "pg_stat_activity WHERE datname = current_database() AND state = 'active' AND query"
              : "information_schema.processlist WHERE db = DATABASE() AND info";
      return !db.query("SELECT 1 FROM " + sessions + " LIKE '" + pattern + "%'").isEmpty();
    }
  }
}
