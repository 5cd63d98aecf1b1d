package io.ladle.internal.row;

import com.google.common.io.ByteStreams;
import com.google.common.io.CharStreams;
import com.google.common.math.LongMath;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.BitSet;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.jspecify.annotations.Nullable;

/**
 * A row as the parameters of an {@code INSERT}. As that would, it rounds numbers and times to their
 * column's scale.
 */
public final class RowStatement extends JdbcRowProxy {

  private static final int NANO_DIGITS = 9;

  private final BitSet bound = new BitSet();
  private final PreparedStatement statement = as(PreparedStatement.class);

  public RowStatement(Schema schema) {
    super(new Cells(schema));
  }

  /** The row that a record writes, valid until the next call. */
  public Cells rowOf(DBWritable record) throws SQLException {
    record.write(statement);
    int unbound = bound.nextClearBit(0);
    if (unbound < row.schema().size()) {
      throw new SQLException(
          "%s sets no value for parameter %s, the column \"%s\""
              .formatted(
                  record.getClass().getName(), unbound + 1, row.schema().column(unbound).name()));
    }
    return row;
  }

  @Override
  @Nullable Object answer(Method method, Object[] arguments) throws SQLException, IOException {
    String name = method.getName();
    if (name.equals("clearParameters")) {
      bound.clear();
    } else if (name.startsWith("set") && arguments.length >= 2) {
      int column = index((Integer) arguments[0]);
      if (name.equals("setNull") || arguments[1] == null) {
        row.setNull(column);
      } else {
        boolean sized = !name.equals("setObject") && arguments.length == 3;
        long length = sized && arguments[2] instanceof Number n ? n.longValue() : Long.MAX_VALUE;
        set(column, read(arguments[1], length), zone(arguments));
      }
      bound.set(column);
    } else {
      throw unsupported("PreparedStatement." + name);
    }
    return null;
  }

  /** A stream's or a large object's content, and any other value as it is. */
  private static Object read(Object value, long length) throws SQLException, IOException {
    if (value instanceof InputStream in) {
      return ByteStreams.limit(in, length).readAllBytes();
    } else if (value instanceof Reader in) {
      String text = CharStreams.toString(in);
      return text.substring(0, (int) Math.min(length, text.length()));
    } else if (value instanceof Blob blob) {
      return blob.length() == 0 ? new byte[0] : read(blob.getBinaryStream(), length);
    } else if (value instanceof Clob clob) {
      return read(clob.getCharacterStream(), length);
    }
    return value;
  }

  private void set(int column, Object value, Optional<ZoneId> zone) throws SQLException {
    if (value instanceof CharSequence || value instanceof Character || value instanceof UUID) {
      Setters.text(row, column, value.toString());
    } else if (value instanceof Number number) {
      setNumber(column, number);
    } else if (value instanceof Boolean flag) {
      Setters.flag(row, column, flag);
    } else if (value instanceof byte[] bytes) {
      Setters.bytes(row, column, bytes);
    } else if (value instanceof java.util.Date date) {
      setLegacy(column, date, zone);
    } else if (value instanceof LocalDate date) {
      Setters.date(row, column, date);
    } else if (value instanceof LocalTime time) {
      setSpan(column, Duration.ofNanos(time.toNanoOfDay()));
    } else if (value instanceof Duration span) {
      setSpan(column, span);
    } else if (value instanceof LocalDateTime timestamp) {
      setTimestamp(column, timestamp);
    } else if (value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      setInstant(column, Instant.from((TemporalAccessor) value));
    } else {
      throw unsupported("a value of " + value.getClass());
    }
  }

  private void setNumber(int column, Number value) {
    DataType type = row.type(column);
    boolean real = value instanceof Double || value instanceof Float;
    if (type.kind() == Kind.FLOAT32 && Float.isFinite(value.floatValue())) {
      Setters.real(row, column, value.floatValue());
    } else if (type.isDouble() || (real && !Double.isFinite(value.doubleValue()))) {
      Setters.real(row, column, value.doubleValue());
    } else if (value instanceof Long || value instanceof Integer) {
      Setters.whole(row, column, value.longValue());
    } else {
      BigDecimal exact = new BigDecimal(value.toString());
      boolean scaled =
          Getters.isWhole(type.kind())
              || type.kind() == Kind.DECIMAL
              || (type.kind() == Kind.NUMERIC && type.precision() > 0);
      Setters.decimal(
          row, column, scaled ? exact.setScale(type.scale(), RoundingMode.HALF_UP) : exact);
    }
  }

  /** These classes hold an instant, and mean its time in the calendar's zone or else the JVM's. */
  @SuppressWarnings("JavaUtilDate")
  private void setLegacy(int column, java.util.Date value, Optional<ZoneId> zone) {
    Timestamp point = value instanceof Timestamp given ? given : new Timestamp(value.getTime());
    LocalDateTime wallClock =
        zone.isEmpty()
            ? point.toLocalDateTime()
            : LocalDateTime.ofInstant(point.toInstant(), zone.get());
    if (value instanceof Time) {
      setSpan(column, Duration.ofNanos(wallClock.toLocalTime().toNanoOfDay()));
    } else if (row.type(column).kind() == Kind.INSTANT) {
      setInstant(column, point.toInstant());
    } else if (value instanceof Date) {
      Setters.date(row, column, wallClock.toLocalDate());
    } else {
      setTimestamp(column, wallClock);
    }
  }

  private void setInstant(int column, Instant value) {
    if (row.type(column).kind() == Kind.STRING) {
      Setters.instant(row, column, value);
    } else {
      setTimestamp(column, LocalDateTime.ofInstant(value, ZoneOffset.UTC));
    }
  }

  private void setTimestamp(int column, LocalDateTime value) {
    switch (row.type(column).kind()) {
      case DATE -> Setters.date(row, column, value.toLocalDate());
      case TIME, DURATION -> setSpan(column, Duration.ofNanos(value.toLocalTime().toNanoOfDay()));
      default ->
          Setters.timestamp(
              row,
              column,
              value.withNano(0).plusNanos(rounded(column, value.get(ChronoField.NANO_OF_SECOND))));
    }
  }

  private void setSpan(int column, Duration value) {
    Duration size = Duration.ofNanos(rounded(column, value.abs().toNanos()));
    String text =
        String.format(
            Locale.ROOT,
            "%s%02d:%02d:%02d.%09d",
            value.isNegative() ? "-" : "",
            size.toHours(),
            size.toMinutesPart(),
            size.toSecondsPart(),
            size.toNanosPart());
    Setters.text(row, column, text.replaceFirst("\\.?0*$", ""));
  }

  private long rounded(int column, long nanos) {
    DataType type = row.type(column);
    long step = type.hasTicks() ? LongMath.pow(10, NANO_DIGITS - type.scale()) : 1;
    return LongMath.divide(nanos, step, RoundingMode.HALF_UP) * step;
  }
}
