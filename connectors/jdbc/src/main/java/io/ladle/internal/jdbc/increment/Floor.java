package io.ladle.internal.jdbc.increment;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Where reading starts.
 *
 * @param value the lowest value, or null if there is no bound
 * @param inclusive whether that value itself is read
 */
record Floor(@Nullable BigDecimal value, boolean inclusive) {
  static final Floor NONE = new Floor(null, false);

  /** The one of the two that leaves less to read. */
  Floor max(Floor other) {
    return other.isAbove(this) ? other : this;
  }

  /** Whether it leaves less to read than another. */
  boolean isAbove(Floor other) {
    if (value == null || other.value == null) {
      return value != null;
    }
    int order = value.compareTo(other.value);
    return order > 0 || (order == 0 && !inclusive && other.inclusive);
  }

  /** Its value as a position stores it. */
  String print(Axis axis) {
    return value == null ? "" : axis.print(value);
  }

  boolean admits(BigDecimal candidate) {
    return value == null || candidate.compareTo(value) >= (inclusive ? 0 : 1);
  }

  /** The condition for the rows that are read. */
  String above(Axis axis) {
    return value == null ? axis.isNotNull() : axis.above(value, inclusive);
  }

  /** The condition for the others, but for NULLs. */
  String below(Axis axis) {
    return value == null ? "1 = 0" : axis.below(value, !inclusive);
  }
}
