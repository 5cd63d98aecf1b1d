package io.ladle.dist.nightly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An overwrite of some of a table's rows. */
@Tag("slow")
class ReplaceWhereTest {

  private final InProcess ladle = new InProcess();

  private static String job(TestDatabase database, String table, String where, String more) {
    return Jobs.job(
        Jobs.jdbc(database, "\"table\": \"s\""),
        Jobs.jdbc(
                database,
                "\"table\": \"%s\", \"mode\": \"overwrite\", \"replace\": {\"where\": \"%s\"}"
                    .formatted(table, where))
            + more);
  }

  private static List<String> rows(TestDatabase database) throws SQLException {
    return InProcess.column(
        database.connect(), "SELECT concat_ws('|', id, part, up) FROM t ORDER BY id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void onlyTheRangeIsReplacedAndARowOutsideItIsBad(String server, @TempDir Path folder)
      throws Exception {
    try (TestDatabase database = InProcess.database(server)) {
      database.execute(
          "CREATE TABLE s (id int PRIMARY KEY, part int)",
          "CREATE TABLE t (id int PRIMARY KEY, part int, up int)",
          "INSERT INTO t VALUES (1, 1, 0), (2, 2, 0), (3, 2, 0), (4, NULL, 0)",
          "INSERT INTO s VALUES (3, 2), (5, 2), (6, 1), (7, NULL)");
      String where = "t.part = 2 OR part = 3 -- two days";
      assertThatThrownBy(() -> ladle.run(job(database, "t", where, "")))
          .hasMessageContaining("does not match");
      assertThatThrownBy(() -> ladle.run(job(database, "t", "up = 0", "")))
          .hasMessageContainingAll("$.sink.replace", "\"id\", \"part\"");
      assertThat(rows(database)).containsExactly("1|1|0", "2|2|0", "3|2|0", "4|0");
      String rejects = ", \"rejects\": {\"max\": 2, \"path\": \"" + folder + "\"}";
      assertThat(ladle.run(job(database, "t", where, rejects)).rowsRejected()).isEqualTo(2);
      assertThat(rows(database)).containsExactly("1|1|0", "3|2", "4|0", "5|2");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void noCascadeLeavesTheRange(String server) throws Exception {
    try (TestDatabase database = InProcess.database(server)) {
      database.execute(
          "CREATE TABLE t (id int PRIMARY KEY, part int, up int, FOREIGN KEY (up) REFERENCES t (id) ON DELETE CASCADE)",
          "INSERT INTO t VALUES (1, 1, NULL), (2, 2, 1), (3, 2, 2)",
          "CREATE TABLE s AS SELECT * FROM t WHERE id = 1");
      assertThatThrownBy(() -> ladle.run(job(database, "t", "part = 1", "")))
          .hasMessageContaining("ON DELETE");
      database.execute("UPDATE s SET id = 4, part = 2, up = 1");
      ladle.run(job(database, "t", "part = 2", ""));
      assertThat(rows(database)).containsExactly("1|1", "4|2|1");
    }
  }
}
