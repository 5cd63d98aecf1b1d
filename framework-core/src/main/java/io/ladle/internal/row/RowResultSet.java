package io.ladle.internal.row;

import com.google.common.base.Defaults;
import com.google.common.primitives.Primitives;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType.Kind;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.UUID;
import javax.sql.rowset.RowSetMetaDataImpl;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/** A row as the current one of a {@link ResultSet}, whose getters convert as drivers' do. */
public final class RowResultSet extends JdbcRowProxy {

  private record Standard(JDBCType sql, Class<?> java) {}

  private boolean wasNull;
  private @Nullable ResultSetMetaData described;

  private RowResultSet(Cells row) {
    super(row);
  }

  /** A result set that shows whatever values the row has at the time. */
  public static ResultSet of(Cells row) {
    return new RowResultSet(row).as(ResultSet.class);
  }

  @Override
  @Nullable Object answer(Method method, Object[] arguments) throws SQLException {
    String name = method.getName();
    if (arguments.length > 0 && name.startsWith("get")) {
      return get(method, arguments);
    }
    return switch (name) {
      case "wasNull" -> wasNull;
      case "findColumn" -> row.indexOf((String) arguments[0]) + 1;
      case "getMetaData" -> describe();
      case "isClosed" -> false;
      default -> throw unsupported("ResultSet." + name);
    };
  }

  private @Nullable Object get(Method method, Object[] arguments) throws SQLException {
    int column =
        arguments[0] instanceof Integer number ? index(number) : row.indexOf((String) arguments[0]);
    Class<?> type = method.getReturnType();
    wasNull = row.isNull(column);
    if (wasNull) {
      return Defaults.defaultValue(type);
    }
    Object last = arguments[arguments.length - 1];
    if (type == Object.class) {
      type = last instanceof Class<?> asked ? asked : standard(row.type(column).kind()).java();
    } else if (type == BigDecimal.class && arguments.length == 2) {
      return Getters.decimal(row, column).setScale((Integer) last, RoundingMode.HALF_UP);
    }
    return convert(column, Primitives.wrap(type), zone(arguments));
  }

  private Object convert(int column, Class<?> type, Optional<ZoneId> zone) throws SQLException {
    return switch (type.getName()) {
      case "java.lang.String" -> Getters.text(row, column);
      case "java.lang.Long" -> whole(column, Long.MAX_VALUE, "a long");
      case "java.lang.Integer" -> (int) whole(column, Integer.MAX_VALUE, "an int");
      case "java.lang.Short" -> (short) whole(column, Short.MAX_VALUE, "a short");
      case "java.lang.Byte" -> (byte) whole(column, Byte.MAX_VALUE, "a byte");
      case "java.lang.Double" -> Getters.real(row, column);
      case "java.lang.Float" -> (float) Getters.real(row, column);
      case "java.lang.Boolean" ->
          is(column, Kind.STRING) ? Getters.flag(row, column) : Getters.real(row, column) != 0;
      case "java.math.BigDecimal" -> Getters.decimal(row, column);
      case "java.math.BigInteger" -> Getters.decimal(row, column).toBigInteger();
      case "[B" -> Getters.bytes(row, column);
      case "java.sql.Timestamp" -> timestamp(column, zone);
      case "java.sql.Date" -> date(wallClock(column, zone).toLocalDate(), zone);
      case "java.sql.Time" -> new Time(millis(LocalDate.EPOCH.atTime(time(column, zone)), zone));
      case "java.time.LocalDate" -> Getters.timestamp(row, column).toLocalDate();
      case "java.time.LocalTime" -> time(column, Optional.of(ZoneOffset.UTC));
      case "java.time.LocalDateTime" -> Getters.timestamp(row, column);
      case "java.time.Instant" -> instant(column);
      case "java.time.OffsetDateTime" -> instant(column).atOffset(ZoneOffset.UTC);
      case "java.time.ZonedDateTime" -> instant(column).atZone(ZoneOffset.UTC);
      case "java.time.Duration" -> Getters.duration(row, column);
      case "java.util.UUID" -> UUID.fromString(Getters.text(row, column));
      case "java.io.InputStream" -> new ByteArrayInputStream(Getters.bytes(row, column));
      case "java.io.Reader" -> new StringReader(Getters.text(row, column));
      case "java.sql.Blob" -> new SerialBlob(Getters.bytes(row, column));
      case "java.sql.Clob" -> new SerialClob(Getters.text(row, column).toCharArray());
      default -> throw unsupported("a value of " + type);
    };
  }

