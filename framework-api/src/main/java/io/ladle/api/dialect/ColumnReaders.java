package io.ladle.api.dialect;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.ValueException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.function.ToLongFunction;

/**
 * Readers that use JDBC's standard getters. None rounds: a value that its type cannot hold is a
 * {@link ValueException}. A driver that has a cheaper way deserves a reader of its own.
 */
public final class ColumnReaders {
  private static final int WIDE_DECIMAL_BYTES = 16;
  private static final int CHUNK = 4096;
  private static final long NANOS_PER_SECOND = 1_000_000_000L;

  private ColumnReaders() {}

  /** Reads a boolean. */
  public static ColumnReader booleans() {
    return (result, column, into, row) -> {
      boolean value = result.getBoolean(column);
      if (result.wasNull()) {
        into.setNull(row);
      } else {
        ((LongVector) into).set(row, value ? 1 : 0);
      }
    };
  }

  /** Reads an integer of any width, or whatever else is selected as the long that it lies in. */
  public static ColumnReader longs() {
    return (result, column, into, row) -> {
      long value = result.getLong(column);
      if (result.wasNull()) {
        into.setNull(row);
      } else {
        ((LongVector) into).set(row, value);
      }
    };
  }

  /** Reads a float32. */
  public static ColumnReader floats() {
    return (result, column, into, row) -> {
      float value = result.getFloat(column);
      if (result.wasNull()) {
        into.setNull(row);
      } else {
        ((DoubleVector) into).set(row, value);
      }
    };
  }

  /** Reads a float64. */
  public static ColumnReader doubles() {
    return (result, column, into, row) -> {
      double value = result.getDouble(column);
      if (result.wasNull()) {
        into.setNull(row);
      } else {
        ((DoubleVector) into).set(row, value);
      }
    };
  }

  /** Reads a decimal or a finite numeric, whatever scale the driver gives it. */
  public static ColumnReader decimals(DataType type) {
    boolean text = type.kind() == DataType.Kind.NUMERIC;
    boolean narrow = type.isLong();
    return (result, column, into, row) -> {
      BigDecimal value = result.getBigDecimal(column);
      if (value == null) {
        into.setNull(row);
      } else if (text) {
        BigDecimal padded = value.setScale(Math.max(value.scale(), type.scale()));
        ((BytesVector) into).set(row, padded.toPlainString());
      } else if (narrow) {
        ((LongVector) into).set(row, unscaled(value, type).longValue());
      } else {
        setWide((BytesVector) into, row, unscaled(value, type).toBigInteger());
      }
    };
  }

  private static BigDecimal unscaled(BigDecimal value, DataType type) {
    BigDecimal whole = value.scaleByPowerOfTen(type.scale());
    if (whole.scale() > 0) {
      whole = whole.stripTrailingZeros();
    }
    if (whole.signum() != 0
        && (whole.scale() > 0 || whole.precision() - whole.scale() > type.precision())) {
      throw misfit(value.toPlainString(), type);
    }
    return whole;
  }

  private static void setWide(BytesVector into, int row, BigInteger value) {
    byte[] bytes = value.toByteArray();
    int start = into.allocate(row, WIDE_DECIMAL_BYTES);
    int digits = start + WIDE_DECIMAL_BYTES - bytes.length;
    Arrays.fill(into.buffer(), start, digits, (byte) (value.signum() < 0 ? -1 : 0));
    System.arraycopy(bytes, 0, into.buffer(), digits, bytes.length);
  }

  /** Reads the driver's text for a value: a string, or JSON, bits or a numeric. */
  public static ColumnReader strings() {
    return (result, column, into, row) -> {
      String value = result.getString(column);
      if (value == null) {
        into.setNull(row);
      } else {
        ((BytesVector) into).set(row, value);
      }
    };
  }

  /** Reads bytes: a binary, a UUID, or text that the driver gives as UTF-8. */
  public static ColumnReader bytes() {
    return (result, column, into, row) -> {
      byte[] value = result.getBytes(column);
      if (value == null) {
        into.setNull(row);
      } else {
        ((BytesVector) into).set(row, value);
      }
    };
  }

