package io.ladle.api.data;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * The text of floats. Java 17 prints more digits than needed and allocates, so the shortest ones
 * are found here, by Giulietti's Schubfach method.
 */
final class FloatText {
  private static final int LEAST_POWER = -343;
  private static final int GREATEST_POWER = 324;

  /** The first 128 bits of each power of ten, rounded up: the high half, then the low one. */
  private static final long[] POWERS = new long[2 * (GREATEST_POWER - LEAST_POWER + 1)];

  /** A double holds this many digits of any number, and the powers of ten up to it exactly. */
  private static final int SAFE_DIGITS = 15;

  static {
    BigInteger power = BigInteger.ONE;
    for (int exponent = 0; exponent <= -LEAST_POWER; exponent++) {
      if (exponent <= GREATEST_POWER) {
        store(exponent, power, BigInteger.ONE);
      }
      store(-exponent, BigInteger.ONE, power);
      power = power.multiply(BigInteger.TEN);
    }
  }

  private FloatText() {}

  private static void store(int exponent, BigInteger numerator, BigInteger denominator) {
    int shift = 127 - log2OfPower(exponent);
    BigInteger[] parts =
        numerator
            .shiftLeft(Math.max(shift, 0))
            .divideAndRemainder(denominator.shiftLeft(Math.max(-shift, 0)));
    BigInteger bits = parts[0].add(BigInteger.valueOf(parts[1].signum()));
    POWERS[2 * (exponent - LEAST_POWER)] = bits.shiftRight(Long.SIZE).longValue();
    POWERS[2 * (exponent - LEAST_POWER) + 1] = bits.longValue();
  }

  private static int log2OfPower(int exponent) {
    return (exponent * 1741647) >> 19;
  }

  /** The top 64 bits of a factor below 2^63 times a power's bits, made odd if more follow. */
  private static long scale(long factor, int exponent) {
    long high = POWERS[2 * (exponent - LEAST_POWER)];
    long low = POWERS[2 * (exponent - LEAST_POWER) + 1];
    long carried = Math.multiplyHigh(low, factor) + (low < 0 ? factor : 0);
    long middle = high * factor + carried;
    long top = Math.multiplyHigh(high, factor) + factor;
    if (Long.compareUnsigned(middle, carried) < 0) {
      top++;
    }
    return middle >>> 1 == 0 ? top : top | 1;
  }

  /** The power of two of the last bit of a positive number. */
  private static int lastBit(double value, boolean single) {
    return single
        ? Math.max(Math.getExponent(value), Float.MIN_EXPONENT) - 23
        : Math.max(Math.getExponent(value), Double.MIN_EXPONENT) - 52;
  }

  /** Whether the number below a positive one is closer than the one above. */
  private static boolean isLopsided(double value, boolean single) {
    return Double.doubleToRawLongBits(value) << 12 == 0
        && Math.getExponent(value) > (single ? Float.MIN_EXPONENT : Double.MIN_EXPONENT);
  }

  /** The power of ten of the last of the {@link #digits}. */
  private static int exponent(double value, boolean single) {
    return (lastBit(value, single) * 1262611 - (isLopsided(value, single) ? 524031 : 0)) >> 22;
  }

  /** The shortest digits that tell a positive number from its neighbours, and some zeros. */
  private static long digits(double value, boolean single, int exponent) {
    int lastBit = lastBit(value, single);
    long bits = (long) Math.scalb(value, -lastBit);
    int shift = lastBit + log2OfPower(-exponent) + 1;
    long odd = bits & 1;
    long lower = scale((4 * bits - (isLopsided(value, single) ? 1 : 2)) << shift, -exponent) + odd;
    long upper = scale((4 * bits + 2) << shift, -exponent) - odd;
    long exact = scale((4 * bits) << shift, -exponent);
    long below = exact >> 2;
    if (below >= 10) {
      long round = below / 10 * 10;
      if ((lower <= 4 * round) != (4 * round + 40 <= upper)) {
        return lower <= 4 * round ? round : round + 10;
      }
    }
    if ((lower <= 4 * below) != (4 * below + 4 <= upper)) {
      return lower <= 4 * below ? below : below + 1;
    }
    long half = 4 * below + 2;
    return exact > half || (exact == half && (below & 1) != 0) ? below + 1 : below;
  }

