package io.ladle.dialect.generic;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Reads and binds one column of dates or times, whatever the JVM's zone. It uses {@code java.time}
 * where the driver takes that, and otherwise the fields of a calendar in UTC.
 */
final class TimeColumn {
  private static final int FIRST_YEAR = 1;
  private static final int LAST_YEAR = 9999;

  /** Before it, the JDK's two calendars disagree, and drivers mix them up. */
  private static final int FIRST_GREGORIAN_YEAR = 1583;

  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final TimeZone UTC = TimeZone.getTimeZone("UTC");

  private static final DateTimeFormatter PRINTED_INSTANT =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendLiteral(' ')
          .optionalEnd()
          .appendOffset("+HH:mm:ss", "Z")
          .toFormatter(Locale.ROOT);

  private final DataType type;
  private final boolean printed;
  private volatile boolean needsCalendar;

  TimeColumn(DataType type) {
    this(type, false);
  }

  /**
   * A column that, if {@code printed}, holds instants and is read by way of the database's text.
   */
  TimeColumn(DataType type, boolean printed) {
    this.type = type;
    this.printed = printed;
  }

  String select(String column) {
    return printed ? printed(column) : column;
  }

  static String printed(String instant) {
    return "CAST(" + instant + " AS VARCHAR(64))";
  }

  /** The time in UTC of a {@linkplain #printed printed} instant. */
  static Optional<LocalDateTime> parseInstant(String text) {
    try {
      return Optional.of(inUtc(OffsetDateTime.parse(text, PRINTED_INSTANT)));
    } catch (DateTimeParseException other) {
      return Optional.empty();
    }
  }

  private static LocalDateTime inUtc(OffsetDateTime instant) {
    return instant.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
  }

  void read(ResultSet result, int column, ColumnVector into, int row) throws SQLException {
    LocalDateTime time = get(result, column);
    if (time == null) {
      into.setNull(row);
    } else {
      ((LongVector) into).set(row, ticks(time));
    }
  }

  void readText(ResultSet result, int column, ColumnVector into, int row) throws SQLException {
    LocalDateTime time = get(result, column);
    if (time == null) {
      into.setNull(row);
    } else {
      ((BytesVector) into).set(row, text(type, time));
    }
  }

  @Nullable String literal(ResultSet result, int column) throws SQLException {
    LocalDateTime time = get(result, column);
    return time == null ? null : literal(type, time);
  }

  /** Plain text, which more databases compare with a time than take the standard's literals. */
  static String literal(DataType type, LocalDateTime time) {
    return "'" + text(type, time) + "'";
  }

  static String text(DataType type, LocalDateTime time) {
    String clock = DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    return switch (type.kind()) {
      case DATE -> time.toLocalDate().toString();
      case TIME -> clock;
      case INSTANT -> time.toLocalDate() + " " + clock + "+00:00";
      default -> time.toLocalDate() + " " + clock;
    };
  }

  /** A cell: a date at its midnight, a time on 1970-01-01, and an instant in UTC. */
  @Nullable LocalDateTime get(ResultSet result, int column) throws SQLException {
    LocalDateTime time;
    if (printed) {
      String text = result.getString(column);
      time = text == null ? null : parseInstant(text).orElse(LocalDateTime.MAX);
    } else {
      time = needsCalendar ? getByCalendar(result, column) : getOwn(result, column);
    }
    if (time != null && !isPortable(time)) {
      // Drivers give infinity as a far year, and count the years before 1 in two ways.
      throw new ValueException(
          "a value lies outside the years 1 to 9999; cast the column to text in a \"query\"");
    }
    return time;
  }

