package io.ladle.dist.nightly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.job.JobReport;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The source's columns change between two runs. */
@Tag("heavy")
class DriftTest {

  private final InProcess ladle = new InProcess();

  @TempDir Path folder;

  /** A job that copies the table {@code t} to the table {@code copy}, or to a folder. */
  private final class Job implements AutoCloseable {
    private final TestDatabase database;
    private final boolean files;
    private final String text;

    Job(String server, String target, String mode, String incremental) {
      database =
          incremental.contains("log") ? TestDatabase.withLog(server) : InProcess.database(server);
      files = target.equals("folder");
      String keys = ", \"mode\": \"" + mode + "\"";
      String source =
          "\"table\": \"t\"" + (incremental.isEmpty() ? "" : ", \"incremental\": " + incremental);
      String sink =
          files
              ? "{\"type\": \"file\", \"path\": \"" + folder + "/out\"" + keys + "}"
              : Jobs.jdbc(database, "\"table\": \"copy\", \"create\": \"full\"" + keys);
      text = Jobs.job(Jobs.jdbc(database, source), sink, 2);
    }

    JobReport after(String... statements) {
      database.execute(statements);
      return ladle.run(text);
    }

    void refresh() {
      ladle.engine().run(ladle.engine().parse(text).withFullRefresh(true));
    }

    List<String> rows(String columns) throws SQLException {
      String query = "SELECT concat_ws('|', " + columns + ") FROM %s ORDER BY id, 1";
      return files
          ? InProcess.inDuckDb(
              query.formatted("read_parquet('" + folder + "/out/part-*', union_by_name = true)"))
          : InProcess.column(database.connect(), query.formatted("copy"));
    }

