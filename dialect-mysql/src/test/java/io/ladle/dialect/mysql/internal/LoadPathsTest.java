package io.ladle.dialect.mysql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.job.JobReport;
import io.ladle.testkit.TestDatabase;
import io.ladle.testkit.TypeCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** LOAD DATA LOCAL, and the inserts that replace it where it is forbidden, must do the same. */
@Tag("slow")
@ParameterizedClass
@CsvSource({"mysql, true", "mysql, false", "mariadb, true", "mariadb, false"})
final class LoadPathsTest {
  private final boolean mysql;
  private final boolean allowed;
  private final Jobs jobs;
  @TempDir Path folder;

  LoadPathsTest(String server, boolean allowed) throws SQLException {
    this.allowed = allowed;
    mysql = server.equals("mysql");
    jobs = new Jobs(mysql ? TestDatabase.privateMysql() : TestDatabase.mariadb());
    if (mysql) {
      jobs.execute("SET GLOBAL local_infile = " + allowed);
    }
  }

  @AfterEach
  void dropDatabase() {
    jobs.close();
  }

  private Map<String, Object> target(String commit) {
    Map<String, String> driver = mysql ? Map.of() : Map.of("allowLocalInfile", "" + allowed);
    return jobs.jdbc(Map.of("table", "t", "commit", commit, "properties", driver));
  }

  private Map<String, Object> csv(String text) throws IOException {
    return Jobs.file(Files.writeString(folder.resolve("in.csv"), text), "csv");
  }

  @Test
  void everyTypeLoadsExactlyAndTheReportNamesThePath() throws SQLException {
    List<TypeCase> types = mysql ? TypeTable.mysql() : TypeTable.mariadb();
    StringJoiner columns = new StringJoiner(", ", "(id INT, ", ")");
    for (int i = 0; i < types.size(); i++) {
      columns.add("c" + i + " " + types.get(i).sqlType());
    }
    StringJoiner rows = new StringJoiner(", ");
    int most = types.stream().mapToInt(type -> type.values().size()).max().orElseThrow();
    for (int row = 0; row <= most; row++) {
      StringJoiner values = new StringJoiner(", ", "(" + row + ", ", ")");
      for (TypeCase type : types) {
        values.add(row < type.values().size() ? type.values().get(row).literal() : "NULL");
      }
      rows.add(values.toString());
    }
    jobs.execute(
        "CREATE TABLE s " + columns, "CREATE TABLE t LIKE s", "INSERT INTO s VALUES " + rows);

    JobReport report = Jobs.run(jobs.table("s"), target("atomic"));

    String transfer = report.sink().facts().get("transfer");
    if (allowed) {
      assertThat(transfer).isEqualTo("LOAD DATA LOCAL");
    } else {
      assertThat(transfer)
          .contains("insert", mysql ? "local_infile is off" : "allowLocalInfile=false");
    }
    StringJoiner differing = new StringJoiner(", ");
    for (int i = 0; i < types.size(); i++) {
      differing.add(
          "IF(s.$ <=> t.$ AND CAST(s.$ AS BINARY) <=> CAST(t.$ AS BINARY), NULL, '$')"
              .replace("$", "c" + i));
    }
    assertThat(jobs.texts("SELECT CONCAT_WS(' ', " + differing + ") FROM s JOIN t USING (id)"))
        .hasSize(most + 1)
        .containsOnly("");
  }

  @Test
  void aTabNewlineOrBackslashArrivesFromAnyPlaceInAText() throws SQLException {
    StringJoiner rows = new StringJoiner(", ");
    for (int id = 0; id < 60; id++) {
      rows.add(
          "(%d, CONCAT(REPEAT('a', %d), CHAR(%d USING utf8mb4), 'né and a tail'))"
              .formatted(id, id / 3, (int) "\t\n\\".charAt(id % 3)));
    }
    jobs.execute(
        "CREATE TABLE s (id INT, v TEXT)", "CREATE TABLE t LIKE s", "INSERT INTO s VALUES " + rows);

    Jobs.run(jobs.table("s"), target("direct"));

    assertThat(jobs.texts("SELECT HEX(v) FROM t ORDER BY id"))
        .hasSize(60)
        .isEqualTo(jobs.texts("SELECT HEX(v) FROM s ORDER BY id"));
  }

