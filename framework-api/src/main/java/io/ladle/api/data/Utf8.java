package io.ladle.api.data;

/** Steps through UTF-8 bytes by whole characters. */
public final class Utf8 {
  private Utf8() {}

  /** Where the character after the one at {@code at} starts. */
  public static int next(byte[] text, int at, int end) {
    int next = at + 1;
    while (next < end && continues(text[next])) {
      next++;
    }
    return next;
  }

  /** Where the character before {@code at} starts. */
  public static int previous(byte[] text, int at, int start) {
    int previous = at - 1;
    while (previous > start && continues(text[previous])) {
      previous--;
    }
    return previous;
  }

  private static boolean continues(byte part) {
    return (part & 0xc0) == 0x80;
  }
}