    @Override
    public void close() {
      database.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "postgres, table, append, \"id\"",
    "mysql, table, upsert, \"id\"",
    "mariadb, table, append, \"id\"",
    "postgres, folder, append, \"id\"",
    "postgres, folder, merge, \"id\"",
    "mysql, table, mirror, \"id\"",
    "mysql, table, mirror, '{\"log\": true}'",
    "postgres, folder, mirror, '{\"log\": true}'",
    "postgres, table, mirror, ''"
  })
  void columnsAreAddedWidenedAndDropped(
      String server, String target, String mode, String incremental) throws Exception {
    try (Job job = new Job(server, target, mode, incremental)) {
      job.after(
          "CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL DEFAULT 3, s varchar(2), old int NOT NULL)",
          "INSERT INTO t VALUES (1, 1, 'a', 5), (2, 2, 'b', 6)");
      job.after("ALTER TABLE t ADD extra int DEFAULT 7", "INSERT INTO t VALUES (3, 3, 'c', 7, 8)");
      assertThat(job.rows("id, extra")).containsExactly("1|7", "2|7", "3|8");
      job.after(
          server.equals("postgres")
              ? "ALTER TABLE t ALTER n TYPE bigint, ALTER n DROP NOT NULL, ALTER s TYPE varchar(9), DROP old"
              : "ALTER TABLE t MODIFY n bigint, MODIFY s varchar(9), DROP old",
          "INSERT INTO t VALUES (4, 5000000000, 'longer', 9)");
      job.after("INSERT INTO t VALUES (5, NULL, 'e', 9)");
      assertThat(job.rows("id, n, s, CASE WHEN id > 3 THEN old END"))
          .containsExactly("1|1|a", "2|2|b", "3|3|c", "4|5000000000|longer", "5|e");
      job.after("ALTER TABLE t ADD more int DEFAULT 2");
      assertThat(job.rows("more, old"))
          .isEqualTo(
              mode.equals("mirror")
                  ? List.of("2", "2", "2", "2", "2")
                  : List.of("2|5", "2|6", "2|7", "2", "2"));
      job.after("ALTER TABLE t ADD old int DEFAULT 1");
      assertThat(job.rows("old")).containsExactly("1", "1", "1", "1", "1");
      if (!job.files) {
        job.database.execute("INSERT INTO copy (id) VALUES (6)");
        assertThat(job.rows("n")).endsWith("3");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "folder"})
  void anAppendKeepsTheRowsThatTheSourceNoLongerHas(String target) throws Exception {
    try (Job job = new Job("postgres", target, "append", "\"at\"")) {
      job.after(
          "CREATE TABLE t (id int PRIMARY KEY, at int NOT NULL)",
          "CREATE TABLE copy (id int, at int)",
          "INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)");
      job.after("UPDATE t SET at = 4 WHERE id = 1", "DELETE FROM t WHERE id = 2");
      assertThat(
              job.after("ALTER TABLE t ADD blank int", "INSERT INTO t VALUES (5, 5, 5)").rowsRead())
          .isEqualTo(1);
      job.after("ALTER TABLE t ADD extra int DEFAULT 7");
      assertThat(job.after().rowsWritten()).isZero();
      assertThat(job.rows("id, \"at\", extra"))
          .containsExactly("1|1", "1|4|7", "2|2", "3|3|7", "5|5|7");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "folder"})
  void withNoKeyADroppedColumnCarriesOnAndAnAddedOneNeedsARefresh(String target) throws Exception {
    try (Job job = new Job("postgres", target, "append", "\"at\"")) {
      job.after(
          "CREATE TABLE t (id int, at date, old int NOT NULL)",
          "INSERT INTO t VALUES (1, '2024-01-01', 5), (2, '2024-01-01', 6)");
      job.after("ALTER TABLE t DROP old", "INSERT INTO t VALUES (3, '2024-01-02')");
      assertThat(job.rows("id, old")).containsExactly("1|5", "2|6", "3");
      assertThatThrownBy(() -> job.after("ALTER TABLE t ADD extra int DEFAULT 7"))
          .hasMessageContainingAll("\"extra\"", "--full-refresh");
      job.refresh();
      assertThat(job.rows("id, extra")).containsExactly("1|7", "2|7", "3|7");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "postgres, table, upsert, ALTER n TYPE text, two",
    "mysql, table, mirror, MODIFY n text, two",
    "postgres, folder, append, 'ALTER n TYPE numeric(9,1)', 2.5"
  })
  void anyOtherChangeStopsUntilARefresh(
      String server, String target, String mode, String change, String value) throws Exception {
    try (Job job = new Job(server, target, mode, "\"id\"")) {
      job.after(
          "CREATE TABLE t (id int PRIMARY KEY, n decimal(9,2))", "INSERT INTO t VALUES (1, 1.25)");
      assertThatThrownBy(
              () ->
                  job.after("ALTER TABLE t " + change, "INSERT INTO t VALUES (2, '" + value + "')"))
          .hasMessageContainingAll("\"n\" was decimal(9,2)", "--full-refresh");
      assertThat(job.rows("n")).containsExactly("1.25");
      job.refresh();
      job.after();
      assertThat(job.rows("n"))
          .isEqualTo(InProcess.column(job.database.connect(), "SELECT n FROM t ORDER BY id"));
    }
  }

  @Test
  void aMirrorWithNoPositionStopsAtANumberThatHasBecomeText() throws Exception {
    try (Job job = new Job("postgres", "table", "mirror", "")) {
      job.after("CREATE TABLE t (id int PRIMARY KEY, zip int)", "INSERT INTO t VALUES (1, 7)");
      assertThatThrownBy(() -> job.after("ALTER TABLE t ALTER zip TYPE text USING '00' || zip"))
          .hasMessageContainingAll("\"zip\"", "--full-refresh");
      job.refresh();
      job.after();
      assertThat(job.rows("zip")).containsExactly("007");
    }
  }

  @ParameterizedTest
  @CsvSource({"table, upsert", "folder, merge"})
  void onlyARowThatChangesLosesItsValueInADroppedColumn(String target, String mode)
      throws Exception {
    try (Job job = new Job("postgres", target, mode, "\"at\"")) {
      job.after(
          "CREATE TABLE t (id int PRIMARY KEY, at timestamptz, old text DEFAULT 'x')",
          "INSERT INTO t VALUES (1, '2024-01-01'), (2, '2024-01-01')");
      job.after("ALTER TABLE t DROP old", "UPDATE t SET at = '2024-01-02' WHERE id = 2");
      assertThat(job.rows("id, old")).containsExactly("1|x", "2");
    }
  }

  @Test
  void oneOfManyTablesGainsAColumnInARunThatFailsAtFirst() throws Exception {
    try (TestDatabase from = TestDatabase.postgres();
        TestDatabase to = TestDatabase.postgres()) {
      from.execute(
          "CREATE TABLE a (id int PRIMARY KEY)",
          "CREATE TABLE b (id int PRIMARY KEY)",
          "INSERT INTO a VALUES (1)",
          "INSERT INTO b VALUES (1)");
      String job =
          Jobs.job(
              Jobs.jdbc(from, "\"tables\": \"*\", \"incremental\": \"id\""),
              Jobs.jdbc(to, "\"table\": \"${table}\", \"create\": true"));
      ladle.run(job);
      from.execute("ALTER TABLE b ADD extra int DEFAULT 7", "INSERT INTO a VALUES (2)");
      to.execute("ALTER TABLE a ADD CONSTRAINT few CHECK (id < 2)");
      assertThatThrownBy(() -> ladle.run(job)).hasMessageContaining("few");
      to.execute("ALTER TABLE a DROP CONSTRAINT few");
      assertThat(ladle.run(job).rowsRead()).isEqualTo(2);
      assertThat(InProcess.column(to.connect(), "SELECT id + extra FROM b")).containsExactly("8");
    }
  }
}