  /** With LOCAL, the server would cut, replace, default or skip each of these, and only warn. */
  @Test
  void aRowThatTheServerWouldChangeOrSkipIsABadRow() throws Exception {
    jobs.execute(
        """
        CREATE TABLE t (id INT PRIMARY KEY, n TINYINT UNSIGNED, e ENUM('on', 'off'),
          s VARCHAR(3) CHARACTER SET latin1 NOT NULL, at TIMESTAMP NULL, y YEAR, CHECK (id <> 13))""");
    String good = "id,n,e,s,at,y\n1,255,on,é,,0\n";
    List<String> bad =
        List.of(
            "1,1,on,a,,",
            "2,256,on,a,,",
            "3,1,zzz,a,,",
            "4,1,2,a,,",
            "5,1,on,城,,",
            "6,1,on,abcd,,",
            "7,1,on,,,",
            "8,1,on,a,1960-01-01 00:00:00Z,",
            "9,1,on,a,,24",
            "13,1,on,a,,");
    for (String commit : List.of("atomic", "direct")) {
      Map<String, Object> duplicate = csv(good + bad.get(0));
      assertThatThrownBy(() -> Jobs.run(duplicate, target(commit)))
          .isInstanceOf(LadleException.class)
          .hasMessageContainingAll("line 3", "Duplicate");
      assertThat(jobs.texts("SELECT id FROM t")).isEmpty();

      Map<String, ?> rejects = Map.of("max", 99, "path", folder.resolve(commit).toString());
      Map<String, Object> all = csv(good + String.join("\n", bad));
      JobReport report =
          Jobs.run(Map.of("source", all, "sink", target(commit), "rejects", rejects));

      assertThat(jobs.texts("SELECT CONCAT_WS(' ', id, n, e, s, y) FROM t"))
          .containsExactly("1 255 on é 0000");
      assertThat(report.rowsRejected()).isEqualTo(bad.size());
      jobs.execute("DELETE FROM t");
    }
  }

  @Test
  void anAsciiColumnRefusesOtherCharacters() throws Exception {
    jobs.execute("CREATE TABLE t (s VARCHAR(9) CHARACTER SET ascii)");

    for (String commit : List.of("atomic", "direct")) {
      Map<String, Object> accented = csv("s\ntea\ncafé\n");
      assertThatThrownBy(() -> Jobs.run(accented, target(commit)))
          .isInstanceOf(LadleException.class)
          .hasMessageContaining("line 3");
      assertThat(jobs.texts("SELECT s FROM t")).isEmpty();
    }
  }

  @Test
  void zeroDatesThatWereReadAsTextLoadBack() throws SQLException {
    jobs.execute(
        "CREATE TABLE s (d DATE NOT NULL)",
        "CREATE TABLE t LIKE s",
        "INSERT INTO s VALUES ('0000-00-00'), ('0000-06-09'), ('2019-03-00')");

    Jobs.run(jobs.jdbc(Map.of("table", "s", "types", Map.of("d", "string"))), target("atomic"));

    assertThat(jobs.texts("SELECT CAST(d AS CHAR) FROM t"))
        .containsExactlyInAnyOrder("0000-00-00", "0000-06-09", "2019-03-00");
  }

  @Test
  void aLoadThatWaitsForItsRowsOutlastsTheServersIdleTimeout() throws SQLException {
    jobs.execute("CREATE TABLE t (n INT)");
    Map<String, Object> impatient = target("atomic");
    String url = jobs.database().url();
    impatient.put("url", url + (url.contains("?") ? "&" : "?") + "sessionVariables=wait_timeout=1");

    Jobs.run(jobs.jdbc(Map.of("query", "SELECT SLEEP(2) AS n")), impatient);

    assertThat(jobs.texts("SELECT n FROM t")).containsExactly("0");
  }
}
