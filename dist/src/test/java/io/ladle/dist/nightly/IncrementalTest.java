package io.ladle.dist.nightly;

import static io.ladle.dist.nightly.Nightly.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.job.JobReport;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.nightly.Nightly.Target;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rows an incremental job reads. */
@Tag("slow")
class IncrementalTest {
  private static final String NOON = "TIMESTAMP '2024-05-01 12:00:00'";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql", "mariadb"})
  void aRowThatCommitsAfterAHigherOneArrivesOnce(String server) throws Exception {
    try (Nightly job = new Nightly(server, Target.STATE_FOLDER, folder)) {
      job.source().execute(insert(1, 49, NOON));
      job.run();
      try (Connection late = job.begin(insert(50, 50, NOON))) {
        job.source().execute(insert(51, 51, NOON));
        JobReport meanwhile = job.run();
        assertThat(meanwhile.rowsWritten()).isEqualTo(1);
        assertThat(meanwhile.warnings()).isEmpty();
        late.commit();
      }
      job.source().execute("UPDATE t SET note = 'changed' WHERE id IN (49, 51)");
      assertThat(job.run().rowsWritten()).isEqualTo(1);
      assertThat(job.run().rowsWritten()).isZero();
      job.isWhole();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql", "mariadb"})
  void aRowStampedBeforeALaterOneButCommittedAfterItArrivesOnce(String server) throws Exception {
    try (Nightly job = new Nightly(server, Target.STATE_FOLDER, folder).by("\"at\"")) {
      try (Connection late = job.begin(insert(1, 1, "now()"))) {
        Thread.sleep(1100);
        job.source().execute(insert(2, 2, "now()"));
        assertThat(job.run().rowsWritten()).isEqualTo(1);
        late.commit();
      }
      job.run();
      job.isWhole();
    }
  }

  @Test
  void aTransactionThatHasOnlyBegunCountsSinceItsClockHasStopped() throws Exception {
    try (Nightly job = new Nightly("postgres", Target.STATE_FOLDER, folder).by("\"at\"");
        Connection late = job.begin("SELECT 1");
        Statement statement = late.createStatement()) {
      Thread.sleep(1100);
      job.source().execute(insert(2, 2, "now()"));
      job.run();
      statement.execute(insert(1, 1, "now()"));
      late.commit();
      job.run();
      job.isWhole();
    }
  }

  @Test
  void thePositionMovesOnThoughSomeTransactionIsOpenAtEveryRun() throws Exception {
    try (Nightly job = new Nightly("postgres", Target.STATE_FOLDER, folder)) {
      for (int night = 1; night <= 3; night++) {
        try (Connection late = job.begin(insert(night * 10, night * 10, NOON))) {
          job.source().execute(insert(night * 10 + 1, night * 10 + 2, NOON));
          job.run();
          late.commit();
        }
      }
      assertThat(job.positions().read().get(0).position().text("from")).isEqualTo("22");
      job.run();
      job.isWhole();
    }
  }

  @ParameterizedTest
  @CsvSource({"postgres,FILES", "postgres,TABLE", "mysql,TABLE", "mariadb,STATE_FOLDER"})
  void aRowThatTiesWithThePositionArrivesAndNoOldOneRepeats(String server, Target target)
      throws Exception {
    try (Nightly job = new Nightly(server, target, folder).by("\"at\"")) {
      job.source()
          .execute(
              insert(1, 20_000, NOON), insert(30_000, 30_009, "TIMESTAMP '2024-05-01 11:59:59'"));
      assertThat(job.run().rowsWritten()).isEqualTo(20_010);
      job.source().execute(insert(0, 0, NOON));
      assertThat(job.run().rowsWritten()).isEqualTo(1);
      job.source()
          .execute(insert(-1, -1, NOON), insert(40_000, 40_001, "TIMESTAMP '2024-05-01 12:00:01'"));
      assertThat(job.run().rowsWritten()).isEqualTo(3);
      assertThat(job.run().rowsWritten()).isZero();
      job.isWhole();
    }
  }

  @Test
  void identicalRowsWithNoKeyAreCounted() throws Exception {
    try (Nightly job = new Nightly("postgres", Target.STATE_FOLDER, folder).by("\"at\"")) {
      job.source()
          .execute("ALTER TABLE t DROP CONSTRAINT t_pkey", insert(1, 1, NOON), insert(1, 1, NOON));
      job.run();
      job.source().execute(insert(1, 1, NOON));
      job.run();
      assertThat(job.copied("id")).containsExactly("1", "1", "1");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "postgres|timestamptz|2024-05-01 12:00:00.654321+02|2024-05-01 12:00:00.654322+02|2024-05-01 10:00:00.654321+00:00",
        "postgres|date|2024-05-01|2024-05-02|2024-05-01",
        "postgres|numeric|123456789012345678901234567890.5|123456789012345678901234567890.51|123456789012345678901234567890.5",
        "mysql|datetime(6)|2024-05-01 12:00:00.654321|2024-05-01 12:00:00.654322|2024-05-01 12:00:00.654321",
        "mysql|bigint unsigned|18446744073709551614|18446744073709551615|18446744073709551614"
      })
  void thePositionKeepsEveryDigit(
      String server, String type, String first, String next, String stored) throws Exception {
    try (Nightly job = new Nightly(server, Target.STATE_FOLDER, folder).by("\"v\"")) {
      job.source()
          .execute(
              "ALTER TABLE t ADD v " + type, "INSERT INTO t (id, v) VALUES (1, '" + first + "')");
      job.run();
      assertThat(job.positions().read().get(0).position().last()).isEqualTo(stored);
      job.source().execute("INSERT INTO t (id, v) VALUES (2, '" + next + "')");
      job.run();
      job.isWhole();
    }
  }

  @Test
  void anOpenTransactionHoldsBackNoRowsThoughAPositionCannotRememberThemAll() throws Exception {
    try (Nightly job = new Nightly("postgres", Target.STATE_FOLDER, folder)) {
      job.source().execute(insert(1, 5, NOON));
      job.run();
      try (Connection late = job.begin(insert(6, 6, NOON))) {
        job.source().execute(insert(7, 100_010, NOON));
        assertThat(job.run().rowsWritten()).isEqualTo(100_004);
        late.commit();
      }
      job.run();
      job.isWhole();
    }
  }

  @Test
  void whereTheDatabaseCannotTellThePlanSaysSoAndLateRowsArrive() throws Exception {
    String url = "jdbc:h2:mem:late;DB_CLOSE_DELAY=-1";
    String job =
        "{\"source\": {\"type\": \"jdbc\", \"url\": \"%s\", \"table\": \"t\", \"incremental\": {\"column\": \"at\"%s}}, \"sink\": {\"type\": \"file\", \"path\": \"%s/out\"}}";
    InProcess ladle = new InProcess();
    try (Connection h2 = DriverManager.getConnection(url);
        Statement sql = h2.createStatement()) {
      sql.execute(
          "CREATE TABLE t (id int, at timestamp with time zone, PRIMARY KEY (id, at)); INSERT INTO t VALUES (1, '2024-05-01 12:00:00Z')");
      assertThat(
              ladle
                  .engine()
                  .plan(ladle.engine().parse(job.formatted(url, "", folder)))
                  .source()
                  .facts()
                  .get("late"))
          .contains("does not tell", "by counting");
      String overlapping = job.formatted(url, ", \"overlap\": \"10m\"", folder);
      ladle.run(overlapping);
      sql.execute("INSERT INTO t VALUES (2, '2024-05-01 11:50:00Z'), (3, '2024-05-01 11:49:59Z')");
      ladle.run(overlapping);
      sql.execute("SHUTDOWN");
    }
    assertThat(InProcess.inDuckDb("SELECT id FROM '" + folder + "/out/part-*.parquet' ORDER BY 1"))
        .containsExactly("1", "2", "3");
  }

  @Test
  void nullsAndTheFutureArriveOnce() throws Exception {
    try (Nightly job = new Nightly("postgres", Target.STATE_FOLDER, folder).by("\"at\"")) {
      job.source()
          .execute(
              insert(1, 1, "NULL"),
              insert(2, 2, NOON),
              insert(3, 3, "TIMESTAMP '9999-12-31'"),
              insert(4, 4, "TIMESTAMP 'infinity'"));
      job.run();
      job.source().execute(insert(5, 5, "NULL"), insert(6, 6, "now()"));
      assertThat(job.run().warnings()).isEmpty();
      job.isWhole();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FILES", "TABLE", "STATE_FOLDER"})
  void aColumnAddedAtTheSourceArrivesInOldRowsToo(Target target) throws Exception {
    try (Nightly job = new Nightly("postgres", target, folder).by("\"at\"")) {
      job.source().execute(insert(1, 1, NOON));
      job.run();
      job.source().execute("ALTER TABLE t ADD extra int DEFAULT 7", insert(2, 2, NOON));
      job.run();
      assertThat(job.copied("extra")).containsExactly("7", "7");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FILES", "TABLE", "STATE_FOLDER"})
  void aChangeThatWouldLoseDataStopsTheJobAndKeepsThePosition(Target target) throws Exception {
    try (Nightly job = new Nightly("postgres", target, folder)) {
      job.source().execute("ALTER TABLE t ADD n int", insert(1, 1, NOON));
      job.run();
      job.source()
          .execute("ALTER TABLE t ALTER n TYPE text", "INSERT INTO t (id, n) VALUES (2, 'two')");
      assertThatThrownBy(job::run).isInstanceOf(LadleException.class).hasMessageContaining("\"n\"");
      assertThat(job.positions().read().get(0).position().last()).isEqualTo("1");
    }
  }

  @Test
  void aQueryIsReadIncrementally() throws Exception {
    try (Nightly job =
        new Nightly("postgres", Target.FILES, folder)
            .reading(
                "\"query\": \"SELECT id, note FROM t WHERE id > 0 OR id IS NULL\", \"incremental\": \"ID\"")) {
      job.source().execute(insert(1, 3, NOON));
      job.run();
      job.source().execute(insert(4, 6, NOON));
      job.run();
      job.isWhole();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"column\": \"note\", \"overlap\": 5}|has no distances",
        "\"idd\"|did you mean \"id\"",
        "{\"column\": \"at\", \"overlap\": 5}|give a unit",
        "{\"column\": \"id\", \"overlap\": \"5m\"}|with no unit"
      })
  void aColumnOrOverlapThatCannotWorkIsRefused(String incremental, String advice) {
    try (Nightly job = new Nightly("postgres", Target.FILES, folder).by(incremental)) {
      assertThatThrownBy(job::run)
          .isInstanceOf(InvalidJobException.class)
          .hasMessageContaining(advice);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "i int, k int|\"auto\"|[]",
        "i int PRIMARY KEY, k int|\"auto\"|[]",
        "i int, k int|\"physical\"|[]",
        "i int, k int|{\"by\": \"down\"}|[]",
        "i int, other int, k serial PRIMARY KEY|\"auto\"|[{\"type\": \"drop\", \"columns\": \"k\"}, {\"type\": \"rename\", \"columns\": {\"other\": \"k\"}}]"
      })
  void upsertKeepsTheNewestOfAKeyThatOneRunReadsSeveralTimes(
      String columns, String split, String transforms) throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          "CREATE TABLE log (down int, " + columns + ")",
          "INSERT INTO log SELECT -i, i, i % 10 FROM generate_series(1, 5000) i ORDER BY md5(i::text)",
          "CREATE TABLE latest (k int PRIMARY KEY, i int, down int)");
      String source = "\"table\": \"log\", \"incremental\": \"i\", \"split\": " + split;
      new InProcess()
          .run(
              Jobs.job(
                  Jobs.jdbc(database, source),
                  Jobs.jdbc(database, "\"table\": \"latest\", \"mode\": \"upsert\"")
                      + ", \"transforms\": "
                      + transforms,
                  4));
      assertThat(
              InProcess.column(database.connect(), "SELECT min(i) || ' ' || count(*) FROM latest"))
          .containsExactly("4991 10");
    }
  }

  @ParameterizedTest
  @CsvSource({"postgres,random()", "postgres,note", "mysql,rand()"})
  void aRowWithNoKeyArrivesOnceThoughItIsNeverTheSameTwice(String server, String value)
      throws Exception {
    String keys = "\"query\": \"SELECT id, %s AS v FROM t\", \"incremental\": \"id\"";
    try (Nightly job = new Nightly(server, Target.FILES, folder).reading(keys.formatted(value))) {
      for (String change :
          List.of(insert(1, 3, NOON), "UPDATE t SET note = 'y'", insert(4, 5, NOON))) {
        job.source().execute(change);
        assertThat(job.run().warnings()).allMatch(text -> text.startsWith("one task reads"));
        job.isWhole();
      }
    }
  }

  @Test
  void changingRowsWithNoKeyStopAnAppendThatCannotTellThemApart() throws Exception {
    String keys = "\"query\": \"SELECT *, random() AS v FROM t\", \"incremental\": \"at\"";
    try (Nightly job = new Nightly("postgres", Target.TABLE, folder)) {
      job.source().execute(insert(1, 3, NOON));
      assertThatThrownBy(job.reading(keys + ", \"consistency\": \"per-task\"")::run)
          .hasMessageContainingAll("now()", "upsert");
      job.reading(keys).run();
      job.source().execute(insert(4, 4, NOON));
      assertThatThrownBy(job::run).hasMessageContainingAll("which are new", "upsert", "gaps");
      job.into(Target.UPSERT).run();
      job.isWhole();
    }
  }
}
