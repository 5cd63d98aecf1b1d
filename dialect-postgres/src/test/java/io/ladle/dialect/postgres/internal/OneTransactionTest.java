package io.ladle.dialect.postgres.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.dialect.Transactions;
import io.ladle.api.job.JobReport;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads for which the server itself keeps the record. */
final class OneTransactionTest {
  private static final String OWN_TABLES =
      "SELECT tablename FROM pg_tables WHERE tablename LIKE 'ladle%' AND schemaname = 'public'";

  private final Jobs jobs = new Jobs(TestDatabase.postgres());
  private final String role = jobs.database().name();

  @BeforeEach
  void createRole() {
    jobs.execute(
        "CREATE ROLE " + role + " LOGIN PASSWORD 'limited'",
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC");
  }

  @AfterEach
  void drop() {
    jobs.execute("DROP OWNED BY " + role + " CASCADE", "DROP ROLE " + role);
    jobs.close();
  }

  private Map<String, Object> limited(String table, String mode) {
    return jobs.table(table, "user", role, "password", "limited", "mode", mode);
  }

  @Test
  void anAccountThatCannotCreateTablesLoadsThemWithRejectsAndForeignKeys(@TempDir Path rejects)
      throws SQLException {
    jobs.execute(
        "CREATE TABLE flat (id int PRIMARY KEY, boss int CHECK (boss <> 99))",
        "CREATE TABLE tree (id int PRIMARY KEY, boss int REFERENCES tree)",
        "GRANT INSERT ON flat, tree TO " + role);
    Map<String, Object> rows =
        jobs.query("SELECT * FROM (VALUES (1, 3), (2, 99), (3, 3)) r(id, boss)");
    Map<String, Object> one = Map.of("max", 1, "path", rejects.toString());

    JobReport flat = Jobs.run(rows, limited("flat", "append"), "rejects", one);
    jobs.execute("GRANT SELECT, DELETE ON tree TO " + role);
    JobReport tree = Jobs.run(rows, limited("tree", "overwrite"), "rejects", one);

    assertThat(flat.sink().facts()).containsEntry("way", "one transaction");
    assertThat(tree.sink().facts())
        .containsEntry("way", "staging in temporary tables, because public.tree references itself");
    assertThat(jobs.texts("SELECT id FROM flat UNION ALL SELECT id FROM tree"))
        .containsExactlyInAnyOrder("1", "3", "1", "3");
    assertThat(jobs.texts(OWN_TABLES)).isEmpty();
  }

  @Test
  void anAccountThatCannotCreateTablesMatchesKeysToo(@TempDir Path rejects) throws SQLException {
    jobs.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text CHECK (v <> 'bad'))",
        "INSERT INTO t VALUES (1, 'old'), (5, 'old')",
        "CREATE SCHEMA s",
        "CREATE TABLE s.t AS SELECT 6 AS id, 'many' AS v",
        "GRANT SELECT, INSERT, UPDATE ON t TO " + role);
    Map<String, Object> rows =
        jobs.query("SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (3, 'bad'), (2, 'c')) r(id, v)");
    Map<String, Object> tables = new HashMap<>(jobs.table("-", "tables", "s.*"));
    tables.remove("table");

    JobReport upsert =
        Jobs.run(
            rows, limited("t", "upsert"), "rejects", Map.of("max", 1, "path", rejects.toString()));
    JobReport update =
        Jobs.run(
            jobs.query("SELECT generate_series(4, 5) AS id, 'd' AS v"), limited("t", "update"));
    Jobs.run(tables, limited("public.${table}", "upsert"));

    assertThat(upsert.sink().facts())
        .containsEntry("way", "staging in temporary tables, because keys must be matched");
    assertThat(List.of(upsert.rowsRejected(), update.rowsSkipped())).containsExactly(1L, 1L);
    assertThat(jobs.texts("SELECT id || v FROM t ORDER BY id"))
        .containsExactly("1a", "2c", "5d", "6many");
    assertThat(jobs.texts(OWN_TABLES)).isEmpty();
  }

  @Test
  void manyNewTablesAppearTogetherOrNotAtAll() throws SQLException {
    jobs.execute(
        "CREATE SCHEMA copy",
        "CREATE TABLE a AS SELECT 1 id",
        "CREATE TABLE b AS SELECT 2 id",
        "CREATE TABLE c AS SELECT 3 id",
        "CREATE TABLE copy.c (id int CONSTRAINT never CHECK (id < 0))");
    Map<String, Object> source = new HashMap<>(jobs.table("a"));
    source.remove("table");
    source.put("tables", Map.of("include", List.of("public.?")));
    Map<String, Object> sink = jobs.table("copy.${table}", "create", true);
    String copies = "SELECT tablename FROM pg_tables WHERE schemaname = 'copy'";

    assertThatThrownBy(() -> Jobs.run(source, sink)).hasMessageContaining("never");
    assertThat(jobs.texts(copies)).containsExactly("c");

    jobs.execute("ALTER TABLE copy.c DROP CONSTRAINT never");
    assertThat(Jobs.run(source, sink).sink().facts()).containsEntry("way", "one transaction");
    assertThat(jobs.texts(copies)).containsExactlyInAnyOrder("a", "b", "c");
    assertThat(jobs.texts("TABLE copy.a UNION TABLE copy.b UNION TABLE copy.c")).hasSize(3);
  }

  @Test
  void theCommitLogIsBelievedOnlyAsFarAsItCanKnow() throws SQLException {
    PostgresSyntax syntax = new PostgresSyntax();
    try (Connection writer = jobs.connect();
        Connection other = jobs.connect()) {
      writer.setAutoCommit(false);
      for (Transactions log :
          List.of(
              PostgresTransactions.of(syntax, writer).orElseThrow(),
              new PostgresTransactions(syntax, "txid_current", "txid_status"))) {
        String undone = log.id(writer);
        assertThat(log.outcome(other, undone)).isEqualTo(Transactions.Outcome.OPEN);
        writer.rollback();
        String done = log.id(writer);
        writer.commit();

        assertThat(log.outcome(other, undone)).isEqualTo(Transactions.Outcome.ROLLED_BACK);
        assertThat(log.outcome(other, done)).isEqualTo(Transactions.Outcome.COMMITTED);
        assertThat(log.outcome(other, done + " before a crash"))
            .isEqualTo(Transactions.Outcome.UNKNOWN);
        assertThat(log.outcome(other, "2000000000 before a crash"))
            .isEqualTo(Transactions.Outcome.ROLLED_BACK);
      }
    }
  }
}
