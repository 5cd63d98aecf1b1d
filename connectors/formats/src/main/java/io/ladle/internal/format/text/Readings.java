package io.ladle.internal.format.text;

/**
 * The two ways to read a value such as 01/02/2024 or 1,234, as the bits of a set. Dates and numbers
 * share the bits, since a column is one or the other.
 */
final class Readings {
  static final int NONE = 0;
  static final int DAY_FIRST = 1;
  static final int MONTH_FIRST = 2;
  static final int DECIMAL_POINT = 1;
  static final int DECIMAL_COMMA = 2;
  static final int BOTH = 3;

  static final String SET_ORDER = "set \"dateFormat\" to \"d%1$cM%1$cyyyy\" or \"M%1$cd%1$cyyyy\"";
  static final String SET_MARK = "set \"decimalSeparator\" to \".\" or \",\"";

  private Readings() {}

  static char decimalMark(int reading) {
    return reading == DECIMAL_COMMA ? ',' : '.';
  }

  /**
   * The decimal mark of a column that shows none, from those of its file. Coordinates such as
   * 48.137 are often pasted beside decimal commas, so a column of nothing else stays in doubt.
   */
  static int borrowed(int ofFile, boolean allPointed) {
    return ofFile == DECIMAL_COMMA && allPointed ? NONE : ofFile;
  }
}
