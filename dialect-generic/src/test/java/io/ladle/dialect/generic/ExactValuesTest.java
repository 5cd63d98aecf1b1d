package io.ladle.dialect.generic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.From;
import io.ladle.To;
import io.ladle.api.LadleException;
import io.ladle.api.data.DataType;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Verdict;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

final class ExactValuesTest extends Workbench {

  /** The database judges what was loaded, and then the same text must come back. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DUCKDB | ubigint | 18446744073709551615 | v = 18446744073709551615
          DUCKDB | utinyint | 255 | v = 255
          DUCKDB | hugeint | -170141183460469231731687303715884105727 | v::text = '-170141183460469231731687303715884105727'
          DUCKDB | decimal(38,10) | 1234567890123456789012345678.0123456789 | v::text = '1234567890123456789012345678.0123456789'
          DUCKDB | date | 1582-10-10 | v::text = '1582-10-10'
          DUCKDB | time | 02:30:00.123456 | v::text = '02:30:00.123456'
          DUCKDB | timestamp | 2024-03-10 02:30:00.123456 | v::text = '2024-03-10 02:30:00.123456'
          DUCKDB | timestamp | 1582-10-10 02:30:00 | v::text = '1582-10-10 02:30:00'
          DUCKDB | timestamp | 1969-12-31 23:59:59.5 | v::text = '1969-12-31 23:59:59.5'
          DUCKDB | timestamptz | 2024-11-03 06:30:00+00:00 | epoch(v) = 1730615400
          DUCKDB | timestamptz | 2024-11-03 05:30:00+00:00 | epoch(v) = 1730611800
          DUCKDB | timestamptz | 1500-03-10 02:30:00+00:00 | v = '1500-03-10 02:30:00+00'
          DUCKDB | blob | \\x00ff | hex(v) = '00FF'
          DUCKDB | uuid | 123e4567-e89b-12d3-a456-426614174000 | v::text LIKE '123e4567-%-426614174000'
          DUCKDB | float | 0.1 | v = 0.1::float
          HSQLDB | decimal(50,5) | 123456789012345678901234567890123456789012345.12345 | v = 123456789012345678901234567890123456789012345.12345
          HSQLDB | date | 0001-01-01 | v = DATE '0001-01-01'
          HSQLDB | time(6) | 02:30:00.123456 | v = TIME '02:30:00.123456'
          HSQLDB | timestamp | 2024-03-10 02:30:00.123456 | v = TIMESTAMP '2024-03-10 02:30:00.123456'
          HSQLDB | timestamp | 1500-03-10 02:30:00 | v = TIMESTAMP '1500-03-10 02:30:00'
          HSQLDB | timestamp with time zone | 2024-11-03 06:30:00+00:00 | v = TIMESTAMP '2024-11-03 01:30:00-5:00'
          HSQLDB | timestamp with time zone | 1500-03-10 02:30:00+00:00 | v = TIMESTAMP '1500-03-10 02:30:00+0:00'
          HSQLDB | uuid | 123e4567-e89b-12d3-a456-426614174000 | v = '123e4567-e89b-12d3-a456-426614174000'
          HSQLDB | blob | \\x00ff | v = X'00ff'
          HSQLDB | clob | é😀 | CAST(v AS VARCHAR(9)) = 'é😀'
          DERBY | decimal(31,5) | 12345678901234567890123456.12345 | v = 12345678901234567890123456.12345
          DERBY | date | 0001-01-01 | YEAR(v) = 1 AND MONTH(v) = 1 AND DAY(v) = 1
          DERBY | time | 02:30:00 | HOUR(v) = 2
          DERBY | timestamp | 2024-11-03 01:30:00.123456 | HOUR(v) = 1 AND DAY(v) = 3
          DERBY | varchar(9) for bit data | \\x00ff | v = X'00ff'
          DERBY | blob | \\x00ff | LENGTH(v) = 2
          DERBY | long varchar | é😀 | v LIKE 'é%'
          SQLITE | int | 9223372036854775807 | v = 9223372036854775807
          SQLITE | real | 0.30000000000000004 | v = 0.1 + 0.2
          SQLITE | decimal(10,2) | 19.99 | v = 19.99
          SQLITE | varchar(2) | 007 and more | v = '007 and more'
          SQLITE | datetime | 2024-03-10 02:30:00.123456 | v = '2024-03-10 02:30:00.123456'
          SQLITE | boolean | true | v = 1
          SQLITE | blob | \\x00ff | v = X'00ff'
          """)
  void aValueArrivesAndComesBack(Vendor vendor, String type, String text, String judgement)
      throws Exception {
    open(vendor, "CREATE TABLE t (id int, v " + type + ")");

    run(csv("id,v", "1," + text, "2,"), To.table(database, "t"));

    assertThat(rows("SELECT id FROM t WHERE " + judgement)).containsExactly("1");
    assertThat(read(From.table(database, "t"))).containsExactly("1," + text, "2,");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DUCKDB | decimal(10,2) | 1.005
          DUCKDB | hugeint | 1.5
          DUCKDB | timestamp_s | 2024-01-01 00:00:00.5
          DUCKDB | timestamp_ms | 2024-01-01 00:00:00.0005
          DUCKDB | interval | 1.5 months
          HSQLDB | timestamp(0) | 2024-01-01 00:00:00.5
          HSQLDB | time | 00:00:00.5
          HSQLDB | binary(3) | \\x00
          HSQLDB | varchar(2) | 'ab '
          DERBY | decimal(10,2) | 1.005
          DERBY | time | 00:00:00.5
          DERBY | date | 1582-10-10
          DERBY | timestamp | 2024-03-10 02:30:00
          SQLITE | decimal(30,2) | 12345678901234567890.12
          SQLITE | real | NaN
          SQLITE | numeric | 007
          """)
  void aValueThatTheColumnWouldChangeIsRefused(Vendor vendor, String type, String text)
      throws Exception {
    open(vendor, "CREATE TABLE t (id int, amount " + type + ")");

    assertThatThrownBy(() -> run(csv("id,amount", "1,", "2," + text), To.table(database, "t")))
        .isInstanceOf(LadleException.class)
        .message()
        .containsIgnoringCase("\"amount\"");
    assertThat(rows("SELECT id FROM t")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SQLITE | int | 'n/a' | n/a
          SQLITE | int | 1.5 | 1.5
          SQLITE | real | 'n/a' | n/a
          SQLITE | boolean | 2 | 2
          SQLITE | decimal(10,2) | 0.1 + 0.2 | 0.30000000000000004
          SQLITE | datetime | 1700000000 | 1700000000
          DERBY | timestamp | '9999-12-31 00:00:00' | 9999-12-31 00:00:00
          """)
  void aValueThatItsTypeCannotHoldStopsTheJobUntilItIsReadAsText(
      Vendor vendor, String type, String literal, String text) throws Exception {
    open(vendor, "CREATE TABLE t (v " + type + ")", "INSERT INTO t VALUES (" + literal + ")");

    assertThatThrownBy(() -> read(From.table(database, "t")))
        .hasMessageContainingAll(text, "\"string\"");
    assertThat(read(From.table(database, "t").type("v", DataType.STRING))).containsExactly(text);
  }

  @Test
  void anUnknownTypeIsTextOrARefusal() throws Exception {
    open(
        Vendor.DUCKDB,
        "CREATE TABLE t AS SELECT INTERVAL 36 HOURS AS span, [1, 2] AS list, 'infinity'::date AS due");

    assertThat(read(From.table(database, "t").columns("span"))).containsExactly("36:00:00");
    assertThatThrownBy(() -> read(From.table(database, "t")))
        .hasMessageContainingAll("\"list\"", "INTEGER[]", "cast it");
    assertThatThrownBy(() -> read(From.table(database, "t").columns("due")))
        .hasMessageContainingAll("\"due\"", "cast");
  }

  @ParameterizedTest
  @EnumSource(Vendor.class)
  void aNewTableHoldsEveryType(Vendor vendor) throws Exception {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("boolean", vendor == Vendor.SQLITE ? "1" : "true");
    values.put("int8", "-128");
    values.put("int64", "-9223372036854775808");
    values.put("float32", "0.5");
    values.put("float64", "0.30000000000000004");
    values.put("decimal(38,2)", "123456789012345678901234567890123456.78");
    values.put("decimal(4,2)", "1.50");
    values.put("numeric", "0.1234567890123456789012345678901234567890123");
    values.put("string(3)", "007");
    values.put("string", "é😀".repeat(20_000));
    values.put("binary", "\\x00ff");
    values.put("date", "9999-12-31");
    values.put("time(6)", "02:30:00.123456");
    values.put("duration(0)", "-838:59:58");
    values.put("timestamp(0)", "2024-11-03 01:30:00");
    values.put("timestamp(9)", "2024-11-03 01:30:00.123456789");
    values.put("instant(6)", "2024-11-03 06:30:00.123456+00:00");
    values.put("uuid", "123e4567-e89b-12d3-a456-426614174000");
    values.put("json", "[1]");
    Map<String, String> types = new LinkedHashMap<>();
    values.keySet().forEach(type -> types.put("c" + types.size(), type));
    String row = String.join(",", values.values());
    String nulls = ",".repeat(values.size() - 1);
    From source = csv(String.join(",", types.keySet()), nulls, row).with("types", types);
    open(vendor);

    JobSpec job = ladle.job(source, To.table(database, "t").create()).build();
    ladle.run(job);

    assertThat(read(From.table(database, "t"))).containsExactly(nulls, row);
    assertThat(ladle.verify(job)).allMatch(Verdict::isWhole);
  }
}
