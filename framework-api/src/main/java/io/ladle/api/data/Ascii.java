package io.ladle.api.data;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Digits and words in byte arrays, as every text form needs them. */
final class Ascii {
  private static final int MOST_QUOTED = 80;
  private static final long ZEROS = 0x3030303030303030L;
  private static final long DATE_HYPHENS = ((long) '-' << 32) | ((long) '-' << 56);
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long[] POWERS = new long[19];
  private static final byte[] PAIRS = new byte[200];

  static {
    POWERS[0] = 1;
    for (int i = 1; i < POWERS.length; i++) {
      POWERS[i] = POWERS[i - 1] * 10;
    }
    for (int i = 0; i < 100; i++) {
      PAIRS[2 * i] = (byte) ('0' + i / 10);
      PAIRS[2 * i + 1] = (byte) ('0' + i % 10);
    }
  }

  private Ascii() {}

  /** Ten to a power from 0 to 18. */
  static long power(int exponent) {
    return POWERS[exponent];
  }

  /** The number of digits of a value that is not negative; 0 has none. */
  static int digitCount(long value) {
    int guess = ((64 - Long.numberOfLeadingZeros(value)) * 1233) >>> 12;
    return value >= POWERS[guess] ? guess + 1 : guess;
  }

  /** Prints a value below 100 as two digits. */
  static int putPair(int value, byte[] out, int at) {
    out[at] = PAIRS[2 * value];
    out[at + 1] = PAIRS[2 * value + 1];
    return at + 2;
  }

  /** Prints a value that is not negative in exactly {@code count} digits, which must hold it. */
  static int putDigits(long value, int count, byte[] out, int at) {
    long rest = value;
    int next = at + count;
    while (next - at >= 2) {
      long higher = rest / 100;
      next -= 2;
      putPair((int) (rest - higher * 100), out, next);
      rest = higher;
    }
    if (next > at) {
      out[at] = (byte) ('0' + rest);
    }
    return at + count;
  }

  /**
   * Prints a value that is not negative, with zeros in front up to {@code least} digits, which is
   * from 1 to 8. It may spoil the seven bytes after the text.
   */
  static int putNumber(long value, int least, byte[] out, int at) {
    if (value >= 100_000_000) {
      return putDigits(value, digitCount(value), out, at);
    }
    // No branch depends on the length, which the processor cannot foresee.
    long digits = eightDigits((int) value);
    int zeros = Math.min(Long.numberOfTrailingZeros(digits) >>> 3, Long.BYTES - least);
    WORDS.set(out, at, (digits | ZEROS) >>> (zeros << 3));
    return at + Long.BYTES - zeros;
  }

  /** Prints a date whose year has four digits. */
  static int putDate(int year, int month, int day, byte[] out, int at) {
    long text = eightDigits(year * 10_000 + month * 100 + day) | ZEROS;
    WORDS.set(out, at, (text & 0xffffffffL) | ((text & 0xffff00000000L) << 8) | DATE_HYPHENS);
    out[at + 8] = (byte) (text >>> 48);
    out[at + 9] = (byte) (text >>> 56);
    return at + 10;
  }

  /** A digit in each byte, the first in the lowest: all lanes divide by 100, and then by 10. */
  private static long eightDigits(int value) {
    int high = value / 10_000;
    long fours = high | ((long) (value - high * 10_000) << 32);
    long hundreds = ((fours * 10_486) >>> 20) & 0x7f0000007fL;
    long twos = hundreds | ((fours - hundreds * 100) << 16);
    long tens = ((twos * 103) >>> 10) & 0x000f000f000f000fL;
    return tens | ((twos - tens * 10) << 8);
  }

  /** The offset of the first byte that is not ASCII, or else {@code to}. */
  static int skip(byte[] text, int from, int to) {
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long tops = (long) WORDS.get(text, at) & 0x8080808080808080L;
      if (tops != 0) {
        return at + (Long.numberOfTrailingZeros(tops) >>> 3);
      }
    }
    while (at < to && text[at] >= 0) {
      at++;
    }
    return at;
  }

  static int put(String word, byte[] out, int at) {
    for (int i = 0; i < word.length(); i++) {
      out[at + i] = (byte) word.charAt(i);
    }
    return at + word.length();
  }

  static boolean isDigit(byte value) {
    return value >= '0' && value <= '9';
  }

  static boolean isSpace(byte value) {
    return value <= ' ' && (value == ' ' || value == '\t');
  }

  /** The offset after the sign that a text may start with. */
  static int afterSign(byte[] text, int from, int to) {
    return from < to && (text[from] == '-' || text[from] == '+') ? from + 1 : from;
  }

  /** Whether a text is the given lower-case word, in any letter case. */
  static boolean is(String word, byte[] text, int from, int to) {
    return to - from == word.length() && startsWith(word, text, from, to);
  }

  static boolean startsWith(String word, byte[] text, int from, int to) {
    if (to - from < word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      int letter = text[from + i];
      if ((letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** 1 or -1 if a text spells an infinity, else 0. */
  static int infinity(byte[] text, int from, int to) {
    int word = afterSign(text, from, to);
    if (is("infinity", text, word, to) || is("inf", text, word, to)) {
      return text[from] == '-' ? -1 : 1;
    }
    return 0;
  }

  /** The refusal of a text, which is quoted on one line and cut short if it is long. */
  static ValueException refuse(byte[] text, int from, int to, String fault) {
    int end = Math.min(to, from + MOST_QUOTED);
    while (end < to && end > from && (text[end] & 0xc0) == 0x80) {
      end--;
    }
    StringBuilder message = new StringBuilder("\"");
    new String(text, from, end - from, StandardCharsets.UTF_8)
        .chars()
        .forEach(
            c -> message.append(Character.isISOControl(c) ? "\\x%02x".formatted(c) : (char) c));
    return new ValueException(message.append(end < to ? "...\" " : "\" ").append(fault).toString());
  }
}
