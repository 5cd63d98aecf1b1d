package io.ladle.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.ladle.api.LadleException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.apache.hadoop.io.DataInputBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

final class RowTest {

  private static Row row(String type) {
    return new Row(Schema.of(new Column("v", DataType.parse(type))));
  }

  private static byte[] bytes(Row row) throws IOException {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    row.write(out);
    return out.toByteArray();
  }

  private static Row read(byte[] bytes, Row into) throws IOException {
    DataInputBuffer in = new DataInputBuffer();
    in.reset(bytes, bytes.length);
    into.readFields(in);
    assertThat(in.available()).isZero();
    return into;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          boolean        | true
          int8           | -128
          int64          | -9223372036854775808
          float32        | 0.1
          float64        | NaN
          decimal(18,4)  | -0.0010
          decimal(38,2)  | 123456789012345678901234567890123456.70
          numeric        | -Infinity
          string         | ''
          string(2)      | 城🚲
          binary         | \\x00ff
          bits           | 0010
          date           | 0044-03-15 (BC)
          date           | infinity
          time(6)        | 24:00:00
          duration(6)    | -838:59:58.5
          timestamp(9)   | 1969-12-31 23:59:59.999999999
          instant(6)     | 2023-10-29 00:30:00+00:00
          uuid           | 123e4567-e89b-12d3-a456-426614174000
          json           | {"a": [1]}
          list<int32>    | [1,null]
          map<string,decimal(5,2)>     | {"a":1.50}
          struct<n:int8,l:list<string>> | {"n":1,"l":["x"]}
          """)
  void aValueSurvivesBeingReadIntoARowThatHeldOtherColumns(String type, String text)
      throws IOException {
    Row written = row(type).setString(0, text);

    Row read = read(bytes(written), row("string").setString(0, "x".repeat(99)));

    assertThat(read.getString("v")).isEqualTo(text);
    assertThat(read).isEqualTo(written).hasSameHashCodeAs(written).isNotEqualTo(row(type));
    assertThat(read(bytes(row(type)), read).isNull(0)).isTrue();
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"LIST", "MAP", "STRUCT"})
  void everyKindHasAStoredForm(DataType.Kind kind) throws IOException {
    Schema schema =
        Schema.of(new Column("v", new DataType(kind, kind == DataType.Kind.DECIMAL ? 5 : 0, 0)));

    assertThat(read(bytes(new Row(schema)), new Row()).schema()).isEqualTo(schema);
  }

  @Test
  void rowsInTheFirstStoredVersionStayReadableAndALaterOneIsRefused() throws IOException {
    String stored = "01" + "0a" + "016e040000" + "0173090000" + "0007" + "026869";

    assertThat(read(HexFormat.of().parseHex(stored), new Row())).hasToString("7\thi");
    assertThatThrownBy(() -> read(new byte[] {2}, new Row())).hasMessageContaining("version 2");
  }

  @Test
  void typedValuesComeBackExactly() {
    LocalDateTime early = LocalDateTime.of(1582, 10, 10, 1, 2, 3, 654_321_000);
    Instant instant = Instant.parse("1969-12-31T23:59:59.000000001Z");
    BigDecimal wide = new BigDecimal("-12345678901234567890.12");

    assertThat(row("timestamp").setTimestamp(0, early).getTimestamp(0)).isEqualTo(early);
    assertThat(row("instant(9)").setInstant(0, instant).getInstant(0)).isEqualTo(instant);
    assertThat(row("time").setTime(0, LocalTime.NOON).getTime(0)).isEqualTo(LocalTime.NOON);
    assertThat(row("decimal(22,2)").setDecimal(0, wide).getDecimal(0)).isEqualTo(wide);
    assertThat(row("decimal(5,0)").setLong(0, 42).getInt(0)).isEqualTo(42);
    assertThat(row("int8").setBoolean(0, true).getBoolean(0)).isTrue();
    assertThat(row("float32").setDouble(0, 0.1f).getDouble(0)).isEqualTo(0.1f);
    assertThat(row("binary").setBytes(0, new byte[] {0, -1}).getBytes(0)).containsExactly(0, -1);
    for (LocalDate date : new LocalDate[] {LocalDate.of(-43, 3, 15), LocalDate.of(12_345, 1, 1)}) {
      assertThat(row("date").setDate(0, date).getDate(0)).isEqualTo(date);
      assertThat(row("timestamp").setDate(0, date).getDate(0)).isEqualTo(date);
    }
  }

  @Test
  void aValueThatWouldChangeIsRefusedByItsColumnsName() {
    Stream.<Runnable>of(
            () -> row("int32").setLong(0, 1L << 31),
            () -> row("decimal(5,2)").setDouble(0, 1.005),
            () -> row("string(2)").setString(0, "abc"),
            () -> row("string").setString(0, "\ud83d"),
            () -> row("string").setBytes(0, new byte[] {-1}),
            () -> row("date").setTimestamp(0, LocalDateTime.of(2020, 1, 1, 9, 0)),
            () -> row("int64").setLong(0, 1L << 31).getInt(0),
            () -> row("decimal(5,2)").setString(0, "1.50").getLong(0),
            () -> row("float64").setDouble(0, Double.NaN).getDecimal(0),
            () -> row("date").setString(0, "infinity").getDate(0),
            () -> row("time").setString(0, "24:00").getTime(0),
            () -> row("int32").getInt(0))
        .forEach(
            call ->
                assertThatThrownBy(call::run)
                    .isInstanceOf(LadleException.class)
                    .hasMessageStartingWith("column \"v\": "));
  }

  @Test
  void letterCaseCountsOnlyWhereItTellsTwoColumnsApart() {
    Row row =
        new Row(
                Schema.of(
                    new Column("Id", DataType.INT32),
                    new Column("id", DataType.INT32),
                    new Column("NAME", DataType.STRING)))
            .setLong("Id", 1)
            .setLong("id", 2)
            .setString("name", null);

    assertThat(row).hasToString("1\t2\t\\N");
    assertThatThrownBy(() -> row.getInt("ID"))
        .hasMessageContaining("\"ID\" could be \"Id\" or \"id\"");
    assertThatThrownBy(() -> row.getString("nmae")).hasMessageContaining("NAME");
  }

  @Test
  void aCopyKeepsItsValuesWhenTheRowIsReused() {
    Row row = row("string").setString(0, "first");
    Row copy = row.copy();

    row.setString(0, "next");

    assertThat(copy.getString(0)).isEqualTo("first");
  }
}
