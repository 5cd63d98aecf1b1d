package io.ladle.internal.format.text;

import io.ladle.api.data.DataType;

/** What some numbers need of a type, when they are read in one way. */
final class NumberProfile {
  /** One of them is NaN or an infinity. */
  static final int NOT_FINITE = 1 << 8;

  /** One of them would not come back from a double. */
  static final int NO_DOUBLE = 1 << 9;

  /** One of them is a whole number that no long holds. */
  static final int NO_LONG = 1 << 10;

  /** Numbers may grow by this many digits and still fit. */
  private static final int ROOM = 3;

  private static final int CENTS = 2;
  private static final int LONG_FRACTION = 9;

  /** Those of {@link NumberScanner}, and the ones above. */
  int traits;

  private int whole;
  private int scale;
  private int leastScale = Integer.MAX_VALUE;

  void add(int wholeDigits, int fractionDigits, int more) {
    whole = Math.max(whole, wholeDigits);
    scale = Math.max(scale, fractionDigits);
    leastScale = Math.min(leastScale, fractionDigits);
    traits |= more;
  }

  void add(NumberProfile other) {
    whole = Math.max(whole, other.whole);
    scale = Math.max(scale, other.scale);
    leastScale = Math.min(leastScale, other.leastScale);
    traits |= other.traits;
  }

  boolean isEmpty() {
    return leastScale == Integer.MAX_VALUE;
  }

  boolean has(int trait) {
    return (traits & trait) != 0;
  }

  /** Whether none has more digits than a version such as 2024.100. */
  boolean mayBeVersions() {
    return whole <= 4 && scale <= 3;
  }

  private boolean mayBeCodes() {
    return has(NumberScanner.LEDGER | NO_LONG)
        || (has(NumberScanner.GROUPS) && !has(NumberScanner.AMOUNT));
  }

  /** A type that holds each of them exactly, and is likely to hold the next file's. */
  DataType type() {
    boolean fraction = has(NumberScanner.FRACTION);
    if (isEmpty() || (!fraction && mayBeCodes())) {
      return DataType.STRING;
    }
    if (has(NOT_FINITE)) {
      // Not every database has NaN among its floats, and each has some place for a numeric.
      return DataType.NUMERIC;
    }
    if (!fraction) {
      return DataType.INT64;
    }
    int most = DataType.MAX_DECIMAL_DIGITS;
    boolean even = leastScale == scale;
    if (!has(NO_DOUBLE) && ((scale > LONG_FRACTION && !even) || whole + scale + ROOM > most)) {
      return DataType.FLOAT64;
    }
    if (whole + scale > most) {
      return DataType.NUMERIC;
    }
    // Where zeros at the end are left out, the longest fraction so far may not be the longest.
    int roomy = scale <= CENTS ? CENTS : even ? scale : scale <= 4 ? 4 : (scale + 2) / 3 * 3;
    int kept = Math.min(roomy, most - whole);
    int few = DataType.MAX_LONG_DIGITS;
    return DataType.decimal(whole + ROOM + kept <= few ? few : most, kept);
  }
}
