package io.ladle.api.data;

/**
 * Prints dates and times. An era follows the date in brackets, which PostgreSQL and DuckDB read.
 */
final class TimePrinter {
  private static final int DAY = 86_400;
  private static final long MILLION = 1_000_000L;
  private static final long BILLION = 1_000_000_000L;

  private TimePrinter() {}

  static int date(long days, byte[] out, int at) {
    if (Math.abs(days) == DataType.INFINITY) {
      return Ascii.put(days < 0 ? "-infinity" : "infinity", out, at);
    }
    // Years start in March here, so that the leap day is the last, and repeat every 400. Counting
    // in quarter days makes centuries and years of equal length.
    long cycle = Math.floorDiv(days + 719_468, 146_097);
    int quarters = 4 * (int) (days + 719_468 - cycle * 146_097) + 3;
    int ofCentury = (quarters % 146_097) | 3;
    int dayOfYear = (ofCentury % 1461) >> 2;
    int fromMarch = (5 * dayOfYear + 2) / 153;
    int nextYear = fromMarch / 10;
    long year = cycle * 400 + (quarters / 146_097 * 100 + ofCentury / 1461 + nextYear);
    int month = fromMarch + 3 - 12 * nextYear;
    int day = dayOfYear - (153 * fromMarch + 2) / 5 + 1;
    if (year > 0 && year <= 9999) {
      return Ascii.putDate((int) year, month, day, out, at);
    }
    int next = Ascii.putNumber(year > 0 ? year : 1 - year, 4, out, at);
    out[next] = '-';
    Ascii.putPair(month, out, next + 1);
    out[next + 3] = '-';
    next = Ascii.putPair(day, out, next + 4);
    return year > 0 ? next : Ascii.put(" (BC)", out, next);
  }

  static int duration(long ticks, DataType type, byte[] out, int at) {
    long perSecond = type.ticksPerSecond();
    long seconds = Math.abs(ticks / perSecond);
    int next = ticks < 0 ? Ascii.put("-", out, at) : at;
    next = Ascii.putNumber(seconds / 3600, 2, out, next);
    return afterHour((int) (seconds % 3600), Math.abs(ticks % perSecond), perSecond, out, next);
  }

  static int timestamp(long ticks, DataType type, byte[] out, int at) {
    if (Math.abs(ticks) == DataType.INFINITY) {
      return date(ticks, out, at);
    }
    long perSecond = type.ticksPerSecond();
    long seconds =
        perSecond == MILLION ? Math.floorDiv(ticks, MILLION) : Math.floorDiv(ticks, BILLION);
    long days = Math.floorDiv(seconds, DAY);
    int ofDay = (int) (seconds - days * DAY);
    int next = date(days, out, at);
    out[next] = ' ';
    next = Ascii.putPair(ofDay / 3600, out, next + 1);
    next = afterHour(ofDay % 3600, ticks - seconds * perSecond, perSecond, out, next);
    return type.kind() == DataType.Kind.INSTANT ? Ascii.put("+00:00", out, next) : next;
  }

  private static int afterHour(int seconds, long fraction, long perSecond, byte[] out, int at) {
    out[at] = ':';
    Ascii.putPair(seconds / 60, out, at + 1);
    out[at + 3] = ':';
    int next = Ascii.putPair(seconds % 60, out, at + 4);
    if (fraction == 0) {
      return next;
    }
    out[next] = '.';
    next = Ascii.putDigits(fraction, perSecond == MILLION ? 6 : 9, out, next + 1);
    while (out[next - 1] == '0') {
      next--;
    }
    return next;
  }
}
