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
    // Years start in March here, so that the leap day is the last, and repeat every 400.
    long cycle = Math.floorDiv(days + 719_468, 146_097);
    int dayOfCycle = (int) (days + 719_468 - cycle * 146_097);
    int yearOfCycle =
        (dayOfCycle - dayOfCycle / 1460 + dayOfCycle / 36_524 - dayOfCycle / 146_096) / 365;
    int dayOfYear = dayOfCycle - (365 * yearOfCycle + yearOfCycle / 4 - yearOfCycle / 100);
    int fromMarch = (5 * dayOfYear + 2) / 153;
    long year = cycle * 400 + yearOfCycle + (fromMarch >= 10 ? 1 : 0);
    int next =
        year > 0 && year <= 9999
            ? Ascii.putPair((int) year % 100, out, Ascii.putPair((int) year / 100, out, at))
            : Ascii.putNumber(year > 0 ? year : 1 - year, 4, out, at);
    out[next] = '-';
    Ascii.putPair(fromMarch >= 10 ? fromMarch - 9 : fromMarch + 3, out, next + 1);
    out[next + 3] = '-';
    next = Ascii.putPair(dayOfYear - (153 * fromMarch + 2) / 5 + 1, out, next + 4);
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
