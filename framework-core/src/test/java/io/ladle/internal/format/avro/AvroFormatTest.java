package io.ladle.internal.format.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.internal.format.binary.BinaryFormatChecks;
import io.ladle.internal.format.binary.Rows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema.Field;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;

/** The shared contract, and files that the Avro library's generic classes read or wrote. */
class AvroFormatTest extends BinaryFormatChecks {
  @Override
  protected Format format() {
    return new AvroFormat();
  }

  private static DataFileReader<GenericRecord> open(Path file) throws IOException {
    GenericData model = new GenericData();
    model.addLogicalTypeConversion(new Conversions.DecimalConversion());
    model.addLogicalTypeConversion(new Conversions.UUIDConversion());
    model.addLogicalTypeConversion(new TimeConversions.DateConversion());
    model.addLogicalTypeConversion(new TimeConversions.TimeMicrosConversion());
    model.addLogicalTypeConversion(new TimeConversions.TimestampMicrosConversion());
    model.addLogicalTypeConversion(new TimeConversions.LocalTimestampMicrosConversion());
    model.addLogicalTypeConversion(new TimeConversions.LocalTimestampNanosConversion());
    return new DataFileReader<>(file.toFile(), new GenericDatumReader<>(null, null, model));
  }

  private String seen(String type, Object value) throws IOException {
    try (DataFileReader<GenericRecord> reader = open(files.write(Rows.column(type, value)))) {
      Object read = reader.next().get("v");
      return read.getClass().getSimpleName() + " " + read;
    }
  }

