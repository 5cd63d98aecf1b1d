package io.ladle.dialect.postgres.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.job.JobReport;
import io.ladle.testkit.Login;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads into tables with triggers, deferred constraints and grants. */
final class PostgresLoadingRulesTest {
  private final TestDatabase database = TestDatabase.postgres();
  private final Login login = Login.of(database);

  @TempDir Path folder;

  @AfterEach
  void dropDatabase() {
    database.close();
  }

  private JobReport load(Login as, String query, Map<String, String> sink) throws IOException {
    Map<String, Object> keys = as.keys(sink);
    keys.putAll(Map.of("type", "jdbc", "table", "t"));
    return Jobs.run(
        login.keys(Map.of("type", "jdbc", "query", query)),
        keys,
        "tasks",
        1,
        "rejects",
        Map.of("max", 10, "path", folder.toString()));
  }

  private String value(String query) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getString(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  void triggersAndDeferredConstraintsRefuseRowsAcrossManyStatements(String commit)
      throws Exception {
    database.execute(
        "CREATE TABLE t (n int, UNIQUE (n) DEFERRABLE INITIALLY DEFERRED, stamp text NOT NULL, pad text)",
        "INSERT INTO t VALUES (3000, 'old')",
        """
        CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          IF NEW.n = 7 THEN RAISE 'unlucky'; END IF;
          NEW.stamp = 'new'; RETURN CASE WHEN NEW.n <> 8 THEN NEW END;
        END $$""",
        "CREATE TRIGGER stamp BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION stamp()");

    JobReport report =
        load(
            login,
            "SELECT generate_series(1, 3001) n, repeat('x', 4000) pad",
            Map.of("commit", commit));

    assertThat(report.rowsRejected()).isEqualTo(2);
    assertThat(
            value(
                "SELECT array_agg(i ORDER BY i) FROM generate_series(1, 3001) i"
                    + " WHERE NOT EXISTS (SELECT FROM t WHERE n = i AND stamp = 'new')"))
        .isEqualTo("{7,8,3000}");
  }

  @Test
  void overwriteKeepsRowsThatADeferredForeignKeyReferences() throws Exception {
    database.execute(
        "CREATE TABLE t (n int PRIMARY KEY)",
        "INSERT INTO t VALUES (1), (2)",
        "CREATE TABLE child (n int REFERENCES t DEFERRABLE INITIALLY DEFERRED)",
        "INSERT INTO child VALUES (2)");

    load(login, "SELECT generate_series(2, 3) n", Map.of("mode", "overwrite"));
    assertThatThrownBy(() -> load(login, "SELECT 4 n", Map.of("mode", "overwrite")))
        .hasMessageContaining("child_n_fkey");

    assertThat(value("SELECT array_agg(n ORDER BY n) FROM t")).isEqualTo("{2,3}");
  }

  @Test
  void aCycleOfRequiredColumnsIsCutAtItsDeferrableKey() throws Exception {
    database.execute(
        "CREATE SCHEMA old",
        "CREATE TABLE old.staff AS SELECT 7 AS id, 1 AS store",
        "CREATE TABLE old.store AS SELECT 1 AS id, 7 AS boss",
        "CREATE TABLE store (id int PRIMARY KEY, boss int NOT NULL)",
        "CREATE TABLE staff (id int PRIMARY KEY, store int NOT NULL REFERENCES store)",
        "ALTER TABLE store ADD FOREIGN KEY (boss) REFERENCES staff DEFERRABLE");

    for (String mode : List.of("append", "overwrite")) {
      Jobs.run(
          login.keys(Map.of("type", "jdbc", "tables", "old.*")),
          login.keys(Map.of("type", "jdbc", "table", "${table}", "mode", mode)));
    }

    assertThat(value("SELECT array_agg(a::text || b::text) FROM staff a, store b"))
        .isEqualTo("{\"(7,1)(1,7)\"}");
  }

  @Test
  void anAccountThatCannotCreateTablesIsToldOfDirectWhichWorks() throws Exception {
    String role = database.name();
    database.execute(
        "CREATE ROLE " + role + " LOGIN PASSWORD 'insert-only'",
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC",
        "CREATE TABLE t (n int)",
        "GRANT INSERT ON t TO " + role);
    try {
      Login limited = new Login(database.url(), role, "insert-only", () -> {});

      assertThatThrownBy(() -> load(limited, "SELECT 1 n", Map.of("commit", "staged")))
          .isNotInstanceOf(UnknownOutcomeException.class)
          .hasMessageContainingAll("permission denied", "\"commit\": \"direct\"");
      load(limited, "SELECT 1 n", Map.of("commit", "direct"));

      assertThat(value("SELECT array_agg(n) FROM t")).isEqualTo("{1}");
    } finally {
      database.execute("DROP OWNED BY " + role, "DROP ROLE " + role);
    }
  }
}
