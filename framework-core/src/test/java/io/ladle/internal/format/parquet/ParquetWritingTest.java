package io.ladle.internal.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.internal.format.binary.Duck;
import io.ladle.internal.format.binary.FormatFiles;
import io.ladle.internal.format.binary.Rows;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What DuckDB makes of the files. */
class ParquetWritingTest {
  private FormatFiles files;

  @BeforeEach
  void start(@TempDir Path folder) {
    files = new FormatFiles(new ParquetFormat(), folder);
  }

  /** DuckDB's name for the type, and then each value. */
  private String seen(String type, Object... values) throws Exception {
    Path file = files.write(Rows.column(type, values));
    String sql = "SELECT first(typeof(v)), string_agg(coalesce(v::text, 'NULL'), '|') FROM FILE";
    return Duck.query(file, sql).get(0);
  }

  private static long micros(String text) {
    Instant instant = Instant.parse(text);
    return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
  }

  @Test
  void numbersKeepTheirTypesAndValues() throws Exception {
    assertThat(seen("boolean", 1, null, 0)).isEqualTo("BOOLEAN|true|NULL|false");
    assertThat(seen("int8", -128, 127)).isEqualTo("TINYINT|-128|127");
    assertThat(seen("int16", -32768)).isEqualTo("SMALLINT|-32768");
    assertThat(seen("int32", Integer.MIN_VALUE)).isEqualTo("INTEGER|-2147483648");
    assertThat(seen("int64", Long.MIN_VALUE)).isEqualTo("BIGINT|-9223372036854775808");
    assertThat(seen("float32", (double) 0.1f)).isEqualTo("FLOAT|0.1");
    assertThat(seen("float64", Double.NaN, 1 / 0.0, -1 / 0.0, null))
        .isEqualTo("DOUBLE|nan|inf|-inf|NULL");
    assertThat(seen("decimal(9,3)", 48125, -1)).isEqualTo("DECIMAL(9,3)|48.125|-0.001");
    assertThat(seen("decimal(13,4)", 481250, -10)).isEqualTo("DECIMAL(13,4)|48.1250|-0.0010");
    assertThat(seen("decimal(38,2)", Rows.wide(new BigInteger("-" + "9".repeat(38)))))
        .isEqualTo("DECIMAL(38,2)|-" + "9".repeat(36) + ".99");
  }

  @Test
  void numbersOfNoFixedSizeKeepEveryDigitAsText() throws Exception {
    String tiny = "0." + "0".repeat(29) + "1";
    String huge = "1234567890".repeat(6);
    assertThat(seen("numeric", "7.25", tiny, huge, "NaN", "-Infinity", null))
        .isEqualTo("VARCHAR|7.25|" + tiny + "|" + huge + "|NaN|-Infinity|NULL");
  }

  @Test
  void timesKeepEveryDigitFarFromThePresent() throws Exception {
    assertThat(
            seen(
                "timestamp",
                micros("1600-02-03T04:05:06.654321Z"),
                micros("2300-01-01T00:00:00Z"),
                micros("9999-12-31T23:59:59.999999Z"),
                DataType.INFINITY,
                -DataType.INFINITY))
        .isEqualTo(
            "TIMESTAMP|1600-02-03 04:05:06.654321|2300-01-01 00:00:00"
                + "|9999-12-31 23:59:59.999999|infinity|-infinity");
    assertThat(seen("timestamp(9)", -1)).isEqualTo("VARCHAR|1969-12-31 23:59:59.999999999");
    assertThat(seen("date", -719163, DataType.INFINITY, -DataType.INFINITY))
        .isEqualTo("DATE|0001-12-31 (BC)|infinity|-infinity");
    assertThat(seen("time", 86_400_000_000L, 1)).isEqualTo("VARCHAR|24:00:00|00:00:00.000001");
    assertThat(seen("duration", -500_000, 3_020_399_000_000L))
        .isEqualTo("BIGINT|-500000|3020399000000");
  }

  @Test
  void onlyAnInstantIsAdjustedToUtc() throws Exception {
    assertThat(seen("instant", micros("2023-10-29T00:30:00Z"), micros("2023-10-29T01:30:00Z")))
        .isEqualTo("TIMESTAMP WITH TIME ZONE|2023-10-29 00:30:00+00|2023-10-29 01:30:00+00");
  }

  @Test
  void bytesKeepTheirTypesAndValues() throws Exception {
    assertThat(seen("string", "", null, "Zürich 🚲")).isEqualTo("VARCHAR||NULL|Zürich 🚲");
    assertThat(seen("binary", ByteBuffer.wrap(new byte[] {0, -1}))).isEqualTo("BLOB|\\x00\\xFF");
    assertThat(seen("json", "{\"城\": 1}")).isEqualTo("JSON|{\"城\": 1}");
    byte[] id = HexFormat.of().parseHex("f0112233445566778899aabbccddeeff");
    assertThat(seen("uuid", ByteBuffer.wrap(id)))
        .isEqualTo("VARCHAR|f0112233-4455-6677-8899-aabbccddeeff");
  }

  @Test
  void allLogicalTypesAndFieldIdsAreThereForTheAsking() throws Exception {
    Rows rows =
        Rows.of(
            Schema.of(
                new Column("a", DataType.parse("map<uuid,list<time>>")),
                new Column("b", DataType.timestamp(9))),
            new Object[] {null, -1});
    Path file =
        files.write(
            rows, Map.of("logicalTypes", "all", "fieldIds", List.of("1", "3", "4", "5", "2")));

    assertThat(Duck.query(file, "SELECT typeof(a), typeof(b) FROM FILE"))
        .containsExactly("MAP(UUID, TIME[])|TIMESTAMP_NS");
    assertThat(
            Duck.query(file, "SELECT name, field_id FROM parquet_schema(FILE) WHERE field_id > 0"))
        .containsExactly("a|1", "key|3", "value|4", "element|5", "b|2");
  }

