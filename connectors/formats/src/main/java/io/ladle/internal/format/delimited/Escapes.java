package io.ladle.internal.format.delimited;

import io.ladle.api.option.Option;
import io.ladle.api.option.Options;

/** What a backslash means in a field of CSV. */
enum Escapes {
  /** Itself. */
  NONE,
  /** What it does in the text of COPY. */
  POSTGRES,
  /** What it does in the text of SELECT INTO OUTFILE, and so of mysqldump --tab. */
  MYSQL,
  /** Inside quotes, it makes a quote or a backslash plain. */
  SPARK;

  static final Option<Escapes> KEY =
      Option.choice(
          "escapes",
          "What backslashes mean: postgres or mysql for that database's dump, spark for"
              + " \\\" inside quotes, or none if they are data.",
          Escapes.class);

  /** Those of a dump. Spark's belong to the syntax, and leave nothing to do here. */
  static Escapes of(Options options) {
    return options.find(KEY).filter(escapes -> escapes != SPARK).orElse(NONE);
  }

  /** Copies a field without its escapes, and returns its length. */
  int unescape(byte[] text, int from, int to, byte[] out) {
    int length = 0;
    int at = from;
    while (at < to) {
      byte value = text[at++];
      if (value != '\\' || at == to) {
        out[length++] = value;
        continue;
      }
      int radix = text[at] == 'x' ? 16 : 8;
      int first = radix == 16 ? at + 1 : at;
      int end = first;
      int code = 0;
      while (this == POSTGRES
          && end < Math.min(to, at + 3)
          && Character.digit(text[end], radix) >= 0) {
        code = code * radix + Character.digit(text[end++], radix);
      }
      out[length++] = (byte) (end > first ? code : letter(text[at]));
      at = end > first ? end : at + 1;
    }
    return length;
  }

  private int letter(byte after) {
    return switch (after) {
      case 'b' -> '\b';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case '0' -> 0;
      case 'f' -> this == POSTGRES ? '\f' : after;
      case 'v' -> this == POSTGRES ? 0x0b : after;
      case 'Z' -> this == MYSQL ? 0x1a : after;
      default -> after;
    };
  }
}
