package io.ladle.api.data;

import java.nio.charset.StandardCharsets;
import java.util.OptionalInt;

/** The words that text may have for true and false, in any letter case. */
public final class TruthWords {
  static final int NEITHER = -1;

  private TruthWords() {}

  /** The 1 or 0 that a word stands for, if it is one of them. Spaces around it do not count. */
  public static OptionalInt valueOf(String word) {
    byte[] text = word.strip().getBytes(StandardCharsets.UTF_8);
    int value = valueOf(text, 0, text.length);
    return value == NEITHER ? OptionalInt.empty() : OptionalInt.of(value);
  }

  static int valueOf(byte[] text, int from, int to) {
    int letter = to - from == 1 ? Character.toLowerCase(text[from] & 0xff) : 0;
    if (letter == 't' || letter == '1' || letter == 'y') {
      return 1;
    }
    if (letter == 'f' || letter == '0' || letter == 'n') {
      return 0;
    }
    if (Ascii.is("true", text, from, to)
        || Ascii.is("yes", text, from, to)
        || Ascii.is("on", text, from, to)) {
      return 1;
    }
    if (Ascii.is("false", text, from, to)
        || Ascii.is("no", text, from, to)
        || Ascii.is("off", text, from, to)) {
      return 0;
    }
    return NEITHER;
  }
}
