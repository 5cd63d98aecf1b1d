package io.ladle.internal.format.text;

/** Finds the values of a text that is not one to a line: those of arrays, or a run of objects. */
final class JsonFraming {
  /** Whether an array was opened and is not yet closed. */
  boolean inArray;

  /** Takes a byte between two values, or returns false if a value starts with it. */
  boolean skips(byte value) {
    if (value == (inArray ? ']' : '[')) {
      inArray = !inArray;
      return true;
    }
    return value == ' '
        || value == '\n'
        || value == '\r'
        || value == '\t'
        || (inArray && value == ',');
  }

  /** The offset after the value that starts at an offset, or -1 if it goes on past the limit. */
  static int end(byte[] text, int start, int limit) {
    int depth = 0;
    boolean inString = false;
    for (int at = start; at < limit; at++) {
      byte value = text[at];
      if (inString) {
        at += value == '\\' ? 1 : 0;
        inString = value != '"';
      } else if (depth == 0 && at > start && (value == ',' || value == ']' || value == '\n')) {
        return at;
      } else if (value == '{' || value == '[') {
        depth++;
      } else if ((value == '}' || value == ']') && --depth <= 0) {
        return at + 1;
      } else {
        inString = value == '"';
      }
    }
    return -1;
  }
}
