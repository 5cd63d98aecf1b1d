package io.ladle.dist.sqoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.ladle.dist.harness.InProcess;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that Sqoop itself loses or shifts in silence. */
class SqoopValuesTest {
  @TempDir Path folder;

  private static List<String> rows(TestDatabase database, String values) throws SQLException {
    return InProcess.column(
        database.connect(), "SELECT concat_ws('|', id, " + values + ") FROM t ORDER BY id");
  }

  @Test
  void textThatCannotBeReadBackStopsUntilItIsEscapedOrAllowed() throws Exception {
    try (TestDatabase database = InProcess.database("postgres")) {
      database.execute(
          "CREATE TABLE s AS SELECT 1 AS id, E'Smith, John\\nNY' AS v", "CREATE TABLE t (LIKE s)");
      Shell shell = new Shell(database, folder);
      String line = "import $DB --table s -m 1 --target-dir $DIR/";
      assertThat(shell.sqoop(line + "out").exited(1).err())
          .contains("\"v\"", "--escaped-by", "--enclosed-by", "-D ladle.allow=ambiguous-text");
      assertThat(folder.resolve("out")).doesNotExist();

      shell.sqoop(line + "out --escaped-by '\\'").succeeded();
      shell.sqoop("export $DB --table t --export-dir $DIR/out --escaped-by '\\'").succeeded();
      assertThat(rows(database, "v")).containsExactly("1|Smith, John\nNY");
      shell.sqoop(line + "raw -D ladle.allow=ambiguous-text").succeeded();
      assertThat(folder.resolve("raw/part-m-00000")).hasContent("1,Smith, John\nNY\n");
    }
  }

  @Test
  void anExportDropsNoValueThatColumnsDoesNotLeaveOut() throws Exception {
    try (TestDatabase database = InProcess.database("postgres")) {
      database.execute("CREATE TABLE t (id int, name text, city text)");
      Shell shell = new Shell(database, folder);
      Files.writeString(folder.resolve("shifted"), "1,Smith, John,NY\n2,Lee,LA\n");
      Files.writeString(folder.resolve("wide"), "3,Kim,SF,x\n4,Day,DC,y\n");
      String line = "export $DB --table t -m 1 --export-dir $DIR/";

      assertThat(shell.sqoop(line + "shifted").exited(1).err())
          .contains("line 1", "has 4 fields, not 3", "--columns");
      shell.sqoop(line + "shifted --columns id,name,city").exited(1);
      shell.sqoop(line + "wide --columns id,name,city").succeeded();
      shell.sqoop(line + "shifted --columns id").succeeded();
      assertThat(rows(database, "name, city")).containsExactly("1", "2", "3|Kim|SF", "4|Day|DC");
    }
  }

  @Test
  void anExportOfAShortRowStopsUntilItsColumnsAreNamedOrItIsAllowed() throws Exception {
    try (TestDatabase database = InProcess.database("postgres")) {
      database.execute("CREATE TABLE t (id int, name text, city text)");
      Shell shell = new Shell(database, folder);
      Files.writeString(folder.resolve("short"), "1,Lee,LA\n2,Kim\n");
      Files.writeString(folder.resolve("ended"), "3,Day,DC,\n4,Roy,,\n");
      String line = "export $DB --table t -m 1 --export-dir $DIR/";

      assertThat(shell.sqoop(line + "short").exited(1).err())
          .contains("line 2", "has 2 fields, not 3", "--columns", "-D ladle.allow=ambiguous-text");
      assertThat(rows(database, "name")).isEmpty();
      shell.sqoop(line + "ended").succeeded();
      shell.sqoop(line + "short -D ladle.allow=ambiguous-text").succeeded();
      assertThat(rows(database, "name, city"))
          .containsExactly("1|Lee|LA", "2|Kim", "3|Day|DC", "4|Roy|");
    }
  }

  @ParameterizedTest
  @CsvSource({"avrodatafile, ts", "parquetfile, ts", "sequencefile, tm"})
  void aTimeIsNeverCutToMilliseconds(String format, String first) throws Exception {
    try (TestDatabase database = InProcess.database("postgres")) {
      database.execute(
          "CREATE TABLE t (id int, ts timestamp, tz timestamptz, tm time)",
          "INSERT INTO t VALUES (1, '2024-01-02 03:04:05.123', '2024-01-02 03:04:05.5+02', '03:04:05.25'),"
              + " (2, '2024-01-02 03:04:05.123456', '2024-01-02 03:04:05.000001+02', '03:04:05.999999')",
          "CREATE TABLE s AS TABLE t");
      List<String> exact = rows(database, "ts, tz, tm");
      database.execute("DELETE FROM t");
      Shell shell = new Shell(database, folder);
      String line = "import $DB --table s -m 1 --as-" + format + " --target-dir $DIR/";
      String strings = " --map-column-java ts=String,tz=String,tm=String";

      assertThat(shell.sqoop(line + "out").exited(1).err())
          .contains("--map-column-java " + first + "=String", "-D ladle.allow=ambiguous-text");
      assertThat(folder.resolve("out")).doesNotExist();
      assertThat(shell.sqoop(line + "whole --where id=1").succeeded().err()).doesNotContain("WARN");
      shell.sqoop(line + "out" + strings).succeeded();
      shell.sqoop("export $DB --table t -m 1 --export-dir $DIR/out" + strings).succeeded();
      assertThat(rows(database, "ts, tz, tm")).isEqualTo(exact);
    }
  }

