package io.ladle.api.dialect;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;

/** Bindings through plain JDBC 4.2, for a dialect whose driver is exact with them. */
public final class ColumnBindings {
  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final long SECONDS_PER_DAY = 86_400;

  private ColumnBindings() {}

  /**
   * Binds numbers, text and bytes with their setters, and all else as {@code java.time} values and
   * {@link UUID}. It refuses what those cannot say: infinite dates, a NUMERIC that is not finite,
   * and the time 24:00:00.
   */
  public static ColumnBinding standard(DataType type) {
    return ColumnBinding.of(type, nullType(type), binder(type));
  }

  private static int nullType(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BOOLEAN;
      case INT8, INT16, INT32, INT64 -> Types.BIGINT;
      case FLOAT32 -> Types.REAL;
      case FLOAT64 -> Types.DOUBLE;
      case DECIMAL, NUMERIC -> Types.NUMERIC;
      case STRING, BITS, JSON, LIST, MAP, STRUCT -> Types.VARCHAR;
      case BINARY -> Types.VARBINARY;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case TIMESTAMP -> Types.TIMESTAMP;
      case INSTANT -> Types.TIMESTAMP_WITH_TIMEZONE;
      case DURATION, UUID -> Types.OTHER;
    };
  }

  private static ColumnBinder binder(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> (to, at, from, row) -> to.setBoolean(at, whole(from, row) != 0);
      case INT8, INT16, INT32, INT64 -> (to, at, from, row) -> to.setLong(at, whole(from, row));
      case FLOAT32 ->
          (to, at, from, row) -> to.setFloat(at, (float) ((DoubleVector) from).get(row));
      case FLOAT64 -> (to, at, from, row) -> to.setDouble(at, ((DoubleVector) from).get(row));
      case DECIMAL, NUMERIC ->
          (to, at, from, row) -> to.setBigDecimal(at, decimal(type, from, row));
      case STRING, BITS, JSON, LIST, MAP, STRUCT ->
          (to, at, from, row) -> to.setString(at, ((BytesVector) from).getString(row));
      case BINARY -> (to, at, from, row) -> to.setBytes(at, ((BytesVector) from).getBytes(row));
      case DATE -> (to, at, from, row) -> to.setObject(at, date(whole(from, row)));
      case TIME -> (to, at, from, row) -> to.setObject(at, time(type, whole(from, row)));
      case DURATION -> (to, at, from, row) -> to.setObject(at, duration(type, whole(from, row)));
      case TIMESTAMP -> (to, at, from, row) -> to.setObject(at, timestamp(type, whole(from, row)));
      case INSTANT ->
          (to, at, from, row) ->
              to.setObject(at, timestamp(type, whole(from, row)).atOffset(ZoneOffset.UTC));
      case UUID -> (to, at, from, row) -> to.setObject(at, uuid((BytesVector) from, row));
    };
  }

  private static long whole(ColumnVector from, int row) {
    return ((LongVector) from).get(row);
  }

  private static BigDecimal decimal(DataType type, ColumnVector from, int row) {
    if (!(from instanceof BytesVector bytes)) {
      return BigDecimal.valueOf(whole(from, row), type.scale());
    }
    if (type.kind() == DataType.Kind.DECIMAL) {
      return new BigDecimal(
          new BigInteger(bytes.buffer(), bytes.start(row), bytes.length(row)), type.scale());
    }
    try {
      return new BigDecimal(bytes.getString(row));
    } catch (NumberFormatException e) {
      throw unfit(bytes.getString(row));
    }
  }

  private static LocalDate date(long days) {
    try {
      return LocalDate.ofEpochDay(finite(days));
    } catch (DateTimeException e) {
      throw unfit("a date " + days + " days from 1970");
    }
  }

  private static LocalTime time(DataType type, long ticks) {
    if (ticks == SECONDS_PER_DAY * type.ticksPerSecond()) {
      throw unfit("24:00:00");
    }
    return LocalTime.ofNanoOfDay(duration(type, ticks).toNanos());
  }

  private static Duration duration(DataType type, long ticks) {
    long perSecond = type.ticksPerSecond();
    return Duration.ofSeconds(
        ticks / perSecond, ticks % perSecond * (NANOS_PER_SECOND / perSecond));
  }

  private static LocalDateTime timestamp(DataType type, long ticks) {
    return LocalDate.EPOCH.atStartOfDay().plus(duration(type, finite(ticks)));
  }

  private static UUID uuid(BytesVector from, int row) {
    ByteBuffer bytes = ByteBuffer.wrap(from.buffer(), from.start(row), from.length(row));
    return new UUID(bytes.getLong(), bytes.getLong());
  }

  private static long finite(long value) {
    if (Math.abs(value) == DataType.INFINITY) {
      throw unfit(value > 0 ? "infinity" : "-infinity");
    }
    return value;
  }

  private static ValueException unfit(String value) {
    return new ValueException("the target's type cannot hold " + value + "; load it as text");
  }
}
