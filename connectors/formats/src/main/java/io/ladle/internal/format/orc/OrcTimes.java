package io.ladle.internal.format.orc;

import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;
import io.ladle.internal.format.binary.Days;
import io.ladle.internal.format.binary.SparkCalendar;
import java.time.LocalDate;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;

/**
 * Dates and timestamps in ORC's vectors.
 *
 * <p>ORC has no infinities, and Spark drops the era of a date in it. So each infinity is stored as
 * a value that no column can mistake for a real one, and that Spark and Hive put at the right end.
 */
final class OrcTimes {
  private static final long DAY_SECONDS = 86_400;
  private static final int NANOS_PER_MILLI = 1_000_000;
  private static final int NANOS_PER_SECOND = 1_000_000_000;

  private static final long FIRST_AD_DAY = LocalDate.of(1, 1, 1).toEpochDay();

  /** In 1 BC, where {@link OrcLimits} allows no real date. Spark reads it as the year 1. */
  private static final long EARLIEST_DAY = LocalDate.of(0, 1, 2).toEpochDay();

  // With their nanoseconds, these are too fine for microsecond ticks and too far for others.
  private static final long EARLIEST_SECOND = (FIRST_AD_DAY + 1) * DAY_SECONDS;
  private static final int EARLIEST_NANOS = 1;
  private static final long LATEST_SECOND =
      LocalDate.of(10_000, 1, 1).toEpochDay() * DAY_SECONDS - 1;
  private static final int LATEST_NANOS = NANOS_PER_SECOND - 1;

  private final boolean proleptic;
  private final boolean infinities;

  /**
   * For reading a file.
   *
   * @param proleptic whether it counts days before 1582 as Ladle does, and not as Julian days
   * @param infinities whether Ladle wrote it
   */
  OrcTimes(boolean proleptic, boolean infinities) {
    this.proleptic = proleptic;
    this.infinities = infinities;
  }

  static long storedDay(long day) {
    return day == -DataType.INFINITY ? EARLIEST_DAY : Days.narrow(day);
  }

  static void store(long ticks, long perSecond, TimestampColumnVector into, int at) {
    long second = Math.floorDiv(ticks, perSecond);
    int nanos = (int) ((ticks - second * perSecond) * (NANOS_PER_SECOND / perSecond));
    if (Math.abs(ticks) == DataType.INFINITY) {
      second = ticks > 0 ? LATEST_SECOND : EARLIEST_SECOND;
      nanos = ticks > 0 ? LATEST_NANOS : EARLIEST_NANOS;
    }
    into.time[at] = second * 1000 + nanos / NANOS_PER_MILLI;
    into.nanos[at] = nanos;
  }

  long day(long stored) {
    if (infinities && stored == EARLIEST_DAY) {
      return -DataType.INFINITY;
    }
    long day = Days.widen(Math.toIntExact(stored));
    return proleptic ? day : SparkCalendar.day(day);
  }

  long ticks(TimestampColumnVector from, int at, DataType type) {
    int nanos = from.nanos[at];
    long second = (from.time[at] - nanos / NANOS_PER_MILLI) / 1000;
    if (infinities && second == LATEST_SECOND && nanos == LATEST_NANOS) {
      return DataType.INFINITY;
    }
    if (infinities && second == EARLIEST_SECOND && nanos == EARLIEST_NANOS) {
      return -DataType.INFINITY;
    }
    if (!proleptic) {
      long day = Math.floorDiv(second, DAY_SECONDS);
      second += (SparkCalendar.day(day) - day) * DAY_SECONDS;
    }
    long perSecond = type.ticksPerSecond();
    long tick = NANOS_PER_SECOND / perSecond;
    if (nanos % tick != 0) {
      throw new ValueException("a timestamp has nanoseconds; set \"nanoseconds\" to true");
    }
    // The whole seconds of the earliest value lie beyond a long.
    long borrowed = second < 0 ? 1 : 0;
    try {
      return Math.addExact(
          Math.multiplyExact(second + borrowed, perSecond), nanos / tick - borrowed * perSecond);
    } catch (ArithmeticException e) {
      throw new ValueException(
          "the timestamp %d seconds from 1970 is out of range for %s".formatted(second, type));
    }
  }
}
