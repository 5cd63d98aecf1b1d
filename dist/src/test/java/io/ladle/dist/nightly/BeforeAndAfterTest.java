package io.ladle.dist.nightly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.PartialLoadException;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class BeforeAndAfterTest {

  private final InProcess ladle = new InProcess();

  private static TestDatabase database(String server) {
    TestDatabase database = InProcess.database(server);
    database.execute(
        "CREATE TABLE s (id int PRIMARY KEY)",
        "CREATE TABLE t (id int PRIMARY KEY)",
        "CREATE TABLE log (n int NOT NULL)",
        "INSERT INTO s VALUES (1), (2)",
        "INSERT INTO t VALUES (1), (8), (9)");
    return database;
  }

  private void load(TestDatabase database, String keys) {
    ladle.run(
        Jobs.job(
            Jobs.jdbc(database, "\"table\": \"s\""),
            Jobs.jdbc(database, "\"table\": \"t\", " + keys)));
  }

  private static List<String> rows(TestDatabase database, String table) throws SQLException {
    return InProcess.column(database.connect(), "SELECT * FROM " + table + " ORDER BY 1");
  }

  @ParameterizedTest
  @CsvSource({"postgres, atomic", "postgres, staged", "mysql, atomic", "mariadb, staged"})
  void theyLandWithTheRowsOrNotAtAll(String server, String commit) throws Exception {
    try (TestDatabase database = database(server)) {
      String keys =
          "\"commit\": \"%s\", \"before\": \"DELETE FROM t WHERE id < 9;\", \"after\": [\"INSERT INTO log SELECT count(*) FROM t WHERE 'a;b' <> ''\"%s]";
      assertThatThrownBy(
              () -> load(database, keys.formatted(commit, ", \"INSERT INTO log VALUES (NULL)\"")))
          .hasMessageContainingAll("VALUES (NULL)", "\"after\"");
      assertThat(rows(database, "t")).containsExactly("1", "8", "9");
      load(database, keys.formatted(commit, ""));
      assertThat(rows(database, "t")).containsExactly("1", "2", "9");
      assertThat(rows(database, "log")).containsExactly("3");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "postgres, atomic, VACUUM log",
    "mysql, atomic, TRUNCATE log",
    "mysql, direct, TRUNCATE log"
  })
  void aStatementThatFailsAfterTheCommitFailsTheJob(String server, String commit, String after)
      throws Exception {
    try (TestDatabase database = database(server);
        TestDatabase source = database(server)) {
      String job =
          Jobs.job(
              Jobs.jdbc(source, "\"table\": \"s\""),
              Jobs.jdbc(
                  database,
                  "\"table\": \"t\", \"commit\": \"%s\", \"before\": \"TRUNCATE t\", \"after\": \"%s\""
                      .formatted(commit, after)));
      ladle.run(job);
      source.execute("INSERT INTO s VALUES (3)");
      database.execute("DROP TABLE log");
      assertThatThrownBy(() -> ladle.run(job))
          .isInstanceOf(PartialLoadException.class)
          .hasMessageContainingAll(after, "landed");
      assertThat(rows(database, "t")).containsExactly("1", "2", "3");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRUNCATE TABLE public.s", "drop table if exists \\\"s\\\";"})
  void aStatementThatWouldWaitForTheSourceIsRefused(String statement) {
    try (TestDatabase database = database("postgres")) {
      assertThatThrownBy(() -> load(database, "\"after\": \"" + statement + "\""))
          .hasMessageContainingAll("$.sink.after", "snapshot");
    }
  }

  @Test
  void aStatementCannotCommitHalfALoad() throws Exception {
    try (TestDatabase database = database("postgres")) {
      assertThatThrownBy(
              () -> load(database, "\"commit\": \"staged\", \"before\": \"DELETE FROM t; COMMIT\""))
          .hasMessageContaining("\"before\"");
      assertThat(rows(database, "t")).containsExactly("1", "8", "9");
    }
  }

  @Test
  void ofManyTablesAStatementRunsOnceUnlessItNamesTheTable() throws Exception {
    try (TestDatabase database = database("postgres")) {
      ladle.run(
          Jobs.job(
              Jobs.jdbc(database, "\"tables\": [\"s\", \"t\"]"),
              Jobs.jdbc(
                  database,
                  """
                  "table": "\\"New ${table}\\"", "create": true,
                  "after": ["INSERT INTO log VALUES (0)", "INSERT INTO log SELECT count(*) FROM ${table}"]""")));
      assertThat(rows(database, "log")).containsExactly("0", "2", "3");
    }
  }
}
