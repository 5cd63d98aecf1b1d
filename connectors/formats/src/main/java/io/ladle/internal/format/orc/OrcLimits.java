package io.ladle.internal.format.orc;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.NestedReader;
import io.ladle.api.data.Scalar;
import io.ladle.api.data.ValueException;
import io.ladle.api.format.ValueLimit;
import io.ladle.internal.format.orc.OrcFormat.Timestamps;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The dates and times that ORC's readers would take for others. The library drops the era when it
 * changes calendars, which it does for Spark in a Gregorian file and for Hive in a Julian one. And
 * the calendar that it gives to Spark lacks ten days of 1582.
 */
final class OrcLimits {
  private static final long DAY_SECONDS = 86_400;
  private static final long FIRST_AD_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long FIRST_SKIPPED_DAY = LocalDate.of(1582, 10, 5).toEpochDay();
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  private OrcLimits() {}

  static Optional<ValueLimit> of(DataType type, Timestamps timestamps) {
    if (type.isNested()) {
      return type.leaves().stream().anyMatch(leaf -> of(leaf, timestamps).isPresent())
          ? Optional.of(ofNested(type, timestamps))
          : Optional.empty();
    }
    return switch (type.kind()) {
      case DATE -> Optional.of(ofDays(1));
      case TIMESTAMP, INSTANT ->
          OrcTypes.isNoZoneForSpark(type, timestamps)
              ? Optional.empty()
              : Optional.of(ofTimes(type, timestamps));
      default -> Optional.empty();
    };
  }

  private static ValueLimit ofDays(long perDay) {
    return (values, row) -> {
      long value = ((LongVector) values).get(row);
      if (value >= 0 || value == -DataType.INFINITY) {
        return;
      }
      long day = Math.floorDiv(value, perDay);
      if (day < FIRST_AD_DAY || (day >= FIRST_SKIPPED_DAY && day < FIRST_GREGORIAN_DAY)) {
        throw new ValueException(
            "in ORC, Spark reads a day before the year 1, or from 1582-10-05 to 1582-10-14, as"
                + " another; write Parquet, or cast the column to string");
      }
    };
  }

  private static ValueLimit ofTimes(DataType type, Timestamps timestamps) {
    long perSecond = type.ticksPerSecond();
    ValueLimit days = ofDays(perSecond * DAY_SECONDS);
    if (type.kind() != DataType.Kind.INSTANT || timestamps != Timestamps.SPARK) {
      return days;
    }
    // ORC's type for instants is always in UTC, so no StripeWriter can help it.
    long firstLost = perSecond / 1000 - perSecond;
    return (values, row) -> {
      days.check(values, row);
      long ticks = ((LongVector) values).get(row);
      if (ticks >= firstLost && ticks < 0) {
        throw new ValueException(
            "with \"timestamps\": \"spark\", an instant from 1969-12-31 23:59:59.001 UTC until 1970"
                + " would be read a second late; leave that key out, or write Parquet");
      }
    };
  }

  private static ValueLimit ofNested(DataType type, Timestamps timestamps) {
    NestedReader in = new NestedReader();
    Runnable root = part(type, timestamps, in);
    return (values, row) -> {
      in.open((BytesVector) values, row);
      root.run();
    };
  }

  /** Passes the reader's next value, and checks all that is in it. */
  private static Runnable part(DataType type, Timestamps timestamps, NestedReader in) {
    if (!type.isNested()) {
      return scalar(type, timestamps, in::value);
    }
    List<Runnable> parts =
        type.members().stream().map(member -> part(member.type(), timestamps, in)).toList();
    Runnable key =
        type.kind() == DataType.Kind.MAP
            ? scalar(type.members().get(0).type(), timestamps, in::key)
            : () -> {};
    return () -> {
      if (in.takeNull()) {
        return;
      }
      in.enter();
      if (type.kind() == DataType.Kind.STRUCT) {
        for (Runnable field : parts) {
          in.field();
          field.run();
        }
        in.leave();
        return;
      }
      while (in.hasNext()) {
        key.run();
        parts.get(parts.size() - 1).run();
      }
    };
  }

  private static Runnable scalar(DataType type, Timestamps timestamps, Consumer<Scalar> next) {
    Scalar value = new Scalar(type);
    ValueLimit limit = of(type, timestamps).orElse((values, row) -> {});
    return () -> {
      next.accept(value);
      if (!value.vector().isNull(0)) {
        limit.check(value.vector(), 0);
      }
    };
  }
}
