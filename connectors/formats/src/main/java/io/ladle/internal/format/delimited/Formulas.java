package io.ladle.internal.format.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.option.Option;

/**
 * Keeps a spreadsheet from running text: an apostrophe goes before what looks like a formula. So it
 * does before such text that has apostrophes already, and a reader takes exactly one off again.
 */
final class Formulas {
  static final Option<Boolean> KEY =
      Option.flag(
              "spreadsheet",
              "Whether the file is for a spreadsheet. It then has a byte-order mark, and an"
                  + " apostrophe before any text that looks like a formula.")
          .orElse(false);

  static final byte GUARD = '\'';

  private static final String STARTS = "=+-@\t\r\n";

  /** Some editions of Excel take the full-width forms too. */
  private static final String WIDE_STARTS = "\uff1d\uff0b\uff0d\uff20";

  private static final byte WIDE_LEAD = (byte) 0xef;
  private static final int WIDE_LENGTH = 3;

  private Formulas() {}

  static boolean needsGuard(byte[] text, int from, int to) {
    int at = from;
    while (at < to && (text[at] == GUARD || text[at] == ' ')) {
      at++;
    }
    return at < to
        && (STARTS.indexOf(text[at]) >= 0
            || (text[at] == WIDE_LEAD
                && to - at >= WIDE_LENGTH
                && WIDE_STARTS.contains(new String(text, at, WIDE_LENGTH, UTF_8))));
  }

  static boolean isGuarded(byte[] text, int from, int to) {
    return from < to && text[from] == GUARD && needsGuard(text, from, to);
  }

  static String guard(String name) {
    byte[] text = name.getBytes(UTF_8);
    return needsGuard(text, 0, text.length) ? (char) GUARD + name : name;
  }

  static String unguard(String name) {
    byte[] text = name.getBytes(UTF_8);
    return isGuarded(text, 0, text.length) ? name.substring(1) : name;
  }
}