  /** Reads a binary large object, and no more of it than the limit for one value. */
  public static ColumnReader binaryStreams() {
    return (result, column, into, row) -> {
      BytesVector values = (BytesVector) into;
      try (InputStream stream = result.getBinaryStream(column)) {
        if (stream == null) {
          values.setNull(row);
        } else {
          int enough = (int) Math.min(values.maxValueSize(), Integer.MAX_VALUE - 1) + 1;
          values.set(row, stream.readNBytes(enough));
        }
      } catch (IOException e) {
        throw interrupted(e);
      }
    };
  }

  /** Reads a character large object, and little more of it than the limit for one value. */
  public static ColumnReader characterStreams() {
    return (result, column, into, row) -> {
      BytesVector values = (BytesVector) into;
      try (Reader stream = result.getCharacterStream(column)) {
        if (stream == null) {
          values.setNull(row);
        } else {
          values.set(row, readAtMost(stream, values.maxValueSize()));
        }
      } catch (IOException e) {
        throw interrupted(e);
      }
    };
  }

  private static String readAtMost(Reader stream, long limit) throws IOException {
    StringBuilder text = new StringBuilder();
    char[] chunk = new char[CHUNK];
    for (int count = stream.read(chunk); count >= 0; count = stream.read(chunk)) {
      text.append(chunk, 0, count);
      if (text.length() > limit) {
        throw ValueException.tooLarge(limit);
      }
    }
    return text.toString();
  }

  private static SQLException interrupted(IOException error) {
    return error.getCause() instanceof SQLException cause
        ? cause
        : new SQLException("a large value ended early: " + error.getMessage(), "08006", error);
  }

  /** Reads a date as a {@link LocalDate}. */
  public static ColumnReader dates() {
    return temporal(LocalDate.class, DataType.DATE, LocalDate::toEpochDay);
  }

  /** Reads a time as a {@link LocalTime}, which cannot be 24:00. */
  public static ColumnReader times(DataType type) {
    return temporal(
        LocalTime.class,
        type,
        time -> ticks(time.toSecondOfDay(), time.get(ChronoField.NANO_OF_SECOND), type));
  }

  /** Reads a timestamp, or an instant given in UTC, as a {@link LocalDateTime}. */
  public static ColumnReader timestamps(DataType type) {
    return temporal(
        LocalDateTime.class,
        type,
        time ->
            ticks(time.toEpochSecond(ZoneOffset.UTC), time.get(ChronoField.NANO_OF_SECOND), type));
  }

  /** Reads an instant as an {@link OffsetDateTime}. */
  public static ColumnReader instants(DataType type) {
    return temporal(
        OffsetDateTime.class, type, time -> ticks(time.toEpochSecond(), time.getNano(), type));
  }

  private static <T> ColumnReader temporal(Class<T> as, DataType type, ToLongFunction<T> toLong) {
    return (result, column, into, row) -> {
      T value = result.getObject(column, as);
      if (value == null) {
        into.setNull(row);
        return;
      }
      try {
        ((LongVector) into).set(row, toLong.applyAsLong(value));
      } catch (ArithmeticException e) {
        throw misfit(value.toString(), type);
      }
    };
  }

  private static long ticks(long seconds, int nanos, DataType type) {
    long perSecond = type.ticksPerSecond();
    long nanosPerTick = NANOS_PER_SECOND / perSecond;
    long ticks = Math.addExact(Math.multiplyExact(seconds, perSecond), nanos / nanosPerTick);
    if (nanos % nanosPerTick != 0 || ticks == DataType.INFINITY) {
      throw new ArithmeticException();
    }
    return ticks;
  }

  private static ValueException misfit(String value, DataType type) {
    return new ValueException(
        value + " does not fit " + type + "; make the column \"string\" in the source's \"types\"");
  }
}
