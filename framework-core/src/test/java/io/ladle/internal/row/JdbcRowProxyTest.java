package io.ladle.internal.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A record must see from Ladle what it would see from a driver, for which H2's stands. */
final class JdbcRowProxyTest {

  interface Bind {
    void to(PreparedStatement statement) throws SQLException;
  }

  interface Get {
    Object from(ResultSet result) throws SQLException;
  }

  record Case(String sql, String type, Bind bind, Get get) {
    Case(String both, Bind bind, Get get) {
      this(both, both, bind, get);
    }

    @Override
    public String toString() {
      return sql;
    }
  }

  private static Calendar kathmandu() {
    return Calendar.getInstance(TimeZone.getTimeZone("Asia/Kathmandu"));
  }

  static Stream<Case> cases() {
    Timestamp late = Timestamp.valueOf("2021-12-31 23:59:59.654321");
    String zoned = "timestamp(6) with time zone";
    return Stream.of(
        new Case("int", "int32", s -> s.setInt(1, -5), r -> r.getObject(1)),
        new Case("int", "int32", s -> s.setString(1, "12"), r -> r.getShort("v")),
        new Case("int", "int32", s -> s.setDouble(1, 2.5), r -> r.getString(1)),
        new Case(
            "int", "int32", s -> s.setNull(1, Types.INTEGER), r -> r.getInt(1) + "" + r.wasNull()),
        new Case("bigint", "int64", s -> s.setLong(1, Long.MIN_VALUE), r -> r.getBigDecimal(1)),
        new Case("tinyint", "int8", s -> s.setByte(1, (byte) 4), r -> r.getBoolean(1)),
        new Case("boolean", s -> s.setBoolean(1, true), r -> r.getInt(1)),
        new Case("decimal(10,2)", s -> s.setDouble(1, 10 / 3.0), r -> r.getBigDecimal(1)),
        new Case("decimal(10,2)", s -> s.setFloat(1, 7.25f), r -> r.getInt(1)),
        new Case(
            "decimal(30,2)", s -> s.setObject(1, new BigDecimal("-1.005")), r -> r.getObject(1)),
        new Case("real", "float32", s -> s.setDouble(1, 1 / 3.0), r -> r.getFloat(1)),
        new Case("double", "float64", s -> s.setDouble(1, Double.NaN), r -> r.getDouble(1)),
        new Case("varchar", "string", s -> s.setString(1, "Zürich 🚲"), r -> r.getString("V")),
        new Case("varchar", "string", s -> s.setString(1, null), r -> r.getString(1) + r.wasNull()),
        new Case("varchar", "string", s -> s.setInt(1, 7), r -> r.getLong(1)),
        new Case(
            "clob",
            "string",
            s -> s.setCharacterStream(1, new StringReader("abc"), 2),
            r -> r.getClob(1).getSubString(1, 2)),
        new Case(
            "blob",
            "binary",
            s -> s.setBinaryStream(1, new ByteArrayInputStream(new byte[] {1, 2})),
            r -> r.getBytes(1)),
        new Case("date", s -> s.setDate(1, Date.valueOf("2024-02-29")), r -> r.getTimestamp(1)),
        new Case("date", s -> s.setTimestamp(1, late), r -> r.getDate(1)),
        new Case(
            "date",
            s -> s.setObject(1, LocalDate.of(1582, 10, 10)),
            r -> r.getObject(1, LocalDate.class)),
        new Case("time(0)", s -> s.setTime(1, Time.valueOf("10:20:30")), r -> r.getTime(1)),
        new Case(
            "time(3)",
            s -> s.setObject(1, LocalTime.of(1, 2, 3, 456_700_000)),
            r -> r.getObject(1, LocalTime.class)),
        new Case("timestamp(0)", s -> s.setTimestamp(1, late), r -> r.getTimestamp(1)),
        new Case("timestamp(6)", s -> s.setTimestamp(1, late), r -> r.getDate(1)),
        new Case("timestamp(6)", s -> s.setTimestamp(1, late), r -> r.getString(1)),
        new Case("timestamp(6)", s -> s.setTimestamp(1, late), r -> r.getTimestamp(1, kathmandu())),
        new Case(
            "timestamp(6)",
            s -> s.setTimestamp(1, late, kathmandu()),
            r -> r.getObject(1, LocalDateTime.class)),
        new Case(zoned, "instant", s -> s.setTimestamp(1, late), r -> r.getTimestamp(1)),
        new Case("uuid", s -> s.setObject(1, new UUID(1, -2)), r -> r.getObject(1)),
        new Case(
            "int",
            "int32",
            s -> s.setInt(1, 1),
            r ->
                r.getMetaData().getColumnLabel(r.findColumn("v"))
                    + r.getMetaData().getColumnType(1)));
  }

  private static ResultSet ladle(String type, Bind bind) throws SQLException {
    DBWritable record =
        new DBWritable() {
          @Override
          public void write(PreparedStatement statement) throws SQLException {
            bind.to(statement);
          }

          @Override
          public void readFields(ResultSet result) {}
        };
    return RowResultSet.of(
        new RowStatement(Schema.of(new Column("V", DataType.parse(type)))).rowOf(record));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aValueIsStoredAndReadAsThroughADriver(Case given) throws SQLException {
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:")) {
      h2.createStatement().execute("CREATE TABLE t(v " + given.sql() + ")");
      PreparedStatement insert = h2.prepareStatement("INSERT INTO t VALUES (?)");
      given.bind().to(insert);
      insert.execute();
      ResultSet stored = h2.createStatement().executeQuery("SELECT v FROM t");
      stored.next();

      assertThat(given.get().from(ladle(given.type(), given.bind())))
          .isEqualTo(given.get().from(stored));
    }
  }

  @Test
  void faultsAreSqlExceptionsThatSayWhere() {
    assertThatThrownBy(() -> ladle("int32", s -> {}))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("no value for parameter 1, the column \"V\"");
    assertThatThrownBy(() -> ladle("int32", s -> s.setInt(2, 0)))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("no column 2");
    assertThatThrownBy(() -> ladle("int16", s -> s.setInt(1, 40_000)))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("column \"V\"");
    assertThatThrownBy(() -> ladle("float32", s -> s.setDouble(1, 1e300)))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("column \"V\"");
    assertThatThrownBy(() -> ladle("numeric", s -> s.setLong(1, 1L << 31)).getInt(1))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("\"2147483648\" is not an int");
    assertThatThrownBy(() -> ladle("int32", s -> s.setInt(1, 0)).next())
        .hasMessageContaining("ResultSet.next is not supported");
  }
}
