package io.ladle.internal.jdbc.source;

import io.ladle.api.data.DataType;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * The digits that a column's numbers have, and the decimal that holds them with room to grow.
 *
 * @param whole the most digits before the point
 * @param fraction no number has more after it, not counting zeros at its end
 */
record DecimalRoom(int whole, int fraction) {
  /** It leaves 20 digits before the point, which hold any 64-bit number. */
  static final int USUAL_SCALE = 18;

  /** Fewer digits than these before the point would soon be too few for a sum. */
  private static final int SPARE_WHOLE = 4;

  private static final int DIGITS = DataType.MAX_DECIMAL_DIGITS;

  static int wholeDigits(BigDecimal number) {
    return number.signum() == 0 ? 0 : Math.max(0, number.precision() - number.scale());
  }

  boolean fits(DataType decimal) {
    return fraction <= decimal.scale() && whole <= decimal.precision() - decimal.scale();
  }

  boolean fitsUsual() {
    return fraction <= USUAL_SCALE && whole + SPARE_WHOLE <= DIGITS - USUAL_SCALE;
  }

  /** Unusual numbers get half of the spare digits on each side. */
  Optional<DataType> decimal() {
    int spare = DIGITS - whole - fraction;
    return spare < 0
        ? Optional.empty()
        : Optional.of(DataType.decimal(DIGITS, fitsUsual() ? USUAL_SCALE : fraction + spare / 2));
  }
}
