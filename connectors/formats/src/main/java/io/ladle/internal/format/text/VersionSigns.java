package io.ladle.internal.format.text;

import java.util.BitSet;

/**
 * Tells a column of versions, in which 3.1 and 3.10 differ, from one of numbers. Two things show
 * it: both spellings of one number, or a tenth release such as 3.10 beside an earlier one such as
 * 3.9. Prices such as 1.50 and 2.5 show neither.
 */
final class VersionSigns {
  private static final int MAJORS = 1000;
  private static final int FIRST_YEAR = 1900;
  private static final int YEARS = 200;
  private static final int MAJOR_DIGITS = 4;

  // Ten bits for each major version, by the digit after the point: of 3.1, and of 3.10.
  private final BitSet bare = new BitSet(0);
  private final BitSet padded = new BitSet(0);

  /** Takes note of a number's text, which has no blanks around it. */
  void add(byte[] text, int from, int to) {
    if (to - from > 2 && text[to - 2] == '.') {
      set(bare, text, from, to - 2);
    } else if (to - from > 3 && text[to - 1] == '0' && text[to - 3] == '.' && text[to - 2] != '0') {
      set(padded, text, from, to - 3);
    }
  }

  private static void set(BitSet seen, byte[] text, int from, int point) {
    int minor = text[point + 1] - '0';
    if (point - from > MAJOR_DIGITS || minor < 0 || minor > 9) {
      return;
    }
    int major = 0;
    for (int at = from; at < point; at++) {
      if (text[at] < '0' || text[at] > '9') {
        return;
      }
      major = major * 10 + text[at] - '0';
    }
    if (major < MAJORS) {
      seen.set(major * 10 + minor);
    } else if (major >= FIRST_YEAR && major < FIRST_YEAR + YEARS) {
      seen.set((MAJORS + major - FIRST_YEAR) * 10 + minor);
    }
  }

  void add(VersionSigns other) {
    bare.or(other.bare);
    padded.or(other.padded);
  }

  boolean areShown() {
    return bare.intersects(padded)
        || padded.stream().anyMatch(bit -> bit % 10 == 1 && !bare.get(bit - 1, bit + 9).isEmpty());
  }
}
