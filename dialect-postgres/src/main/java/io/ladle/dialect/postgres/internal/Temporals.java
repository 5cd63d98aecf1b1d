package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;

/** Moves dates and timestamps between PostgreSQL's epoch, 2000-01-01, and Ladle's. */
final class Temporals {
  static final int EPOCH_DAYS = 10_957;
  static final long MICROS_PER_DAY = 86_400_000_000L;
  static final long EPOCH_MICROS = EPOCH_DAYS * MICROS_PER_DAY;

  private Temporals() {}

  static long fromDate(int days) {
    if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
      return days > 0 ? DataType.INFINITY : -DataType.INFINITY;
    }
    return (long) days + EPOCH_DAYS;
  }

  static int toDate(long days) {
    if (Math.abs(days) == DataType.INFINITY) {
      return days > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    }
    if (Math.abs(days - EPOCH_DAYS) >= Integer.MAX_VALUE) {
      throw new ValueException("a date " + days + " days from 1970 is out of PostgreSQL's range");
    }
    return (int) (days - EPOCH_DAYS);
  }

  static long toTimestamp(long micros) {
    if (Math.abs(micros) == DataType.INFINITY) {
      return micros > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
    if (micros <= Long.MIN_VALUE + EPOCH_MICROS) {
      throw new ValueException("a timestamp before 4714 BC is out of PostgreSQL's range");
    }
    return micros - EPOCH_MICROS;
  }

  static long fromTimestamp(long micros) {
    if (micros == Long.MIN_VALUE) {
      return -DataType.INFINITY;
    }
    if (micros < DataType.INFINITY - EPOCH_MICROS) {
      return micros + EPOCH_MICROS;
    }
    if (micros == Long.MAX_VALUE) {
      return DataType.INFINITY;
    }
    throw new ValueException(
        "a timestamp after 294247-01-10 does not fit 64 bits of microseconds since 1970;"
            + " make the column \"string\" in the source's \"types\"");
  }
}
