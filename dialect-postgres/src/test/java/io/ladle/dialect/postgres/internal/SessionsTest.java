package io.ladle.dialect.postgres.internal;

import static io.ladle.dialect.postgres.internal.Jobs.file;
import static io.ladle.dialect.postgres.internal.Jobs.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.UnavailableException;
import io.ladle.api.job.JobReport;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens to a job when others write, lock, or end its sessions. */
@Tag("slow")
class SessionsTest {
  private static final String GATE = "pg_advisory_xact_lock_shared(1)";
  private static final String OURS =
      " FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'ladle'"
          + " AND pid <> pg_backend_pid()";

  private final Jobs jobs = new Jobs(TestDatabase.postgres());

  @TempDir Path dir;

  @BeforeEach
  void createTable() {
    jobs.execute(
        "CREATE TABLE accounts (id int PRIMARY KEY, balance int)",
        "INSERT INTO accounts SELECT g, 10 FROM generate_series(1, 100000) g",
        // Holds a task's COPY, and no query of the planner, until the test opens the gate.
        "CREATE FUNCTION gate() RETURNS boolean STABLE LANGUAGE plpgsql AS $$ BEGIN"
            + " IF current_query() LIKE 'COPY%' THEN PERFORM "
            + GATE
            + "; END IF; RETURN true; END $$");
  }

  @AfterEach
  void drop() {
    jobs.close();
  }

  /** What a test does while the job's first tasks wait at the gate. */
  private interface Meanwhile {
    void act(Connection other) throws SQLException;
  }

  private JobReport runWhile(Meanwhile meanwhile) throws SQLException {
    CompletableFuture<JobReport> job;
    try (Connection other = jobs.connect()) {
      Sql.execute(other, "SELECT pg_advisory_lock(1)");
      job =
          CompletableFuture.supplyAsync(
              () ->
                  run(
                      jobs.table("accounts", "where", "(SELECT gate())"),
                      file(dir.resolve("out"), "parquet"),
                      "tasks",
                      8,
                      "hadoop",
                      Map.of("mapreduce.local.map.tasks.maximum", "2")));
      await(other, "SELECT count(*) = 2" + OURS + " AND wait_event = 'advisory'");
      meanwhile.act(other);
    }
    return job.join();
  }

  private static void await(Connection connection, String condition) throws SQLException {
    for (int tries = 0; !Sql.texts(connection, condition).equals(List.of("t")); tries++) {
      assertThat(tries).as(condition).isLessThan(1500);
      Sql.execute(connection, "SELECT pg_sleep(0.02)");
    }
  }

  @Test
  void allTasksReadOneSnapshotWhileRowsMove() throws SQLException {
    runWhile(
        other ->
            Sql.execute(
                other,
                "UPDATE accounts SET id = -id, balance = CASE WHEN id % 4 = 0 THEN 0 ELSE 20 END WHERE id % 2 = 0;"
                    + " DELETE FROM accounts WHERE id > 99000"));

    assertThat(
            Jobs.duck(
                "SELECT concat_ws(' ', count(*), count(DISTINCT id), min(id), min(balance), sum(balance)) FROM "
                    + Jobs.parquet(dir.resolve("out"))))
        .containsExactly("100000 100000 1 10 1000000");
  }

  @Test
  void theSnapshotLocksItsTableAgainstRewrites() throws SQLException, UnavailableException {
    PostgresDialect dialect = new PostgresDialect();
    try (Connection client = jobs.connect()) {
      Table table = dialect.catalog().find(client, new TableName(null, "accounts")).orElseThrow();
      dialect.connector().prepareToRead(client);
      client.setAutoCommit(false);
      dialect.snapshots().orElseThrow().take(client, List.of(table));

      assertThatThrownBy(() -> jobs.execute("SET lock_timeout = 10; TRUNCATE accounts"))
          .hasStackTraceContaining("lock timeout");
    }
  }

  @Test
  void aLostSnapshotFailsTheJobAndPublishesNothing() {
    assertThatThrownBy(
            () ->
                runWhile(
                    other -> {
                      String holder = OURS + " AND state = 'idle in transaction'";
                      assertThat(Sql.texts(other, "SELECT pg_terminate_backend(pid)" + holder))
                          .hasSize(1);
                      await(other, "SELECT count(*) = 0" + holder);
                    }))
        .hasMessageContainingAll("snapshot", "lost");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void aConnectionEndedInTheMiddleOfCopyNeverGivesAShortResult() {
    String query =
        "SELECT id, CASE WHEN id = 50000 THEN pg_terminate_backend(pg_backend_pid()) END FROM accounts";

    assertThatThrownBy(() -> run(jobs.query(query), file(dir.resolve("out"), "csv"), "tasks", 1))
        .hasMessageContaining("connection");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void anErrorInTheMiddleOfCopyGivesTheServersMessageAndNoticesDoNoHarm() {
    jobs.execute(
        "CREATE FUNCTION noisy(n int) RETURNS int LANGUAGE plpgsql AS $$ BEGIN RAISE WARNING 'at %', n; RETURN 1 / (n - 3000); END $$");

    assertThat(
            run(
                    jobs.query("SELECT noisy(id) FROM accounts WHERE id < 3000"),
                    file(dir.resolve("a"), "csv"),
                    "tasks",
                    1)
                .rowsWritten())
        .isEqualTo(2999);
    assertThatThrownBy(
            () ->
                run(
                    jobs.query("SELECT noisy(id) FROM accounts"),
                    file(dir.resolve("b"), "csv"),
                    "tasks",
                    1))
        .hasMessageContaining("division by zero");
  }

  @Test
  void theServersTimeoutsDoNotEndAJob() throws SQLException {
    for (String timeout :
        List.of(
            "statement_timeout", "idle_session_timeout", "idle_in_transaction_session_timeout")) {
      jobs.execute("ALTER DATABASE " + jobs.database().name() + " SET " + timeout + " = '1500ms'");
    }

    JobReport report = runWhile(other -> Sql.execute(other, "SELECT pg_sleep(1.7)"));

    assertThat(report.rowsWritten()).isEqualTo(100_000);
  }

  @Test
  void aTaskThatQueuesBehindWaitingDdlFailsWithAdvice() {
    jobs.execute("ALTER DATABASE " + jobs.database().name() + " SET lock_timeout = '1500ms'");
    List<CompletableFuture<Void>> ddl = new ArrayList<>();

    assertThatThrownBy(
            () ->
                runWhile(
                    other -> {
                      ddl.add(
                          CompletableFuture.runAsync(
                              () -> jobs.execute("SET lock_timeout = 0; TRUNCATE accounts"),
                              task -> new Thread(task).start()));
                      await(
                          other,
                          "SELECT count(*) = 1 FROM pg_locks WHERE relation = 'accounts'::regclass AND NOT granted");
                    }))
        .hasMessageContaining("exclusive lock");
    ddl.get(0).join();
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void cancellingStopsAQueryThatSendsNothing() throws SQLException {
    try (Connection busy = jobs.connect();
        Connection other = jobs.connect()) {
      CompletableFuture<Void> query =
          CompletableFuture.runAsync(
              () ->
                  assertThatThrownBy(() -> Sql.execute(busy, "SELECT pg_sleep(600)"))
                      .isInstanceOf(SQLException.class));
      await(other, "SELECT count(*) = 1" + OURS + " AND wait_event = 'PgSleep'");

      new PostgresConnector().cancel(busy);

      query.join();
      await(other, "SELECT count(*) = 0" + OURS);
    }
  }
}
