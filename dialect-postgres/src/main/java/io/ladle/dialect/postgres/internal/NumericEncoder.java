package io.ladle.dialect.postgres.internal;

import static io.ladle.dialect.postgres.internal.NumericDecoder.BASE;
import static io.ladle.dialect.postgres.internal.NumericDecoder.HEADER;

import io.ladle.api.data.ValueException;
import java.sql.SQLException;

/**
 * Writes the binary form of {@code numeric}, which {@link NumericDecoder} describes. The server
 * drops groups of zeros at either end.
 */
final class NumericEncoder {
  private static final int MAX_WHOLE_DIGITS = 131_072;
  private static final int MAX_SCALE = 16_383;

  private NumericEncoder() {}

  /** Writes an unscaled value of up to 18 digits, and gives the length, which is at most 20. */
  static int fromLong(long unscaled, int scale, byte[] out, int at) {
    long size = Math.abs(unscaled);
    // The last group holds what is left of the fraction, padded with zeros.
    long rest =
        switch (scale & 3) {
          case 1 -> size / 10;
          case 2 -> size / 100;
          case 3 -> size / 1000;
          default -> size / BASE;
        };
    long last =
        switch (scale & 3) {
          case 1 -> (size - rest * 10) * 1000;
          case 2 -> (size - rest * 100) * 100;
          case 3 -> (size - rest * 1000) * 10;
          default -> size - rest * BASE;
        };
    int count = 1;
    for (long left = rest; left > 0; left /= BASE) {
      count++;
    }
    header(
        count,
        count - 1 - (scale + 3) / 4,
        unscaled < 0 ? NumericDecoder.NEGATIVE : 0,
        scale,
        out,
        at);
    int to = at + HEADER + 2 * (count - 1);
    BigEndian.putShort(out, to, (int) last);
    for (; rest > 0; rest /= BASE) {
      to -= 2;
      BigEndian.putShort(out, to, (int) (rest % BASE));
    }
    return HEADER + 2 * count;
  }

  /** Writes the length and the value of plain digits, of NaN or of an infinity. */
  static void fromText(byte[] text, int start, int end, CopyBuffer out) throws SQLException {
    boolean negative = text[start] == '-';
    int first = negative ? start + 1 : start;
    if (text[first] > '9') {
      int infinity = negative ? NumericDecoder.MINUS_INFINITY : NumericDecoder.PLUS_INFINITY;
      out.putInt(HEADER);
      int at = out.reserve(HEADER);
      header(0, 0, text[first] == 'N' ? NumericDecoder.NAN : infinity, 0, out.bytes(), at);
      out.advanceTo(at + HEADER);
      return;
    }
    int point = first;
    while (point < end && text[point] != '.') {
      point++;
    }
    int scale = Math.max(end - point - 1, 0);
    if (point - first > MAX_WHOLE_DIGITS || scale > MAX_SCALE) {
      throw new ValueException(
          "numeric holds up to 131,072 digits before the point and 16,383 after it");
    }
    int whole = (point - first + 3) / 4;
    int count = whole + (scale + 3) / 4;
    out.putInt(HEADER + 2 * count);
    int at = out.reserve(HEADER + 2 * count);
    header(count, whole - 1, negative ? NumericDecoder.NEGATIVE : 0, scale, out.bytes(), at);
    for (int i = 0; i < count; i++) {
      int from = point + 4 * (i - whole) + (i < whole ? 0 : 1);
      int group = 0;
      for (int digit = from; digit < from + 4; digit++) {
        group = group * 10 + (digit >= first && digit < end ? text[digit] - '0' : 0);
      }
      BigEndian.putShort(out.bytes(), at + HEADER + 2 * i, group);
    }
    out.advanceTo(at + HEADER + 2 * count);
  }

  private static void header(int count, int weight, int sign, int scale, byte[] out, int at) {
    BigEndian.putInt(out, at, count << 16 | (weight & 0xFFFF));
    BigEndian.putInt(out, at + 4, sign << 16 | scale);
  }
}
