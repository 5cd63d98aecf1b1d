package io.ladle.internal.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.connector.BadRow;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.InputFile;
import io.ladle.internal.format.binary.Duck;
import io.ladle.internal.format.binary.FormatFiles;
import io.ladle.internal.format.binary.Rows;
import io.ladle.internal.format.binary.StoredSchema;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Files that DuckDB and parquet-java wrote. */
class ParquetReadingTest {
  private FormatFiles files;
  private Path file;

  @BeforeEach
  void start(@TempDir Path folder) {
    files = new FormatFiles(new ParquetFormat(), folder);
    file = folder.resolve("other.parquet");
  }

  private Rows fromDuckDb(String query) throws Exception {
    Duck.query(file, "COPY (" + query + ") TO FILE");
    return files.read(file);
  }

  private void fromParquetJava(
      String fields,
      UnaryOperator<ExampleParquetWriter.Builder> settings,
      int count,
      BiConsumer<Integer, Group> filler)
      throws IOException {
    MessageType type = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    try (ParquetWriter<Group> writer =
        settings
            .apply(ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(type))
            .build()) {
      for (int n = 0; n < count; n++) {
        Group row = new SimpleGroup(type);
        filler.accept(n, row);
        writer.write(row);
      }
    }
  }

  @Test
  void typesThatLadleLacksBecomeOnesThatHoldThemExactly() throws Exception {
    Rows rows =
        fromDuckDb(
            """
            SELECT 255::utinyint, 65535::usmallint, 4294967295::uinteger,
              18446744073709551615::ubigint, '1969-12-31 23:59:59.999'::timestamp_ms,
              'b'::enum('a', 'b'), INTERVAL '14 months 3 days 250 milliseconds'""");
    assertThat(rows.types())
        .isEqualTo("int16 int32 int64 decimal(20,0) timestamp(3) string string");
    assertThat(rows.text())
        .containsExactly(
            "255|65535|4294967295|18446744073709551615|1969-12-31 23:59:59.999|b|P14M3DT0.250S");
  }

  @ParameterizedTest
  @CsvSource({"V1,snappy", "V1,lz4_raw", "V1,brotli", "V2,zstd", "V2,gzip", "V2,uncompressed"})
  void everyEncodingAndCodecOfDuckDbGivesItsValues(String version, String codec) throws Exception {
    String query =
        """
        SELECT n, (n * n % 77)::int, if(n % 3 = 0, NULL, n + 0.5)::double, (n + 0.25)::float,
          if(n % 11 = 0, NULL, 'text ' || n), 'kind ' || n % 5, if(n > 9, n % 2 = 0, NULL),
          (n - 2000)::decimal(30, 3), (-n)::decimal(7, 2), DATE '1969-01-01' + n::int, md5(n::text)::uuid
        FROM range(5000) t(n)""";
    Duck.query(
        file,
        "COPY (%s) TO FILE (PARQUET_VERSION %s, COMPRESSION %s, ROW_GROUP_SIZE 2048)"
            .formatted(query, version, codec));
    assertThat(files.read(file, 9000, 30_000).text())
        .isEqualTo(Duck.query(file, "SELECT COLUMNS(*)::text FROM FILE"));
  }

  @ParameterizedTest
  @EnumSource(WriterVersion.class)
  void bothPageVersionsOfParquetJavaGiveTheirValues(WriterVersion version) throws Exception {
    fromParquetJava(
        """
        required int64 n; optional binary s (UTF8); optional boolean b;
        required fixed_len_byte_array(4) f (DECIMAL(9,1)); repeated int32 r;""",
        writer -> writer.withWriterVersion(version).withPageSize(700).withDictionaryPageSize(900),
        3000,
        (n, row) -> {
          row.append("n", (long) n * n);
          row.append("f", Binary.fromConstantByteArray(ByteBuffer.allocate(4).putInt(-n).array()));
          if (n > 500 && n % 4 > 0) {
            row.append("s", "prefix " + n / 2).append("b", n % 3 == 0);
          }
          IntStream.range(0, n % 4).forEach(i -> row.append("r", i));
        });
    assertThat(files.read(file).text())
        .isEqualTo(
            Duck.query(file, "SELECT n, s, b, f::text, replace(r::text, ' ', '') FROM FILE"));
  }

  @Test
  void nestedValuesKeepTheirTypesAndNullAndEmptyApart() throws Exception {
    Rows rows =
        fromDuckDb(
            """
            FROM (VALUES
              ([NULL, 4], {'a': [[1.50], [], NULL], 'b': {'d': DATE '2024-02-29'}}, MAP {1: ['🚲"']}),
              ([], {'a': NULL, 'b': {'d': NULL}}, MAP {}),
              (NULL, NULL, MAP {2: NULL, 3: []}))""");
    assertThat(rows.types())
        .isEqualTo(
            "list<int32> struct<a:list<list<decimal(3,2)>>,b:struct<d:date>> map<int32,list<string>>");
    assertThat(rows.text())
        .containsExactly(
            "[null,4]|{\"a\":[[1.50],[],null],\"b\":{\"d\":\"2024-02-29\"}}|{\"1\":[\"🚲\\\"\"]}",
            "[]|{\"a\":null,\"b\":{\"d\":null}}|{}",
            "null|null|{\"2\":null,\"3\":[]}");
  }

