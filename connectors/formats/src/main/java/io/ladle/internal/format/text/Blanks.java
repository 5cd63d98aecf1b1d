package io.ladle.internal.format.text;

/** The spaces and tabs around a value, which count only in strings. */
final class Blanks {
  private Blanks() {}

  /** The offset after those at a text's start. */
  static int skip(byte[] text, int from, int to) {
    int at = from;
    while (at < to && (text[at] == ' ' || text[at] == '\t')) {
      at++;
    }
    return at;
  }

  /** The offset of those at a text's end. */
  static int trim(byte[] text, int from, int to) {
    int at = to;
    while (at > from && (text[at - 1] == ' ' || text[at - 1] == '\t')) {
      at--;
    }
    return at;
  }
}