  private boolean is(int column, Kind kind) {
    return row.type(column).kind() == kind;
  }

  /** Drivers drop a fraction, and refuse what is too large. */
  private long whole(int column, long most, String what) {
    if (Getters.isWhole(row.type(column).kind())) {
      return Getters.whole(row, column, -most - 1, most, what);
    }
    BigInteger value = Getters.decimal(row, column).toBigInteger();
    if (value.bitLength() > Long.bitCount(most)) {
      throw Getters.isNot(row, column, what);
    }
    return value.longValue();
  }

  private Instant instant(int column) {
    return Getters.timestamp(row, column).toInstant(ZoneOffset.UTC);
  }

  private LocalDateTime wallClock(int column, Optional<ZoneId> zone) {
    return is(column, Kind.INSTANT)
        ? LocalDateTime.ofInstant(instant(column), zone.orElseGet(ZoneId::systemDefault))
        : Getters.timestamp(row, column);
  }

  private LocalTime time(int column, Optional<ZoneId> zone) {
    return is(column, Kind.TIMESTAMP) || is(column, Kind.INSTANT)
        ? wallClock(column, zone).toLocalTime()
        : Getters.time(row, column);
  }

  private Timestamp timestamp(int column, Optional<ZoneId> zone) {
    if (is(column, Kind.INSTANT)) {
      return Timestamp.from(instant(column));
    }
    LocalDateTime value = Getters.timestamp(row, column);
    return zone.isEmpty()
        ? Timestamp.valueOf(value)
        : Timestamp.from(value.atZone(zone.get()).toInstant());
  }

  private static Date date(LocalDate value, Optional<ZoneId> zone) {
    return zone.isEmpty() ? Date.valueOf(value) : new Date(millis(value.atStartOfDay(), zone));
  }

  private static long millis(LocalDateTime value, Optional<ZoneId> zone) {
    return value.atZone(zone.orElseGet(ZoneId::systemDefault)).toInstant().toEpochMilli();
  }

  private static Standard standard(Kind kind) {
    return switch (kind) {
      case BOOLEAN -> new Standard(JDBCType.BOOLEAN, Boolean.class);
      case INT8 -> new Standard(JDBCType.TINYINT, Integer.class);
      case INT16 -> new Standard(JDBCType.SMALLINT, Integer.class);
      case INT32 -> new Standard(JDBCType.INTEGER, Integer.class);
      case INT64 -> new Standard(JDBCType.BIGINT, Long.class);
      case FLOAT32 -> new Standard(JDBCType.REAL, Float.class);
      case FLOAT64 -> new Standard(JDBCType.DOUBLE, Double.class);
      case DECIMAL -> new Standard(JDBCType.DECIMAL, BigDecimal.class);
      case NUMERIC -> new Standard(JDBCType.NUMERIC, BigDecimal.class);
      case STRING, JSON, LIST, MAP, STRUCT, BITS -> new Standard(JDBCType.VARCHAR, String.class);
      case BINARY -> new Standard(JDBCType.VARBINARY, byte[].class);
      case DATE -> new Standard(JDBCType.DATE, Date.class);
      case TIME, DURATION -> new Standard(JDBCType.TIME, Time.class);
      case TIMESTAMP, INSTANT -> new Standard(JDBCType.TIMESTAMP, Timestamp.class);
      case UUID -> new Standard(JDBCType.OTHER, UUID.class);
    };
  }

  private ResultSetMetaData describe() throws SQLException {
    if (described == null) {
      RowSetMetaDataImpl columns = new RowSetMetaDataImpl();
      columns.setColumnCount(row.schema().size());
      for (int number = 1; number <= row.schema().size(); number++) {
        Column column = row.schema().column(number - 1);
        JDBCType type = standard(column.type().kind()).sql();
        columns.setColumnName(number, column.name());
        columns.setColumnLabel(number, column.name());
        columns.setColumnType(number, type.getVendorTypeNumber());
        columns.setColumnTypeName(
            number, column.origin() == null ? type.getName() : column.origin().typeName());
        columns.setPrecision(number, column.type().precision());
        columns.setScale(number, column.type().scale());
        columns.setNullable(
            number,
            column.nullable() ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls);
      }
      described = columns;
    }
    return described;
  }
}
