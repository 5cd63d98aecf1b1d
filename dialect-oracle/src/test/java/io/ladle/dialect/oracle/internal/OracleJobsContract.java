package io.ladle.dialect.oracle.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.api.dialect.Sql;
import io.ladle.api.job.JobReport;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Extensions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Adds whole jobs between tables and files, judged by DuckDB or by the server. */
abstract class OracleJobsContract extends OracleReadingContract {
  private static final String TIMES =
      " (d DATE, micros TIMESTAMP(6), nanos TIMESTAMP(9), l TIMESTAMP(6) WITH LOCAL TIME ZONE)";

  final Map<String, Object> table(String name) {
    return new HashMap<>(login().keys(Map.of("type", "jdbc", "table", name)));
  }

  static Map<String, Object> file(Path path, String format) {
    return Map.of("type", "file", "path", path.toString(), "format", format);
  }

  final JobReport run(Map<String, Object> source, Map<String, Object> sink) {
    Engine engine = new Engine(new Configuration(), Extensions.of(dialect()));
    Map<String, ?> job = Map.of("source", source, "sink", sink, "tasks", 2);
    return engine.run(engine.parse(new ObjectMapper().valueToTree(job).toString()));
  }

  /** The texts of an expression on a folder of Parquet files, as DuckDB gives them. */
  private static List<String> inDuckDb(String expression, Path folder, String rest)
      throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      return Sql.texts(
          duck, "SELECT %s FROM read_parquet('%s/part-*') %s".formatted(expression, folder, rest));
    }
  }

  @Test
  void aFractionAfterManyWholeNumbersIsKept(@TempDir Path dir) throws SQLException {
    execute(
        "CREATE TABLE amounts (amt NUMBER, fixed NUMBER(20,4), hundreds NUMBER(5,-2))",
        "INSERT INTO amounts SELECT LEVEL, LEVEL, 100 * LEVEL FROM dual CONNECT BY LEVEL <= 50000",
        "INSERT INTO amounts VALUES (3.1416, 3.1416, -100)",
        "INSERT INTO amounts VALUES (1e-40, -0.0001, -9999900)");
    Path out = dir.resolve("out");

    run(table("amounts"), file(out, "parquet"));
    execute("DROP TABLE amounts");

    assertThat(inDuckDb("concat_ws(' ', amt, fixed, hundreds)", out, "WHERE hundreds < 0"))
        .containsExactlyInAnyOrder(
            "3.1416 3.1416 -100", "0." + "0".repeat(39) + "1 -0.0001 -9999900");
    assertThat(
            inDuckDb(
                "count(DISTINCT amt)",
                out,
                "WHERE amt = (hundreds::int // 100)::text AND fixed * 100 = hundreds"))
        .containsExactly("50000");
  }

  @Test
  void aBareNumberIsADecimalIfItsValuesFit(@TempDir Path dir) throws SQLException {
    execute(
        "CREATE TABLE bare (n NUMBER)",
        "INSERT INTO bare VALUES (9)",
        "INSERT INTO bare VALUES (100.5)");
    Path out = dir.resolve("out");

    run(table("bare"), file(out, "parquet"));

    assertThat(inDuckDb("typeof(max(n)) || ' ' || max(n)::double", out, ""))
        .containsExactly("DECIMAL(38,18) 100.5");
  }

  private void createTimes(String table) throws SQLException {
    execute(
        "CREATE TABLE " + table + TIMES,
        "INSERT INTO "
            + table
            + " VALUES (TO_DATE('2022-08-09 17:45:31', 'SYYYY-MM-DD HH24:MI:SS'),"
            + " TIMESTAMP '2022-08-09 17:45:31.654321', TIMESTAMP '1969-12-31 23:59:59.987654321',"
            + " TIMESTAMP '2023-10-29 02:30:00.654321 +02:00')");
  }

  @Test
  void timesReachParquetWithEveryDigitAndOnlyInstantsHaveAZone(@TempDir Path dir)
      throws SQLException {
    createTimes("moments");
    Path out = dir.resolve("out");

    run(table("moments"), file(out, "parquet"));

    assertThat(inDuckDb("unnest([typeof(d), typeof(micros), typeof(nanos), typeof(l)])", out, ""))
        .containsExactly("TIMESTAMP", "TIMESTAMP", "VARCHAR", "TIMESTAMP WITH TIME ZONE");
    assertThat(
            inDuckDb(
                "unnest([d::text, micros::text, nanos::text, timezone('UTC', l)::text])", out, ""))
        .containsExactly(
            "2022-08-09 17:45:31",
            "2022-08-09 17:45:31.654321",
            "1969-12-31 23:59:59.987654321",
            "2023-10-29 00:30:00.654321");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "text", "avro", "jsonl", "sequencefile"})
  void timesComeBackFromEveryFormatUnchanged(String format, @TempDir Path dir) throws SQLException {
    createTimes("to_" + format);
    execute("CREATE TABLE from_" + format + TIMES);
    Path out = dir.resolve("out");

    run(table("to_" + format), file(out, format));
    run(file(out, format), table("from_" + format));

    String same =
        "SELECT COUNT(*) FROM to_%1$s a, from_%1$s b WHERE a.d = b.d AND a.micros = b.micros AND a.nanos = b.nanos AND a.l = b.l";
    try (Connection connection = login().connect(dialect())) {
      assertThat(Sql.texts(connection, same.formatted(format))).containsExactly("1");
    }
  }
}