  @Test
  void listsInTheOlderLayoutsHaveTheSameShape() throws Exception {
    fromParquetJava(
        """
        required group a (LIST) { repeated int32 element; }
        required group b (LIST) { repeated group array { required double x; } }""",
        writer -> writer,
        1,
        (n, row) -> {
          row.addGroup("a").append("element", 1).append("element", 2);
          row.addGroup("b").addGroup("array").append("x", Double.NaN);
        });
    assertThat(files.read(file).text()).containsExactly("[1,2]|[{\"x\":\"NaN\"}]");
  }

  @Test
  void anInt96IsNeverRounded() throws Exception {
    NanoTime[] times = {
      new NanoTime(5_373_484, 1000), new NanoTime(2_440_587, 86_399_999_999_999L)
    };
    fromParquetJava("required int96 t;", w -> w, 2, (n, row) -> row.append("t", times[n]));
    InputFile input = new FormatFiles.Local(file);
    FormatFiles.Task task = new FormatFiles.Task();
    assertThat(files.read(input, Map.of(), 99, task).text())
        .containsExactly("9999-12-31 00:00:00.000001");
    assertThat(files.read(input, Map.of("int96", "instant(9)"), 99, task).text())
        .containsExactly("1969-12-31 23:59:59.999999999+00:00");
    assertThat(task.rejected()).extracting(BadRow::position).containsExactly(2L, 1L);
    assertThat(task.rejected()).allMatch(row -> row.reason().contains("\"int96\""));
  }

  @Test
  void decimalsOfAnyLengthAndHalfFloatsAreExact() throws Exception {
    BigInteger huge = BigInteger.TEN.pow(50).negate();
    fromParquetJava(
        """
        required binary a (DECIMAL(60,2)); required binary b (DECIMAL(25,2));
        required int32 t (TIME_MILLIS); required fixed_len_byte_array(2) h (FLOAT16);""",
        writer -> writer,
        1,
        (n, row) ->
            row.append("a", Binary.fromConstantByteArray(huge.toByteArray()))
                .append("b", Binary.fromConstantByteArray(new byte[] {-1}))
                .append("t", 1500)
                .append("h", Binary.fromConstantByteArray(new byte[] {0, (byte) 0xC1})));
    assertThat(files.read(file).text())
        .containsExactly("-1" + "0".repeat(48) + ".00|-0.01|00:00:01.5|-2.5");
  }

  @Test
  void aNumberPastItsDeclaredPrecisionIsRejected() throws Exception {
    fromParquetJava(
        "required int32 d (DECIMAL(2,1));", w -> w, 2, (n, row) -> row.append("d", 100 - n));
    FormatFiles.Task task = new FormatFiles.Task();
    assertThat(files.read(new FormatFiles.Local(file), Map.of(), 99, task).text())
        .containsExactly("9.9");
    assertThat(task.rejected()).singleElement().asString().contains("100", "decimal(2,1)");
  }

  @Test
  void aStoredSchemaCountsOnlyForColumnsThatStillFitIt() throws Exception {
    Schema before =
        new Schema(
            List.of(new Column("a", DataType.NUMERIC), new Column("b", DataType.duration(6))),
            List.of("b"));
    Map<String, String> metadata = Map.of(StoredSchema.KEY, StoredSchema.write(before));
    fromParquetJava(
        "optional binary a (UTF8); optional double b;",
        writer -> writer.withExtraMetaData(metadata),
        0,
        (n, row) -> {});
    assertThat(files.read(file).schema())
        .isEqualTo(Schema.of(before.column(0), new Column("b", DataType.FLOAT64)));
  }

  @Test
  void aStoredSchemaOfALaterVersionIsRefused() throws Exception {
    Map<String, String> metadata = Map.of(StoredSchema.KEY, "{\"version\": 2}");
    fromParquetJava("optional double b;", w -> w.withExtraMetaData(metadata), 0, (n, row) -> {});
    assertThatThrownBy(() -> files.read(file)).hasMessageContainingAll("version 2", "newer Ladle");
  }

  /** The numbers are the examples in Spark's RebaseDateTime: midnight in Los Angeles. */
  @ParameterizedTest
  @CsvSource({
    "2.4.8, '', true, true",
    "3.0.3, '', false, true",
    "3.5.1, '', false, false",
    "3.5.1, legacyDateTime, true, false",
    "3.5.1, legacyINT96, false, true"
  })
  void sparksOldCalendarGivesTheDatesThatSparkShows(
      String version, String flag, boolean legacy, boolean legacyInt96) throws Exception {
    String stored = "1582-01-11 08:00:00.123456";
    String rebased = "1582-01-01 07:52:58.123456";
    long micros = -12_243_196_799_876_544L;
    fromParquetJava(
        "required int32 d (DATE); required int64 i (TIMESTAMP(MICROS,true)); required int96 t; required int64 n (TIMESTAMP(MICROS,false)); repeated int32 l (DATE);",
        writer ->
            writer.withExtraMetaData(
                Map.of(
                    "org.apache.spark.version",
                    version,
                    "org.apache.spark." + flag,
                    "",
                    "org.apache.spark.timeZone",
                    "America/Los_Angeles")),
        1,
        (n, row) ->
            row.append("d", -141_704)
                .append("i", micros)
                .append("t", new NanoTime(2_440_588 - 141_704, 28_800_123_456_000L))
                .append("n", micros)
                .append("l", -141_704)
                .append("l", -141_427));
    assertThat(files.read(file).text())
        .containsExactly(
            "%1$s|%2$s+00:00|%3$s|%4$s|[\"%1$s\",\"1582-10-15\"]"
                .formatted(
                    legacy ? "1582-01-01" : "1582-01-11",
                    legacy ? rebased : stored,
                    legacyInt96 ? rebased : stored,
                    stored));
  }
}