  private @Nullable LocalDateTime getOwn(ResultSet result, int column) throws SQLException {
    Object value;
    try {
      value =
          switch (type.kind()) {
            case DATE -> ownOr(result, column, LocalDate.class);
            case TIME -> ownOr(result, column, LocalTime.class);
            case INSTANT -> result.getObject(column, OffsetDateTime.class);
            default -> result.getObject(column, LocalDateTime.class);
          };
    } catch (SQLException | AbstractMethodError noJavaTime) {
      needsCalendar = true;
      return getByCalendar(result, column);
    }
    if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    }
    if (value instanceof LocalTime time) {
      return time.atDate(LocalDate.EPOCH);
    }
    return value instanceof OffsetDateTime instant ? inUtc(instant) : (LocalDateTime) value;
  }

  /** Asked for the class that it has anyway, a driver may go by way of a lossy one. */
  private static @Nullable Object ownOr(ResultSet result, int column, Class<?> wanted)
      throws SQLException {
    Object own = result.getObject(column);
    return own == null || wanted.isInstance(own) ? own : result.getObject(column, wanted);
  }

  // These classes are all that such a driver has.
  @SuppressWarnings("JavaUtilDate")
  private @Nullable LocalDateTime getByCalendar(ResultSet result, int column) throws SQLException {
    Calendar fields = calendar();
    java.util.Date value =
        switch (type.kind()) {
          case DATE -> result.getDate(column, fields);
          case TIME -> result.getTime(column, fields);
          default -> result.getTimestamp(column, fields);
        };
    if (value == null) {
      return null;
    }
    fields.setTime(value);
    int year = fields.get(Calendar.YEAR);
    return LocalDateTime.of(
        fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
        fields.get(Calendar.MONTH) + 1,
        fields.get(Calendar.DAY_OF_MONTH),
        fields.get(Calendar.HOUR_OF_DAY),
        fields.get(Calendar.MINUTE),
        fields.get(Calendar.SECOND),
        value instanceof Timestamp exact
            ? exact.getNanos()
            : fields.get(Calendar.MILLISECOND) * 1_000_000);
  }

  void bind(PreparedStatement statement, int at, ColumnVector from, int row, SqlTraits traits)
      throws SQLException {
    LocalDateTime time = valueOf(from, row);
    if (!needsCalendar) {
      try {
        statement.setObject(
            at,
            switch (type.kind()) {
              case DATE -> time.toLocalDate();
              case TIME -> time.toLocalTime();
              case INSTANT -> time.atOffset(ZoneOffset.UTC);
              default -> time;
            });
      } catch (SQLException noJavaTime) {
        needsCalendar = true;
      }
    }
    if (needsCalendar) {
      bindByCalendar(statement, at, time);
    } else if (time.getYear() < FIRST_GREGORIAN_YEAR
        || time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
      // Drivers shift such dates and cut such fractions, but their databases read the text.
      traits.bindText(statement, at, text(type, time));
    }
  }

  /** For a column that holds times as text. */
  void bindText(PreparedStatement statement, int at, ColumnVector from, int row)
      throws SQLException {
    statement.setString(at, text(type, valueOf(from, row)));
  }

  private void bindByCalendar(PreparedStatement statement, int at, LocalDateTime time)
      throws SQLException {
    Calendar fields = calendar();
    fields.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    long millis = fields.getTimeInMillis();
    boolean exists = fields.get(Calendar.DAY_OF_MONTH) == time.getDayOfMonth();
    if (!exists
        || (type.kind() == DataType.Kind.TIME
            && time.get(ChronoField.NANO_OF_SECOND) % 1_000_000 != 0)) {
      throw new ValueException(
          "the driver cannot pass " + text(type, time) + " on; load it as text");
    }
    // Such a driver may copy a batch's values through the JVM's zone, whatever the calendar.
    if (type.kind() == DataType.Kind.TIMESTAMP
        && TimeZone.getDefault().toZoneId().getRules().getValidOffsets(time).isEmpty()) {
      throw new ValueException(
          "the driver would shift %s, which this machine's time zone skips; run with TZ=UTC"
              .formatted(text(type, time)));
    }
    switch (type.kind()) {
      case DATE -> statement.setDate(at, new java.sql.Date(millis), fields);
      case TIME ->
          statement.setTime(
              at, new Time(millis + time.get(ChronoField.NANO_OF_SECOND) / 1_000_000), fields);
      default -> {
        Timestamp exact = new Timestamp(millis);
        exact.setNanos(time.get(ChronoField.NANO_OF_SECOND));
        statement.setTimestamp(at, exact, fields);
      }
    }
  }

  private static Calendar calendar() {
    Calendar fields = new GregorianCalendar(UTC, Locale.ROOT);
    fields.clear();
    return fields;
  }

  private long ticks(LocalDateTime time) {
    if (type.kind() == DataType.Kind.DATE) {
      return time.toLocalDate().toEpochDay();
    }
    long perSecond = type.ticksPerSecond();
    long nanosPerTick = NANOS_PER_SECOND / perSecond;
    long seconds = time.toEpochSecond(ZoneOffset.UTC);
    if (time.get(ChronoField.NANO_OF_SECOND) % nanosPerTick != 0
        || Math.abs(seconds) >= Long.MAX_VALUE / perSecond) {
      throw CheckedReaders.misfit(text(type, time), type);
    }
    return seconds * perSecond + time.get(ChronoField.NANO_OF_SECOND) / nanosPerTick;
  }

  private LocalDateTime valueOf(ColumnVector from, int row) {
    long value = ((LongVector) from).get(row);
    long perSecond = type.ticksPerSecond();
    LocalDateTime time = null;
    if (type.kind() != DataType.Kind.DATE) {
      long nanos = Math.floorMod(value, perSecond) * (NANOS_PER_SECOND / perSecond);
      time =
          LocalDateTime.ofEpochSecond(Math.floorDiv(value, perSecond), (int) nanos, ZoneOffset.UTC);
    } else if (value == (int) value) {
      time = LocalDate.ofEpochDay(value).atStartOfDay();
    }
    if (time == null
        || !isPortable(time)
        || Math.abs(value) == DataType.INFINITY
        || (type.kind() == DataType.Kind.TIME && value == SECONDS_PER_DAY * perSecond)) {
      throw new ValueException(
          "the target's type cannot hold %s; load it as text"
              .formatted(TextForm.of(type).print(from, row)));
    }
    return time;
  }

  private static boolean isPortable(LocalDateTime time) {
    return time.getYear() >= FIRST_YEAR && time.getYear() <= LAST_YEAR;
  }
}
