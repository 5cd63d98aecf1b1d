package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.Tables;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that only MySQL allows, on their way to another database. */
final class MySqlValuesTest {
  private final InProcess ladle = new InProcess();

  @TempDir Path folder;

  private void copy(String source, String sink) {
    ladle.run(Jobs.job(source, sink, 3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void typesThatOnlyMySqlHasComeBackUnchangedFromPostgres(String server) throws Exception {
    try (Tables postgres = Tables.on("postgres");
        Tables mysql = Tables.on(server)) {
      mysql
          .database()
          .execute(
              """
              CREATE TABLE t (id INT PRIMARY KEY, tiny TINYINT(1), ten BIT(10), wide BIT(64),
                big BIGINT UNSIGNED, span TIME(6), year YEAR, day DATE, doc JSON, flag ENUM('on', 'off'))
              """,
              """
              INSERT INTO t VALUES
                (1, -7, b'0000100101', ~0, ~0, '100:15:00', 1901, '0001-01-01', '{"城": "Zürich 🚲"}', 'on'),
                (2, 4, 0, 0, 0, '-00:00:00.5', 2155, '1200-06-15', 'null', 'off'),
                (3, 127, 1, 1, 1, '838:59:59', 0, '1582-10-10', '[]', NULL)
              """,
              "INSERT INTO t (id) VALUES (4)",
              "CREATE TABLE back LIKE t");
      String table = "\"table\": \"t\"";

      copy(mysql.jdbc(table), postgres.jdbc(table + ", \"create\": true"));
      copy(postgres.jdbc(table), mysql.jdbc("\"table\": \"back\""));

      assertThat(postgres.query("SELECT concat_ws(' ', tiny, ten, span, day) FROM t ORDER BY id"))
          .containsExactly(
              "-7 0000100101 100:15:00 0001-01-01",
              "4 0000000000 -00:00:00.5 1200-06-15",
              "127 0000000001 838:59:59 1582-10-10",
              "");
      String rows =
          "SELECT CONCAT_WS('|', id, tiny, BIN(ten), BIN(wide), big, span, year, day, doc, flag) FROM %s ORDER BY id";
      assertThat(mysql.query(rows.formatted("back"))).isEqualTo(mysql.query(rows.formatted("t")));
    }
  }

  @Test
  void anEnumsErrorValueIsRefusedByAPostgresEnumWithItsRowAndColumn() throws Exception {
    try (Tables mysql = Tables.on("mysql");
        Tables postgres = Tables.on("postgres")) {
      mysql
          .database()
          .execute(
              "CREATE TABLE t (id INT PRIMARY KEY, state ENUM('on', 'off'))",
              "INSERT IGNORE INTO t VALUES (1, 'on'), (2, 'zzz'), (3, NULL)");
      postgres
          .database()
          .execute(
              "CREATE TYPE switch AS ENUM ('on', 'off')", "CREATE TABLE t (id int, state switch)");
      String table = "\"table\": \"t\"";
      String file = Jobs.file(folder + "/states", "csv");
      ladle.run(Jobs.job(mysql.jdbc(table), file));

      assertThatThrownBy(() -> ladle.run(Jobs.job(file, postgres.jdbc(table))))
          .hasMessageContainingAll("line 3", "enum switch: \"\"")
          .hasMessageFindingMatch("column \"?state");
      assertThat(postgres.query("SELECT id FROM t")).isEmpty();
    }
  }
}