  @Test
  void aSavedJobFollowsACheckColumnThatIsKeptAsAString() throws Exception {
    try (TestDatabase database = InProcess.database("postgres")) {
      database.execute(
          "CREATE TABLE t (id int PRIMARY KEY, ts timestamp)",
          "INSERT INTO t VALUES (1, '2024-01-02 03:04:05.123456')");
      Shell shell = new Shell(database, folder);
      shell
          .sqoop(
              "job --create j -- import $DB --table t -m 1 --as-parquetfile --target-dir $DIR/out"
                  + " --incremental lastmodified --check-column ts --append --map-column-java ts=String")
          .succeeded();
      String run = "job --exec j -- --password " + database.password();
      shell.sqoop(run).succeeded();
      database.execute("INSERT INTO t VALUES (2, '2024-01-02 03:04:05.123457')");
      shell.sqoop(run).succeeded();

      assertThat(InProcess.inDuckDb("SELECT ts FROM '" + folder + "/out/*.parquet' ORDER BY id"))
          .containsExactly("2024-01-02 03:04:05.123456", "2024-01-02 03:04:05.123457");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql", "mariadb"})
  void anExportRoundsAsTheDatabaseDoesAndCountsIt(String server) throws Exception {
    try (TestDatabase database = InProcess.database(server)) {
      String time = server.equals("postgres") ? "timestamp" : "datetime";
      database.execute(
          "CREATE TABLE s (id int, d decimal(12,6), ts " + time + "(3))",
          "CREATE TABLE t (id int, d decimal(10,2), ts " + time + "(0))",
          "INSERT INTO s VALUES (1, 0.666666, '2024-01-01 23:59:59.6'), (2, -0.125, '2024-01-01 00:00:00'), (3, 7.5, NULL)",
          "INSERT INTO t SELECT * FROM s");
      List<String> inserted = rows(database, "d, ts");
      Shell shell = new Shell(database, folder);
      for (String format :
          server.equals("postgres")
              ? List.of("textfile", "avrodatafile", "sequencefile")
              : List.of("textfile")) {
        database.execute("DELETE FROM t");
        shell
            .sqoop("import $DB --table s -m 1 --as-" + format + " --target-dir $DIR/" + format)
            .succeeded();
        assertThat(
                shell
                    .sqoop("export $DB --table t -m 1 --export-dir $DIR/" + format)
                    .succeeded()
                    .err())
            .containsPattern("\"d\" that were rounded[^\n]*: 2")
            .containsPattern("\"ts\" that were rounded[^\n]*: 1");
        assertThat(rows(database, "d, ts")).as(format).isEqualTo(inserted);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void zeroDatesAreNullAndCounted(String server) throws Exception {
    try (TestDatabase database = InProcess.database(server)) {
      database.execute(
          "SET sql_mode = ''",
          "CREATE TABLE t (id int PRIMARY KEY, d date, ts datetime(3) NOT NULL)",
          "INSERT INTO t VALUES (1, 0, 0), (2, NULL, 0), (3, '2024-01-02', '2024-01-02 03:04:05.5')");
      assertThat(
              new Shell(database, folder)
                  .sqoop("import $DB --table t -m 1 --target-dir $DIR/out")
                  .succeeded()
                  .err())
          .containsPattern("zero dates in \"d\"[^\n]*: 1")
          .containsPattern("zero dates in \"ts\"[^\n]*: 2");
      assertThat(folder.resolve("out/part-m-00000"))
          .hasContent("1,null,null\n2,null,null\n3,2024-01-02,2024-01-02 03:04:05.5\n");
    }
  }

  @Test
  void anExportTakesNoMarkOfAnotherLayoutForData() throws Exception {
    try (TestDatabase database = InProcess.database("postgres")) {
      database.execute("CREATE TABLE t (id text, v text)");
      Shell shell = new Shell(database, folder);
      Files.writeString(
          Files.createDirectory(folder.resolve("hive")).resolve("000000_0"), "1\u0001\\N\n");
      String line = "export $DB --table t -m 1 --export-dir $DIR/hive";
      assertThat(shell.sqoop(line).exited(1).err()).contains("has 1 field, not 2");
      line += " --fields-terminated-by '\\001'";
      assertThat(shell.sqoop(line).exited(1).err()).contains("--input-null-string");
      shell.sqoop(line + " --input-null-string '\\\\N'").succeeded();
      shell.sqoop(line + " --input-null-string null").succeeded();
      assertThat(rows(database, "v")).containsExactlyInAnyOrder("1", "1|\\N");

      Files.createFile(
          Files.createDirectory(folder.resolve("hive/_lob")).resolve("large_obj_0.lob"));
      assertThat(shell.sqoop(line).exited(1).err()).contains("only refer to them");
    }
  }

  @Test
  void aSmallNumberNeverBecomesTrue() throws Exception {
    try (TestDatabase database = InProcess.database("mysql")) {
      database.execute("CREATE TABLE t (n tinyint(1))", "INSERT INTO t VALUES (5)");
      Shell shell = new Shell(database, folder);
      String line = "import $DB --table t -m 1 --as-parquetfile --target-dir $DIR/out";
      assertThat(shell.sqoop(line).exited(1).err()).contains("--map-column-java n=Integer");
      shell.sqoop(line + " --map-column-java n=Integer").succeeded();
      assertThat(InProcess.inDuckDb("SELECT n FROM '" + folder + "/out/*.parquet'"))
          .containsExactly("5");
    }
  }
}
