package io.ladle.dialect.postgres.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.dialect.Sql;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plan.Cancellation;
import io.ladle.testkit.Login;
import io.ladle.testkit.SourceRun;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** What a PostgreSQL source could hide or garble arrives, or the job stops and names the way on. */
class WholeSourceTest {
  private static final PostgresDialect DIALECT = new PostgresDialect();

  @TempDir Path folder;

  @Test
  void rowSecurityStopsEveryKindOfReadUnlessItIsAllowed() throws Exception {
    try (Jobs jobs = new Jobs(TestDatabase.postgres())) {
      String role = jobs.database().name();
      jobs.execute(
          "CREATE ROLE " + role + " LOGIN PASSWORD 'secret'",
          "CREATE TABLE t AS SELECT generate_series(1, 10) AS id",
          "CREATE TABLE p (id int) PARTITION BY LIST (id)",
          "CREATE TABLE leaf PARTITION OF p DEFAULT",
          "INSERT INTO p TABLE t",
          "CREATE VIEW v AS TABLE t",
          "ALTER VIEW v OWNER TO " + role,
          "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
          "ALTER TABLE leaf ENABLE ROW LEVEL SECURITY",
          "CREATE POLICY low ON t USING (id <= 3)",
          "GRANT SELECT ON t, p, leaf TO " + role);
      Login login = new Login(jobs.database().url(), role, "secret", () -> {});
      Engine engine = Jobs.engine();
      try {
        for (Map<String, ?> keys :
            List.<Map<String, ?>>of(
                Map.of("table", "t"),
                Map.of("table", "t", "consistency", "per-task"),
                Map.of("table", "t", "incremental", "id"),
                Map.of("table", "leaf"),
                Map.of("table", "v"),
                Map.of("table", "p", "where", "id IN (TABLE t)"),
                Map.of("query", "TABLE t"),
                Map.of("tables", List.of("p", "t")))) {
          Map<String, Object> source = login.keys(keys);
          source.put("type", "jdbc");
          String out = keys.containsKey("tables") ? "${table}" : "out";
          JobSpec job = engine.parse(Jobs.json(source, Jobs.file(folder.resolve(out), "csv")));
          assertThatThrownBy(() -> engine.plan(job, new Cancellation()), "%s", keys)
              .hasMessageContainingAll("row-level security", "--allow row-security");
        }
        // A partition's own policies do not bind a read of its parent.
        try (SourceRun run = SourceRun.plan(DIALECT, login.keys(Map.of("table", "p")), 2)) {
          assertThat(run.rows()).hasSize(10);
        }
        Map<String, Object> source = login.keys(Map.of("type", "jdbc", "table", "t"));
        Map<String, Object> copy = Jobs.file(folder.resolve("copy"), "parquet");
        JobSpec job = engine.parse(Jobs.json(source, copy));
        assertThat(Jobs.run(source, copy, "allow", List.of("row-security")).rowsWritten())
            .isEqualTo(3);

        assertThatThrownBy(() -> engine.verify(job, progress -> {}, new Cancellation()))
            .hasMessageContaining("--allow row-security");
      } finally {
        jobs.execute("DROP OWNED BY " + role, "DROP ROLE " + role);
      }
    }
  }

  @Test
  void aKeyNamesTheEncodingOfADatabaseThatHasNone() throws Exception {
    try (TestDatabase home = TestDatabase.postgres()) {
      String name = home.name() + "_ascii";
      home.execute(
          "CREATE DATABASE " + name + " TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE 'C'");
      Login login =
          new Login(home.url().replace(home.name(), name), home.user(), home.password(), () -> {});
      try {
        try (Connection connection = login.connect(DIALECT)) {
          Sql.execute(
              connection,
              "CREATE TABLE t AS SELECT w::char(2) a, ARRAY[w] b FROM (SELECT convert_from(raw, 'SQL_ASCII') w"
                  + " FROM unnest(ARRAY['\\xe9', '\\xfc', NULL]::bytea[]) raw) words");
        }
        for (boolean bulk : List.of(true, false)) {
          Map<String, Object> keys = login.keys(Map.of("table", "t", "bulk", bulk));
          try (SourceRun run = SourceRun.plan(DIALECT, keys, 1)) {
            assertThatThrownBy(run::rows).hasMessageContaining("\"encoding\"");
          }
          keys.putAll(Map.of("encoding", "ISO-8859-1", "orderBy", List.of("a")));
          try (SourceRun run = SourceRun.plan(DIALECT, keys, 3)) {
            assertThat(run.splits()).hasSize(3);
            assertThat(run.rows()).hasToString("[[null, {NULL}], [é , {é}], [ü , {ü}]]");
          }
        }
      } finally {
        home.execute("DROP DATABASE " + name + " WITH (FORCE)");
      }
    }
  }

  @Test
  void whatBecomesJsonIsJson() throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      database.execute(
          "CREATE TABLE t (a int[], b text)",
          "INSERT INTO t VALUES ('{1,NULL}', '{1,2}'), ('{}', '1')");
      Login login = Login.of(database);
      try (SourceRun run =
          SourceRun.plan(
              DIALECT, login.keys(Map.of("table", "t", "types", Map.of("a", "json"))), 1)) {
        assertThat(run.rows()).containsExactly(List.of("[1,null]", "{1,2}"), List.of("[]", "1"));
      }
      try (SourceRun run =
          SourceRun.plan(
              DIALECT, login.keys(Map.of("table", "t", "types", Map.of("b", "json"))), 1)) {
        assertThatThrownBy(run::rows).hasMessageContainingAll("column \"b\"", "is not JSON");
      }
    }
  }

  @Test
  void aServerThatEndsTheSessionKeepsItsReason() throws Exception {
    try (TestDatabase database = TestDatabase.postgres()) {
      String query =
          "SELECT n, n = 9 AND pg_terminate_backend(pg_backend_pid()) AS ends FROM generate_series(1, 99) n";
      try (SourceRun run =
          SourceRun.plan(DIALECT, Login.of(database).keys(Map.of("query", query)), 1)) {
        assertThatThrownBy(run::rows).hasMessageContaining("administrator command");
        database.execute(
            "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity"
                + " WHERE datname = current_database() AND application_name = 'ladle'");
        assertThatThrownBy(run.lease()::renew)
            .hasMessageContainingAll("snapshot was lost", "administrator command");
      }
    }
  }

  @Test
  void aConflictWithRecoveryNamesTheSettingsThatAvoidIt() {
    String report = "SERROR\0C40001\0Mconflict\0F%s\0";
    assertThat(
            DIALECT
                .connector()
                .advice(new PSQLException(new ServerErrorMessage(report.formatted("postgres.c")))))
        .get()
        .asString()
        .contains("hot_standby_feedback", "max_standby_streaming_delay");
    assertThat(
            DIALECT
                .connector()
                .advice(new PSQLException(new ServerErrorMessage(report.formatted("predicate.c")))))
        .isEmpty();
  }
}
