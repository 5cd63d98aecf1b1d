package io.ladle.dialect.oracle.internal;

import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Writes ticks as the text that a {@link TimeFormat} or TO_DSINTERVAL reads. */
final class TimeText {
  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final int FIRST_YEAR = -4711;
  private static final int LAST_YEAR = 9999;
  private static final LocalDate LAST_JULIAN_DAY = LocalDate.of(1582, 10, 4);
  private static final LocalDate FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15);

  private TimeText() {}

  static String timestamp(TimeFormat format, DataType type, long ticks) {
    if (Math.abs(ticks) == DataType.INFINITY) {
      throw unfit(ticks > 0 ? "infinity" : "-infinity");
    }
    Duration span = duration(type, ticks);
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(span.getSeconds(), span.getNano(), ZoneOffset.UTC);
    LocalDate day = time.toLocalDate();
    // Oracle would turn a day between the calendars into 15 October.
    if (day.getYear() < FIRST_YEAR
        || day.getYear() > LAST_YEAR
        || (day.isAfter(LAST_JULIAN_DAY) && day.isBefore(FIRST_GREGORIAN_DAY))) {
      throw unfit(day.toString());
    }
    // Oracle has no year 0: its year -1 is 1 BC.
    boolean beforeChrist = day.getYear() <= 0;
    StringBuilder text = new StringBuilder(beforeChrist ? "-" : "");
    pad(text, beforeChrist ? 1 - day.getYear() : day.getYear(), 4).append('-');
    pad(text, day.getMonthValue(), 2).append('-');
    pad(text, day.getDayOfMonth(), 2).append(' ');
    clock(text, time.getHour(), time.getMinute(), time.getSecond());
    if (format != TimeFormat.DATE) {
      pad(text.append('.'), span.toNanosPart(), 9);
    }
    return text.append(format == TimeFormat.ZONED ? "+00:00" : "").toString();
  }

  static String interval(DataType type, long ticks) {
    Duration span = duration(type, ticks).abs();
    StringBuilder text = new StringBuilder(ticks < 0 ? "-" : "+").append(span.toDays()).append(' ');
    clock(text, span.toHoursPart(), span.toMinutesPart(), span.toSecondsPart());
    return pad(text.append('.'), span.toNanosPart(), 9).toString();
  }

  private static Duration duration(DataType type, long ticks) {
    long perSecond = type.ticksPerSecond();
    return Duration.ofSeconds(
        ticks / perSecond, ticks % perSecond * (NANOS_PER_SECOND / perSecond));
  }

  private static void clock(StringBuilder text, int hours, int minutes, int seconds) {
    pad(text, hours, 2).append(':');
    pad(text, minutes, 2).append(':');
    pad(text, seconds, 2);
  }

  private static StringBuilder pad(StringBuilder text, int value, int width) {
    String digits = Integer.toString(value);
    return text.append("000000000", 0, width - digits.length()).append(digits);
  }

  private static ValueException unfit(String value) {
    return new ValueException("Oracle's calendar does not have " + value + "; load it as text");
  }
}
