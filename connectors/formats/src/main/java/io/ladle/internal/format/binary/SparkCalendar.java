package io.ladle.internal.format.binary;

import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The calendar of a file that Spark wrote. Before its version 3, and since then on request, Spark
 * counts as {@link GregorianCalendar} does: in Julian days before 1582, and with no local mean time
 * before 1900. Reading such a file, it keeps the date and the wall clock, and so does this.
 */
public final class SparkCalendar {
  /** How the keys in a file's metadata start. */
  public static final String KEYS = "org.apache.spark.";

  /** What a file must say for Spark 3 to read dates before 1582, and times before 1900, at all. */
  public static final Map.Entry<String, String> PROLEPTIC = Map.entry(KEYS + "version", "3.1.0");

  private static final long DAY_SECONDS = 86_400;
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final long FIRST_AGREED_SECOND =
      LocalDate.of(1900, 1, 1).toEpochDay() * DAY_SECONDS;

  private final boolean legacy;
  private final boolean legacyInt96;
  private final TimeZone zone;

  /** The calendar that a file's metadata shows. With no zone there, Spark takes the JVM's. */
  public SparkCalendar(Function<String, @Nullable String> metadata) {
    String version = metadata.apply(KEYS + "version");
    legacy =
        metadata.apply(KEYS + "legacyDateTime") != null
            || (version != null && version.matches("[0-2]\\..*"));
    legacyInt96 =
        metadata.apply(KEYS + "legacyINT96") != null
            || (version != null && version.matches("([0-2]|3\\.0)\\..*"));
    String name = metadata.apply(KEYS + "timeZone");
    zone = name == null ? TimeZone.getDefault() : TimeZone.getTimeZone(name);
  }

  /** A column's decoding, in this calendar. Timestamps with no zone never had the old one. */
  public Decoding applyTo(Decoding decoding) {
    DataType type = decoding.type();
    boolean int96 = decoding.form() == Decoding.Form.INT96;
    if (legacy && type.kind() == DataType.Kind.DATE) {
      return decoding.rebased(SparkCalendar::day);
    }
    if (int96 ? legacyInt96 : legacy && type.kind() == DataType.Kind.INSTANT) {
      return decoding.rebased(ticks -> instant(ticks, type.ticksPerSecond()));
    }
    return decoding;
  }

  /** The Gregorian day that has the date of one in the old calendar. */
  public static long day(long stored) {
    return stored >= FIRST_GREGORIAN_DAY || stored == -DataType.INFINITY
        ? stored
        : wallClock(stored * DAY_SECONDS, TimeZone.getTimeZone(ZoneOffset.UTC))
            .toLocalDate()
            .toEpochDay();
  }

  private long instant(long stored, long perSecond) {
    long second = Math.floorDiv(stored, perSecond);
    if (second >= FIRST_AGREED_SECOND || stored == -DataType.INFINITY) {
      return stored;
    }
    // Before 1900 the old calendar has a zone's standard time, which is the later of two offsets.
    long rebased =
        wallClock(second, zone).atZone(zone.toZoneId()).withLaterOffsetAtOverlap().toEpochSecond();
    try {
      return Math.addExact(stored, Math.multiplyExact(rebased - second, perSecond));
    } catch (ArithmeticException e) {
      throw new ValueException("the stored number " + stored + " is out of range for a timestamp");
    }
  }

  /** A 29 February that only the Julian calendar has becomes 1 March. */
  private static LocalDateTime wallClock(long second, TimeZone zone) {
    Calendar old = new GregorianCalendar(zone, Locale.ROOT);
    old.setTimeInMillis(second * 1000);
    int year = old.get(Calendar.YEAR);
    return LocalDate.of(
            old.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
            old.get(Calendar.MONTH) + 1,
            1)
        .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1L)
        .atTime(old.get(Calendar.HOUR_OF_DAY), old.get(Calendar.MINUTE), old.get(Calendar.SECOND));
  }
}