  @Test
  void aFileWithNoRowsHasItsColumnsUnderTheirOwnNames() throws Exception {
    List<String> names = List.of("net-price", "net_price", "数量", "x.y", "a\"b c");
    Schema schema =
        new Schema(names.stream().map(name -> new Column(name, DataType.DATE)).toList(), List.of());
    Path file = files.write(Rows.of(schema));
    assertThat(Duck.query(file, "SELECT column_name FROM (DESCRIBE FROM FILE)")).isEqualTo(names);
    assertThat(Duck.query(file, "SELECT count(*) FROM FILE")).containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource({"snappy,SNAPPY", "zstd,ZSTD", "gzip,GZIP", "none,UNCOMPRESSED"})
  void manyPagesAndRowGroupsHoldEveryValue(String compression, String codec) throws Exception {
    Schema schema =
        Schema.of(
            new Column("n", DataType.INT64, false, null),
            new Column("few", DataType.STRING),
            new Column("drifting", DataType.INT32),
            new Column("flag", DataType.BOOLEAN),
            new Column("late", DataType.STRING));
    Object[][] rows = new Object[150_000][];
    Arrays.setAll(
        rows,
        n ->
            new Object[] {
              n,
              n % 7 == 0 ? null : "kind " + n % 1100,
              n / 4,
              n % 5 == 0 ? null : n % 3 / 2,
              n < 30_000 ? null : n < 60_000 ? "same" : "a long and lonely value " + n
            });
    Path file =
        files.write(
            Rows.of(schema, rows), Map.of("compression", compression, "rowGroupSize", "3MB"));
    String expected =
        """
        SELECT n, if(n % 7 = 0, NULL, 'kind ' || n % 1100), n // 4, if(n % 5 = 0, NULL, n % 3 = 2),
          CASE WHEN n >= 60000 THEN 'a long and lonely value ' || n WHEN n >= 30000 THEN 'same' END
        FROM range(150000) t(n)""";
    assertThat(Duck.query(file, expected + " EXCEPT ALL FROM FILE LIMIT 3")).isEmpty();
    assertThat(Duck.query(file, "SELECT count(*) FROM FILE")).containsExactly("150000");
    assertThat(
            Duck.query(
                file, "SELECT min(compression), max(row_group_id) > 0 FROM parquet_metadata(FILE)"))
        .containsExactly(codec + "|true");
  }

  @Test
  void aDictionaryIsKeptOnlyWhereItPays() throws Exception {
    String sql = "SELECT dictionary_page_offset IS NOT NULL FROM parquet_metadata(FILE)";
    Object[] few = IntStream.range(0, 30_000).mapToObj(n -> n % 50).toArray();
    Object[] distinct = IntStream.range(0, 30_000).boxed().toArray();
    assertThat(Duck.query(files.write(Rows.column("int64", few)), sql)).containsExactly("true");
    assertThat(Duck.query(files.write(Rows.column("int64", distinct)), sql))
        .containsExactly("false");
  }

  private String bounds(String type, Object... values) throws Exception {
    String sql =
        "SELECT stats_min_value, stats_max_value, stats_null_count FROM parquet_metadata(FILE)";
    return Duck.query(files.write(Rows.column(type, values)), sql).get(0);
  }

  @Test
  void statisticsFollowEachTypesOrder() throws Exception {
    assertThat(bounds("int32", 4, null, -9)).isEqualTo("-9|4|1");
    assertThat(bounds("string", "z", "é", "ab", "a")).isEqualTo("a|é|0");
    assertThat(bounds("float64", 2.5, -1.5)).isEqualTo("-1.5|2.5|0");
    assertThat(
            bounds("decimal(20,0)", Rows.wide(BigInteger.TEN), Rows.wide(BigInteger.valueOf(-3))))
        .isEqualTo("-3|10|0");
  }

  @Test
  void boundsThatWouldMisleadOrSwellTheFooterAreLeftOut() throws Exception {
    assertThat(bounds("float64", 2.5, Double.NaN)).isEqualTo("null|null|0");
    assertThat(bounds("string", "a", "b".repeat(5000))).isEqualTo("null|null|0");
    assertThat(bounds("int64", null, null)).isEqualTo("null|null|2");
  }

  /** As parquet-java reads it from the footer, where -1 means that it is absent. */
  private long nanCount(String type, Object... values) throws Exception {
    Path file = files.write(Rows.column(type, values));
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      Statistics<?> statistics = reader.getRowGroups().get(0).getColumns().get(0).getStatistics();
      return statistics.isNanCountSet() ? statistics.getNanCount() : -1;
    }
  }

  @Test
  void floatsStateTheirCountOfNansEvenIfItIsZero() throws Exception {
    assertThat(nanCount("float64", 2.5, Double.NaN, null, Double.NaN)).isEqualTo(2);
    assertThat(nanCount("float32", 2.5)).isZero();
  }

  @Test
  void aDatePastThirtyTwoBitsIsRefusedByColumn() {
    assertThatThrownBy(() -> files.write(Rows.column("date", 1L << 31)))
        .isInstanceOf(LadleException.class)
        .hasMessageContainingAll("column \"v\"", "32 bits");
  }
}