  /** A file of values that are given in Avro's own JSON. */
  private Path written(String type, String... values) throws IOException {
    org.apache.avro.Schema schema = new org.apache.avro.Schema.Parser().parse(type);
    Path file = files.folder().resolve("other.avro");
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setCodec(CodecFactory.deflateCodec(1)).create(schema, file.toFile());
      for (String value : values) {
        writer.append(
            new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, value)));
      }
    }
    return file;
  }

  @Test
  void theLibrarySeesLogicalTypes() throws IOException {
    assertThat(seen("decimal(13,4)", -10)).isEqualTo("BigDecimal -0.0010");
    assertThat(seen("decimal(5,0)", 128)).isEqualTo("BigDecimal 128");
    assertThat(seen("decimal(38,0)", Rows.wide(BigInteger.TEN.pow(37).negate())))
        .isEqualTo("BigDecimal -1" + "0".repeat(37));
    assertThat(seen("numeric", "1" + "0".repeat(59))).isEqualTo("Utf8 1" + "0".repeat(59));
    assertThat(seen("date", -1)).isEqualTo("LocalDate 1969-12-31");
    assertThat(seen("time", 654_321)).isEqualTo("Utf8 00:00:00.654321");
    assertThat(seen("timestamp", -345_679)).isEqualTo("LocalDateTime 1969-12-31T23:59:59.654321");
    assertThat(seen("timestamp(9)", 1)).isEqualTo("Utf8 1970-01-01 00:00:00.000000001");
    assertThat(seen("instant", 1)).isEqualTo("Instant 1970-01-01T00:00:00.000001Z");
    assertThat(seen("int8", -7)).isEqualTo("Integer -7");
    assertThat(seen("uuid", Rows.wide(BigInteger.TEN)))
        .isEqualTo("UUID 00000000-0000-0000-0000-00000000000a");
  }

  @Test
  void namesBecomeLegalAndDistinctAndRememberTheirColumns() throws IOException {
    List<Column> columns =
        Stream.of("net-price", "net_price", "数量", "P#1", "p$1", "class", "2nd")
            .map(name -> new Column(name, DataType.INT32))
            .toList();
    try (DataFileReader<GenericRecord> reader =
        open(files.write(Rows.of(new Schema(columns, List.of()))))) {
      List<Field> fields = reader.getSchema().getFields();
      assertThat(fields)
          .extracting(Field::name)
          .containsExactly("net_price_2", "net_price", "__", "P_1", "p_1_2", "class", "_2nd");
      assertThat(fields)
          .extracting(field -> field.getProp("columnName"))
          .containsExactly("net-price", null, "数量", "P#1", "p$1", null, "2nd");
      assertThat(reader.hasNext()).isFalse();
    }
  }

  @Test
  void otherWritersTypesAreReadExactly() throws IOException {
    String type =
        """
        {"type": "record", "name": "r", "fields": [
          {"name": "a", "type": [{"type": "long", "logicalType": "timestamp-millis"}, "null"]},
          {"name": "b", "type": {"type": "int", "logicalType": "time-millis"}},
          {"name": "c", "type": {"type": "enum", "name": "e", "symbols": ["ON", "OFF"]}},
          {"name": "d", "type": {"type": "fixed", "name": "f", "size": 2,
            "logicalType": "decimal", "precision": 4, "scale": 2}},
          {"name": "e", "type": {"type": "long", "logicalType": "unheard-of"}},
          {"name": "f", "type": "null"}]}""";
    String row =
        """
        {"a": {"long": -1}, "b": 1500, "c": "OFF", "d": "ÿþ", "e": 7, "f": null}""";
    Rows rows = files.read(written(type, row));
    assertThat(rows.types()).isEqualTo("instant(3) time(3) string decimal(4,2) int64 string");
    assertThat(rows.text())
        .containsExactly("1969-12-31 23:59:59.999+00:00|00:00:01.5|OFF|-0.02|7|null");
  }

  @Test
  void nestedValuesAndUnionsBecomeJson() throws IOException {
    String type =
        """
        {"type": "record", "name": "node", "fields": [
          {"name": "any", "type": ["int", "null", "string"]},
          {"name": "tags", "type": {"type": "map",
            "values": {"type": "array", "items": {"type": "int", "logicalType": "date"}}}},
          {"name": "next", "type": ["null", "node"]}]}""";
    String leaf = "{\"any\": null, \"tags\": {}, \"next\": null}";
    String parent =
        "{\"any\": {\"string\": \"7\"}, \"tags\": {\"k\": [0, 1]}, \"next\": {\"node\": %s}}";
    assertThat(files.read(written(type, leaf, parent.formatted(leaf))).text())
        .containsExactly(
            "null|{}|null",
            "\"7\"|{\"k\":[\"1970-01-01\",\"1970-01-02\"]}|{\"any\":null,\"tags\":{},\"next\":null}");
  }

  @Test
  void aFileOfBareValuesHasOneColumn() throws IOException {
    org.apache.avro.Schema schema =
        LogicalTypes.bigDecimal()
            .addToSchema(org.apache.avro.Schema.create(org.apache.avro.Schema.Type.BYTES));
    Path file = files.folder().resolve("bare.avro");
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.create(schema, file.toFile());
      writer.append(
          new Conversions.BigDecimalConversion().toBytes(new BigDecimal("1e-30"), schema, null));
    }
    Rows rows = files.read(file);
    assertThat(rows.schema())
        .isEqualTo(Schema.of(new Column("value", DataType.NUMERIC, false, null)));
    assertThat(rows.text()).containsExactly("0." + "0".repeat(29) + "1");
  }

  /** A file of one int column, whose blocks are given in hexadecimal up to their sync markers. */
  private Path withBlocks(String codec, String... blocks) throws IOException {
    Schema schema = Schema.of(new Column("v", DataType.INT32, false, null));
    Path file = files.write(Rows.of(schema), Map.of("compression", codec));
    byte[] header = Files.readAllBytes(file);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(header);
    for (String block : blocks) {
      out.write(HexFormat.of().parseHex(block));
      out.write(header, header.length - 16, 16);
    }
    return Files.write(file, out.toByteArray());
  }

  @Test
  void blocksOfNoRecordsArePassedOverWhereverTheFileIsCut() throws IOException {
    Path file = withBlocks("none", "0000", "02020e", "0000", "0000", "04041012", "0000");

    assertThat(files.read(file).text()).containsExactly("7", "8", "9");
    assertThat(files.read(file, LongStream.range(0, Files.size(file)).toArray()).text())
        .containsExactly("7", "8", "9");
    assertThat(files.read(withBlocks("deflate", "00040300")).text()).isEmpty();
  }

  @Test
  void aFileThatEndsInsideABlockOfNoRecordsIsDamaged() throws IOException {
    Path file = withBlocks("none", "02020e", "0000", "0000");
    byte[] whole = Files.readAllBytes(file);
    for (int lost = 1; lost < 18; lost++) {
      Files.write(file, Arrays.copyOf(whole, whole.length - lost));
      assertThatThrownBy(() -> files.read(file), "%d bytes lost", lost)
          .isInstanceOf(LadleException.class)
          .hasMessageContaining("is damaged");
    }
  }

  @Test
  void aBlockPastTheLibrarysLimitNamesThePropertyThatRaisesIt() throws IOException {
    // Snappy's data starts with the length that it unpacks to, here 256 MB.
    Path file = withBlocks("snappy", "0212" + "8080808001" + "00000000");

    assertThatThrownBy(() -> files.read(file))
        .isInstanceOf(LadleException.class)
        .hasMessageContaining("org.apache.avro.limits.decompress.maxLength");
  }
}
