package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;

/**
 * Reads the binary form of {@code numeric}: four 16-bit fields (the count of groups, the first
 * group's power of 10,000, the sign and the scale), then groups of four decimal digits.
 */
final class NumericDecoder {
  static final int HEADER = 8;
  static final int BASE = 10_000;
  static final int NEGATIVE = 0x4000;
  static final int NAN = 0xC000;
  static final int PLUS_INFINITY = 0xD000;
  static final int MINUS_INFINITY = 0xF000;

  private NumericDecoder() {}

  static boolean isFinite(byte[] in, int at) {
    return (BigEndian.getShort(in, at + 4) & 0xFFFF) <= NEGATIVE;
  }

  /** The unscaled value, for a decimal of up to 18 digits. */
  static long toLong(byte[] in, int at, DataType type) {
    boolean negative = isNegative(in, at, type);
    int count = BigEndian.getShort(in, at);
    // The digits that are still to come, up to the last place of the type.
    int wanted = 4 * (BigEndian.getShort(in, at + 2) + 1) + type.scale();
    long value = 0;
    for (int i = 0; wanted > 0; i++, wanted -= 4) {
      int group = i < count ? BigEndian.getShort(in, at + HEADER + 2 * i) : 0;
      if (wanted >= 4) {
        value = value * BASE + group;
      } else {
        value = value * power(wanted) + leading(group, wanted);
      }
    }
    return negative ? -value : value;
  }

  /** Sets a row to the 16 bytes of the unscaled value. */
  static void toWide(byte[] in, int at, DataType type, BytesVector into, int row) {
    boolean negative = isNegative(in, at, type);
    int count = BigEndian.getShort(in, at);
    int wanted = 4 * (BigEndian.getShort(in, at + 2) + 1) + type.scale();
    long high = 0;
    long low = 0;
    for (int i = 0; wanted > 0; i++, wanted -= 4) {
      int group = i < count ? BigEndian.getShort(in, at + HEADER + 2 * i) : 0;
      long factor = power(wanted);
      long bottom = (low & 0xFFFF_FFFFL) * factor + leading(group, wanted);
      long top = (low >>> 32) * factor + (bottom >>> 32);
      low = top << 32 | (bottom & 0xFFFF_FFFFL);
      high = high * factor + (top >>> 32);
    }
    if (negative) {
      low = -low;
      high = low == 0 ? -high : ~high;
    }
    int start = into.allocate(row, 16);
    BigEndian.putLong(into.buffer(), start, high);
    BigEndian.putLong(into.buffer(), start + 8, low);
  }

  /** Sets a row to the text that the server would print. */
  static void toText(byte[] in, int at, BytesVector into, int row) {
    int sign = BigEndian.getShort(in, at + 4) & 0xFFFF;
    if (sign > NEGATIVE) {
      into.set(row, sign == NAN ? "NaN" : sign == PLUS_INFINITY ? "Infinity" : "-Infinity");
      return;
    }
    int count = BigEndian.getShort(in, at) & 0xFFFF;
    int weight = BigEndian.getShort(in, at + 2);
    int scale = BigEndian.getShort(in, at + 6);
    int whole = 1;
    if (count > 0 && weight >= 0) {
      int first = BigEndian.getShort(in, at + HEADER);
      whole = 4 * weight + (first >= 1000 ? 4 : first >= 100 ? 3 : first >= 10 ? 2 : 1);
    }
    int to = into.allocate(row, (sign == NEGATIVE ? 1 : 0) + whole + (scale > 0 ? scale + 1 : 0));
    byte[] out = into.buffer();
    if (sign == NEGATIVE) {
      out[to++] = '-';
    }
    for (int place = whole - 1; place >= -scale; place--) {
      if (place == -1) {
        out[to++] = '.';
      }
      int index = weight - (place >> 2);
      int group = index >= 0 && index < count ? BigEndian.getShort(in, at + HEADER + 2 * index) : 0;
      out[to++] = (byte) ('0' + leading(group, 4 - (place & 3)) % 10);
    }
  }

  /** Any {@code numeric(p,s)} may hold NaN, though none holds an infinity. */
  static ValueException notFinite(DataType type) {
    return new ValueException(
        "NaN does not fit " + type + "; make the column \"string\" in the source's \"types\"");
  }

  private static boolean isNegative(byte[] in, int at, DataType type) {
    if (in[at + 4] < 0) {
      throw notFinite(type);
    }
    return in[at + 4] != 0;
  }

  /** Ten to the power of a count of digits, of which a group has at most four. */
  private static int power(int digits) {
    return digits >= 4 ? BASE : digits == 2 ? 100 : digits == 1 ? 10 : 1000;
  }

  /** A group's first digits. The divisors are constants, which need no division. */
  private static int leading(int group, int digits) {
    return digits >= 4
        ? group
        : digits == 2 ? group / 100 : digits == 1 ? group / 1000 : group / 10;
  }
}
