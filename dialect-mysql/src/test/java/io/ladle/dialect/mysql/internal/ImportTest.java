package io.ladle.dialect.mysql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.PATH;

import com.google.common.collect.ImmutableList;
import io.ladle.api.job.JobReport;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole jobs from each server to files, as DuckDB and the server judge them. */
@ParameterizedClass
@ValueSource(strings = {"mysql", "mariadb"})
final class ImportTest {
  private static final String DIGITS =
      "CREATE TABLE digits AS WITH RECURSIVE r(n) AS"
          + " (SELECT 0 UNION ALL SELECT n + 1 FROM r WHERE n < 999) SELECT n FROM r";

  /** A column's type and value, then its Parquet types, and its value as DuckDB prints it. */
  private static final String IN_PARQUET =
      """
      TINYINT(1) | -7 | INT32 IntType(bitWidth=8, isSigned=1) | -7
      TINYINT UNSIGNED | 255 | INT32 IntType(bitWidth=16, isSigned=1) | 255
      YEAR | 2155 | INT32 IntType(bitWidth=16, isSigned=1) | 2155
      YEAR | 0 | INT32 IntType(bitWidth=16, isSigned=1) | 0
      MEDIUMINT | -8388608 | INT32 | -8388608
      INT UNSIGNED | 4294967295 | INT64 | 4294967295
      BIGINT UNSIGNED | ~0 | FIXED_LEN_BYTE_ARRAY DecimalType(scale=0, precision=20) | 18446744073709551615
      DECIMAL(6,2) | -1.5 | INT32 DecimalType(scale=2, precision=6) | -1.50
      DECIMAL(12,3) | -0.001 | INT64 DecimalType(scale=3, precision=12) | -0.001
      DECIMAL(38,2) | -1 | FIXED_LEN_BYTE_ARRAY DecimalType(scale=2, precision=38) | -1.00
      DECIMAL(65,2) | 1.25 | BYTE_ARRAY StringType() | 1.25
      FLOAT | 1.2345678 | FLOAT | 1.2345678
      DOUBLE | 0.30000000000000004 | DOUBLE | 0.30000000000000004
      BIT(1) | 1 | BOOLEAN | true
      BIT(10) | 37 | BYTE_ARRAY StringType() | 0000100101
      VARCHAR(9) CHARACTER SET latin1 | 'é€' | BYTE_ARRAY StringType() | é€
      LONGTEXT | '🚲' | BYTE_ARRAY StringType() | 🚲
      ENUM('on','off') | 'off' | BYTE_ARRAY StringType() | off
      SET('a','b') | 'a,b' | BYTE_ARRAY StringType() | a,b
      JSON | '{"城": "Zürich 🚲"}' | BYTE_ARRAY JsonType() | {"城": "Zürich 🚲"}
      BLOB | X'00ff' | BYTE_ARRAY | \\x00\\xFF
      DATE | '1582-10-10' | INT32 DateType() | 1582-10-10
      TIME(6) | '-838:59:58.5' | INT64 | -3020398500000
      DATETIME(6) | '1600-01-01 00:00:00.654321' | INT64 TimestampType(isAdjustedToUTC=0, MICROS) | 1600-01-01 00:00:00.654321
      TIMESTAMP(6) NULL | FROM_UNIXTIME(1698539400.654321) | INT64 TimestampType(isAdjustedToUTC=1, MICROS) | 2023-10-29 00:30:00.654321
      """;

  private final Jobs jobs;
  @TempDir Path folder;

  ImportTest(String server) {
    jobs = new Jobs(server.equals("mysql") ? TestDatabase.mysql() : TestDatabase.mariadb());
  }

  @AfterEach
  void dropDatabase() {
    jobs.close();
  }

  private Map<String, Object> out(String format) {
    return Jobs.file(folder.resolve(format), format);
  }

  private String parquet() {
    return "'" + folder.resolve("parquet") + "/part-*.parquet'";
  }

  @Test
  void everyTypeHasItsLogicalTypeAndItsValueInParquet() throws SQLException {
    List<String[]> cases = IN_PARQUET.lines().map(line -> line.split(" \\| ")).toList();
    StringJoiner columns = new StringJoiner(", ");
    StringJoiner values = new StringJoiner(", ");
    List<String> printed = new ArrayList<>();
    for (String[] type : cases) {
      String name = "c" + printed.size();
      columns.add(name + " " + type[0]);
      values.add(type[1]);
      printed.add(name + (type[0].startsWith("TIMESTAMP") ? " AT TIME ZONE 'UTC'" : ""));
    }
    jobs.execute("CREATE TABLE t (" + columns + ")", "INSERT INTO t VALUES (" + values + ")");

    Jobs.run(jobs.table("t"), out("parquet"));

    // DuckDB prints an integer's width as a character, and each unit that a time does not have.
    String types =
        """
        SELECT concat_ws(' ', type, regexp_replace(
          replace(replace(logical_type, chr(8), '8'), chr(16), '16'),
          'unit=TimeUnit.*MICROS=MicroSeconds.*', 'MICROS)'))
        FROM parquet_schema(%s) WHERE type IS NOT NULL""";
    assertThat(Jobs.inDuckDb(types.formatted(parquet())))
        .containsExactlyElementsOf(cases.stream().map(type -> type[2]).toList());
    String row = "SELECT unnest([(" + String.join(")::VARCHAR, (", printed) + ")::VARCHAR]) FROM ";
    assertThat(Jobs.inDuckDb(row + parquet()))
        .containsExactlyElementsOf(cases.stream().map(type -> type[3]).toList());
  }

