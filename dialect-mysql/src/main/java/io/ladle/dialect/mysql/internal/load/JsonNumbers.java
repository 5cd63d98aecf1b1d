package io.ladle.dialect.mysql.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ValueException;
import java.math.BigDecimal;
import java.math.MathContext;

/** Finds the numbers that MySQL's JSON would round: it has only 64-bit integers and doubles. */
final class JsonNumbers {
  /** A double keeps any number of this many digits. */
  private static final int SAFE_LENGTH = 15;

  private static final int LONGEST = 400;

  private JsonNumbers() {}

  /** Refuses a document with such a number. Whether it is JSON at all is for the server to say. */
  static void requireExact(BytesVector documents, int row) {
    byte[] text = documents.buffer();
    int end = documents.start(row) + documents.length(row);
    int at = documents.start(row);
    while (at < end) {
      int start = at++;
      if (text[start] == '"') {
        while (at < end && text[at] != '"') {
          at += text[at] == '\\' ? 2 : 1;
        }
        at++;
      } else if (text[start] == '-' || isDigit(text[start])) {
        boolean exponent = false;
        while (at < end && (isDigit(text[at]) || "+-.eE".indexOf(text[at]) >= 0)) {
          exponent |= text[at] == 'e' || text[at] == 'E';
          at++;
        }
        if (exponent || at - start > SAFE_LENGTH) {
          check(new String(text, start, Math.min(at - start, LONGEST), UTF_8));
        }
      }
    }
  }

  private static boolean isDigit(byte next) {
    return next >= '0' && next <= '9';
  }

  private static void check(String number) {
    if (number.length() == LONGEST || !isExact(number)) {
      throw new ValueException(
          "MySQL's JSON would round the number " + number + "; load into a LONGTEXT column");
    }
  }

  private static boolean isExact(String number) {
    BigDecimal value;
    try {
      value = new BigDecimal(number);
    } catch (NumberFormatException notJson) {
      return true;
    }
    if (number.chars().skip(1).allMatch(Character::isDigit)
        && value.toBigInteger().bitLength() <= (value.signum() < 0 ? Long.SIZE - 1 : Long.SIZE)) {
      return true;
    }
    double nearest = value.doubleValue();
    // The double must give the same digits back, when rounded to as many as the number has.
    return Double.isFinite(nearest)
        && value.stripTrailingZeros().precision() <= SAFE_LENGTH + 2
        && new BigDecimal(nearest)
                .round(new MathContext(value.stripTrailingZeros().precision()))
                .compareTo(value)
            == 0;
  }
}
