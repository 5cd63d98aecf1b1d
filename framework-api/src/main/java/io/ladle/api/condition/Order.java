package io.ladle.api.condition;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import java.util.Arrays;
import java.util.Optional;

/** Compares two values that are not NULL, and allocates nothing. It serves one thread. */
@FunctionalInterface
interface Order {
  /**
   * Negative, zero or positive, as the left value is less than, equal to or more than the right.
   */
  int compare(ColumnVector left, int leftRow, ColumnVector right, int rightRow);

  /** The order between the values of two types, if there is one. */
  static Optional<Order> between(DataType left, DataType right) {
    if (left.isDouble() && right.isDouble()) {
      // Adding zero turns -0 into 0. NaN equals itself and is the greatest, as in PostgreSQL.
      return Optional.of(
          (a, i, b, j) ->
              Double.compare(((DoubleVector) a).get(i) + 0.0, ((DoubleVector) b).get(j) + 0.0));
    }
    Order longs = (a, i, b, j) -> Long.compare(((LongVector) a).get(i), ((LongVector) b).get(j));
    if (isExactNumber(left) && isExactNumber(right)) {
      boolean alike = left.isLong() && right.isLong() && left.scale() == right.scale();
      return Optional.of(alike ? longs : new DigitOrder(left, right));
    }
    if (left.kind() != right.kind()
        || (left.hasTicks() && left.ticksPerSecond() != right.ticksPerSecond())) {
      return Optional.empty();
    }
    return Optional.of(
        left.isLong() ? longs : (a, i, b, j) -> bytes((BytesVector) a, i, (BytesVector) b, j));
  }

  static boolean isExactNumber(DataType type) {
    return switch (type.kind()) {
      case INT8, INT16, INT32, INT64, DECIMAL, NUMERIC -> true;
      default -> false;
    };
  }

  private static int bytes(BytesVector a, int i, BytesVector b, int j) {
    return Arrays.compareUnsigned(
        a.buffer(),
        a.start(i),
        a.start(i) + a.length(i),
        b.buffer(),
        b.start(j),
        b.start(j) + b.length(j));
  }
}