  @Test
  void aDecimalIsRescaledForTheTypeThatTheJobDeclares() throws SQLException {
    jobs.execute("CREATE TABLE t (v DECIMAL(12,3))", "INSERT INTO t VALUES (48.125), (-0.001)");

    Jobs.run(
        jobs.jdbc(Map.of("table", "t", "types", Map.of("v", "decimal(13,4)"))), out("parquet"));

    assertThat(Jobs.inDuckDb("SELECT typeof(v) || ' ' || v FROM " + parquet()))
        .containsExactly("DECIMAL(13,4) 48.1250", "DECIMAL(13,4) -0.0010");
  }

  @Test
  void microsecondsHoursAndCharactersComeBackFromEveryFormat() throws SQLException {
    jobs.execute(
        "CREATE TABLE t (local DATETIME(6), instant TIMESTAMP(6) NULL, span TIME(6), doc JSON)",
        "INSERT INTO t VALUES ('1969-12-31 23:59:59.654321', '2023-10-29 00:30:00.654321',"
            + " '-100:15:00.654321', '{\"城\":\"Zürich 🚲\"}')",
        "CREATE TABLE back LIKE t");
    List<String> formats = List.of("parquet", "avro", "csv", "jsonl", "sequencefile", "text");

    for (String format : formats) {
      Jobs.run(jobs.table("t"), out(format));
      Jobs.run(out(format), jobs.table("back"));
    }

    String row = "SELECT CONCAT_WS('|', local, instant, span, doc) FROM ";
    assertThat(jobs.texts(row + "back"))
        .hasSameSizeAs(formats)
        .containsOnly(jobs.texts(row + "t").get(0));
  }

  @Test
  void zeroDatesAndAnEnumsErrorValueReachAFileAsTheyAre() throws Exception {
    jobs.execute(
        "CREATE TABLE t (d DATE NOT NULL, e ENUM('on', 'off'))",
        "INSERT IGNORE INTO t VALUES ('0000-00-00', 'zzz'), ('2019-03-00', NULL)");

    Jobs.run(jobs.jdbc(Map.of("table", "t", "types", Map.of("d", "string"))), out("csv"));

    try (var parts = Files.newDirectoryStream(folder.resolve("csv"), "part-*")) {
      assertThat(ImmutableList.copyOf(parts))
          .singleElement(PATH)
          .hasContent("d,e\n0000-00-00,\"\"\n2019-03-00,");
    }
  }

  @Test
  void zeroDatesAreNullOnRequestEvenInAColumnThatAllowsNone() throws Exception {
    jobs.execute(
        "CREATE TABLE t (id INT, d DATE NOT NULL, at DATETIME(6) NOT NULL)",
        "INSERT IGNORE INTO t VALUES (1, '0000-00-00', '0000-00-00'), (2, '2019-03-01', '2019-03-01 01:02:03.654321')");

    Jobs.run(jobs.jdbc(Map.of("table", "t", "zeroDatesAsNull", true)), out("parquet"));

    assertThat(
            Jobs.inDuckDb(
                "SELECT concat_ws('|', id, d, \"at\") FROM " + parquet() + " ORDER BY id"))
        .containsExactly("1", "2|2019-03-01|2019-03-01 01:02:03.654321");
  }

  @Test
  void digestsInMixedCaseArriveOnceFromEvenTasks() throws SQLException {
    jobs.execute(
        DIGITS,
        "CREATE TABLE t (k CHAR(32) COLLATE utf8mb4_general_ci PRIMARY KEY)",
        "INSERT INTO t SELECT IF(a.n % 2, UPPER(k), k) FROM (SELECT a.n, LEFT(SHA2(a.n * 5 + b.n, 256), 32) AS k"
            + " FROM digits a, digits b WHERE b.n < 5) a",
        "INSERT INTO t VALUES ('a'), ('B'), ('é'), ('_x'), ('Z')");

    assertEven(Jobs.run(Map.of("source", jobs.table("t"), "sink", out("parquet"), "tasks", 8)));

    assertThat(Jobs.inDuckDb("SELECT k FROM " + parquet() + " ORDER BY k"))
        .hasSize(5005)
        .isEqualTo(jobs.texts("SELECT k FROM t ORDER BY CAST(k AS BINARY)"));
  }

  /** The padding is computed as it is read, which spares the test from storing it. */
  @Test
  @Tag("slow")
  void aTableLargerThanTheHeapIsCutEvenlyWithinTwoRegions() throws SQLException {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThan(320_000_000);
    jobs.execute(
        DIGITS,
        "CREATE TABLE t (region CHAR(4), n INT, pad TEXT AS (RPAD(n, 4000, 'x')) VIRTUAL,"
            + " PRIMARY KEY (region, n))",
        "INSERT INTO t (region, n) SELECT IF(a.n < 20, 'east', 'west'), a.n * 1000 + b.n"
            + " FROM digits a, digits b WHERE a.n < 80 ORDER BY 2");
    // Without its optimising compiler, a test's JVM would spend most of its time decrypting.
    Map<String, String> plain = Map.of("sslMode", "DISABLED", "allowPublicKeyRetrieval", "true");
    Map<String, ?> source = jobs.jdbc(Map.of("table", "t", "properties", plain));

    assertEven(Jobs.run(Map.of("source", source, "sink", out("parquet"), "tasks", 8)));

    assertThat(
            Jobs.inDuckDb("SELECT count(DISTINCT n) || ' ' || sum(length(pad)) FROM " + parquet()))
        .containsExactly("80000 320000000");
  }

  private static void assertEven(JobReport report) {
    assertThat(report.tasks())
        .hasSize(8)
        .allMatch(task -> task.rows() <= 1.15 * report.rowsRead() / 8);
  }
}
