package io.ladle.api.convert;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Risk;
import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/**
 * Times as {@code java.sql}'s classes count them, and so as Sqoop's binary files hold them:
 * milliseconds since 1970 of a wall clock in some zone, with the Julian calendar before 1582. It is
 * not safe for threads.
 */
public final class SqlMillis {
  /** The key that names the zone. */
  public static final Option<String> ZONE =
      Option.text("zone", "The time zone of the JVM that Sqoop ran in, such as Europe/Berlin.")
          .where(SqlMillis::isZone, "a zone such as UTC, Europe/Berlin or +02:00")
          .orElse("UTC");

  private static final long DAY = 86_400_000;
  private static final int THOUSAND = 1000;

  private final GregorianCalendar calendar;

  public SqlMillis(Options options) {
    calendar =
        new GregorianCalendar(TimeZone.getTimeZone(ZoneId.of(options.get(ZONE))), Locale.ROOT);
  }

  private static boolean isZone(String text) {
    try {
      return !ZoneId.of(text).getId().isEmpty();
    } catch (DateTimeException unknown) {
      return false;
    }
  }

  public static boolean isTime(DataType type) {
    return switch (type.kind()) {
      case DATE, TIME, DURATION, TIMESTAMP, INSTANT -> true;
      default -> false;
    };
  }

  /** The milliseconds of a value. Its finer digits are cut off. */
  public long toMillis(long value, DataType type) {
    if (Math.abs(value) == DataType.INFINITY) {
      throw new ValueException("an infinite time has no number of milliseconds");
    }
    long wall =
        type.kind() == DataType.Kind.DATE
            ? value * DAY
            : Math.floorDiv(value, type.ticksPerSecond() / THOUSAND);
    if (type.kind() == DataType.Kind.INSTANT) {
      return wall;
    }
    LocalDate day = LocalDate.ofEpochDay(Math.floorDiv(wall, DAY));
    calendar.clear();
    calendar.set(Calendar.ERA, day.getYear() > 0 ? GregorianCalendar.AD : GregorianCalendar.BC);
    calendar.set(
        day.getYear() > 0 ? day.getYear() : 1 - day.getYear(),
        day.getMonthValue() - 1,
        day.getDayOfMonth());
    calendar.set(Calendar.MILLISECOND, (int) Math.floorMod(wall, DAY));
    return calendar.getTimeInMillis();
  }

  /** The value that some milliseconds stand for. */
  public long fromMillis(long millis, DataType type) {
    try {
      long wall = type.kind() == DataType.Kind.INSTANT ? millis : wallClock(millis);
      return type.kind() == DataType.Kind.DATE
          ? Math.floorDiv(wall, DAY)
          : Math.multiplyExact(wall, type.ticksPerSecond() / THOUSAND);
    } catch (DateTimeException | ArithmeticException e) {
      throw new ValueException(millis + " milliseconds are no " + type);
    }
  }

  /** The stop at a value of a column that its milliseconds do not give back. */
  public LadleException inexact(String column) {
    return new LadleException(
        "column \"%1$s\": Sqoop's files count milliseconds on the clock of %2$s, and a value has finer digits, or is a time that this clock skips; keep it as a string (\"types\", or in a Sqoop line --map-column-java %1$s=String), or to write it as Sqoop does, %3$s"
            .formatted(column, calendar.getTimeZone().getID(), Risk.AMBIGUOUS_TEXT.consent()));
  }

  private long wallClock(long millis) {
    calendar.setTimeInMillis(millis);
    int year = calendar.get(Calendar.YEAR);
    LocalDate day =
        LocalDate.of(
            calendar.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
            calendar.get(Calendar.MONTH) + 1,
            calendar.get(Calendar.DAY_OF_MONTH));
    return day.toEpochDay() * DAY
        + Math.floorMod(
            millis + calendar.get(Calendar.ZONE_OFFSET) + calendar.get(Calendar.DST_OFFSET), DAY);
  }
}