  static int print(double signed, boolean single, byte[] out, int at) {
    if (Double.isNaN(signed)) {
      return Ascii.put("NaN", out, at);
    }
    int next = at;
    if (Double.doubleToRawLongBits(signed) < 0) {
      out[next++] = '-';
    }
    double value = Math.abs(signed);
    if (value == 0 || Double.isInfinite(value)) {
      return Ascii.put(value == 0 ? "0" : "Infinity", out, next);
    }
    int exponent = exponent(value, single);
    long digits = digits(value, single, exponent);
    for (; digits % 10_000 == 0; exponent += 4) {
      digits /= 10_000;
    }
    for (; digits % 10 == 0; exponent++) {
      digits /= 10;
    }
    int count = Ascii.digitCount(digits);
    int whole = count + exponent;
    if (whole < -3 || whole > SAFE_DIGITS) {
      next = DecimalText.print(digits, count - 1, out, next);
      next = Ascii.put(whole > 0 ? "e+" : "e-", out, next);
      return Ascii.putNumber(Math.abs(whole - 1), 2, out, next);
    }
    if (whole <= 0) {
      return Ascii.putDigits(digits, -exponent, out, Ascii.put("0.", out, next));
    }
    return exponent >= 0
        ? Ascii.putDigits(digits * Ascii.power(exponent), whole, out, next)
        : DecimalText.print(digits, -exponent, out, next);
  }

  static double parse(byte[] text, int from, int to, DataType type) {
    boolean single = type.kind() == DataType.Kind.FLOAT32;
    int next = Ascii.afterSign(text, from, to);
    long digits = 0;
    int seen = 0;
    int point = -1;
    for (; next < to && digits < Ascii.power(17); next++) {
      if (Ascii.isDigit(text[next])) {
        digits = digits * 10 + (text[next] - '0');
        seen++;
      } else if (text[next] == '.' && point < 0) {
        point = seen;
      } else {
        break;
      }
    }
    int exponent = point < 0 ? 0 : point - seen;
    if (next < to && (text[next] | 0x20) == 'e') {
      int first = Ascii.afterSign(text, next + 1, to);
      int end = first;
      int power = 0;
      for (; end < to && end < first + 3 && Ascii.isDigit(text[end]); end++) {
        power = power * 10 + (text[end] - '0');
      }
      if (end > first) {
        exponent += text[next + 1] == '-' ? -power : power;
        next = end;
      }
    }
    double value = next == to && seen > 0 ? quickly(digits, exponent, single) : Double.NaN;
    if (Double.isNaN(value)) {
      value = slowly(text, from, to, type);
    }
    return text[from] == '-' ? -value : value;
  }

  /** The number with these digits, or NaN if that takes more work. */
  private static double quickly(long digits, int exponent, boolean single) {
    if (digits == 0) {
      return 0;
    }
    if (!single && digits < Ascii.power(SAFE_DIGITS) && exponent <= 0 && exponent >= -SAFE_DIGITS) {
      return (double) digits / (double) Ascii.power(-exponent);
    }
    if (exponent < LEAST_POWER || exponent > GREATEST_POWER) {
      return Double.NaN;
    }
    int shift = Long.numberOfLeadingZeros(digits) - 1;
    double guess =
        Math.scalb((double) scale(digits << shift, exponent), log2OfPower(exponent) + 1 - shift);
    double value = single ? (float) guess : guess;
    if (value == 0 || Double.isInfinite(value)) {
      return Double.NaN;
    }
    // The guess is proved right if it would be printed with the same digits.
    int printed = exponent(value, single);
    int zeros = exponent - printed;
    int count = Ascii.digitCount(digits);
    if (zeros < 0 || count + zeros > DataType.MAX_LONG_DIGITS) {
      return Double.NaN;
    }
    return digits * Ascii.power(zeros) == digits(value, single, printed) ? value : Double.NaN;
  }

  /** The magnitude of any spelling. It is refused if the float differs from it in a digit. */
  private static double slowly(byte[] text, int from, int to, DataType type) {
    if (Ascii.is("nan", text, from, to)) {
      return Double.NaN;
    }
    if (Ascii.infinity(text, from, to) != 0) {
      return Double.POSITIVE_INFINITY;
    }
    BigDecimal exact = DecimalText.number(text, from, to).abs();
    String digits = exact.toString();
    double value =
        type.kind() == DataType.Kind.FLOAT32
            ? Float.parseFloat(digits)
            : Double.parseDouble(digits);
    if (Double.isInfinite(value) || (value == 0 && exact.signum() != 0)) {
      throw DecimalText.tooLarge(text, from, to, type);
    }
    if (new BigDecimal(value).subtract(exact).abs().compareTo(exact.stripTrailingZeros().ulp())
        >= 0) {
      throw Ascii.refuse(text, from, to, "has more digits than " + type + " keeps");
    }
    return value;
  }
}
