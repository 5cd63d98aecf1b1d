package io.ladle.internal.format.text;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Reads a number as people spell it, given its decimal mark: with grouped digits, or with its minus
 * sign as accountants or typesetters write it, or with a currency's sign. It keeps what it found
 * until the next call.
 */
public final class NumberScanner {
  /** It has a point, as either mark. */
  static final int POINT = 1;

  /** It has a comma, as either mark. */
  static final int COMMA = 2;

  /** It has a fraction or an exponent. */
  static final int FRACTION = 4;

  /** Its value would not keep all that its text says, as in 007, +1555, 1e5 and $5. */
  static final int CODE = 8;

  /** Its spelling is also that of notes or of telephones, as in (12), 12- and 555 123. */
  static final int LEDGER = 16;

  /** It has groups of digits that may be a list or an address, as in 101,102. */
  static final int GROUPS = 32;

  /** Its groups are those of an amount, as in 1,234 and 120,000. */
  static final int AMOUNT = 64;

  private static final byte[][] CURRENCIES =
      Stream.of("$", "€", "£", "¥", "₹")
          .map(sign -> sign.getBytes(StandardCharsets.UTF_8))
          .toArray(byte[][]::new);
  private static final byte[] HARD_SPACE = "\u00a0".getBytes(StandardCharsets.UTF_8);
  private static final int END = -1;
  private static final int NO_BREAK_SPACE = 0xa0;
  private static final int MOST_DIGITS = 18;

  int traits;

  /** The number of its currency's sign, or 0 if it has none. */
  int currency;

  /** The digits that its value has before and after the point. Zeros at the end count. */
  int whole;

  int scale;

  /** Its digits from the first to the last that is not 0, and their value if they are few. */
  int digits;

  long significand;

  /** Its standard spelling, up to {@link #length}. */
  byte[] standard = new byte[0];

  int length;

  private final int groupMark;
  private byte[] text = standard;
  private int at;
  private int end;
  private int current;
  private int zeros;

  /** A scanner that takes only one mark between groups of digits, or with 0 any usual one. */
  public NumberScanner(int groupMark) {
    this.groupMark = groupMark;
  }

  /** Whether a text is a number, if this is its decimal mark. */
  boolean scan(byte[] bytes, int from, int to, char decimal) {
    start(bytes, from, to);
    int sign = current;
    if (sign == '-' || sign == '+' || sign == '(') {
      traits = sign == '+' ? CODE : sign == '(' ? LEDGER : 0;
      skipCurrency();
      advance();
    }
    traits |= currency == 0 ? 0 : CODE;
    boolean zeroFirst = current == '0';
    int count = copyDigits();
    traits |= zeroFirst && count > 1 ? CODE : 0;
    boolean grouped = isGroupMark(decimal);
    if (grouped && (zeroFirst || count == 0 || count > 3 || !copyGroups())) {
      return false;
    }
    traits |= !grouped || groupMark != 0 ? 0 : count < 3 ? AMOUNT : GROUPS;
    whole = digits == 0 ? 0 : digits + zeros;
    if (current == decimal) {
      standard[length++] = '.';
      advance();
      scale = copyDigits();
      traits |= (decimal == '.' ? POINT : COMMA) | (scale == 0 ? CODE : FRACTION);
    }
    if (count + scale == 0 || ((current | 0x20) == 'e' && (grouped || !copyExponent()))) {
      return false;
    }
    boolean closed = sign == '(' ? current == ')' : current == '-' && sign != '-' && sign != '+';
    if (closed) {
      traits |= LEDGER;
      advance();
    }
    standard[0] = (byte) (closed || sign == '-' ? '-' : '+');
    return current == END && (closed || sign != '(');
  }

  /** About the value of a text, or 0 if it is no number. */
  public double valueOrZero(byte[] bytes, int from, int to, char decimal) {
    return scan(bytes, from, to, decimal)
        ? Double.parseDouble(new String(standard, 0, length, StandardCharsets.US_ASCII))
        : 0;
  }

  /** Whether a text is a number, with either decimal mark. */
  public static boolean isNumber(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    NumberScanner number = new NumberScanner(0);
    return number.scan(bytes, 0, bytes.length, '.') || number.scan(bytes, 0, bytes.length, ',');
  }

  /** Whether a text starts as a number, a sum of money or most dates do, and no name does. */
  public static boolean isFigure(String text) {
    int at = 0;
    while (at < text.length() && "-+−($€£.".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return at < text.length() && Character.isDigit(text.charAt(at));
  }

  private void start(byte[] bytes, int from, int to) {
    text = bytes;
    at = Blanks.skip(bytes, from, to);
    end = Blanks.trim(bytes, at, to);
    if (standard.length <= to - from) {
      standard = new byte[2 * (to - from) + 1];
    }
    length = 1;
    traits = 0;
    scale = 0;
    digits = 0;
    zeros = 0;
    significand = 0;
    currency = 0;
    skipCurrency();
    trimCurrency();
    advance();
  }

  private void skipCurrency() {
    for (int i = 0; i < CURRENCIES.length && currency == 0 && !isDigit(at); i++) {
      if (has(CURRENCIES[i], at)) {
        currency = i + 1;
        at = Blanks.skip(text, at + CURRENCIES[i].length, end);
        at += has(HARD_SPACE, at) ? HARD_SPACE.length : 0;
      }
    }
  }

  private void trimCurrency() {
    for (int i = 0; i < CURRENCIES.length && currency == 0 && !isDigit(end - 1); i++) {
      if (has(CURRENCIES[i], end - CURRENCIES[i].length)) {
        currency = i + 1;
        end = Blanks.trim(text, at, end - CURRENCIES[i].length);
        end -= has(HARD_SPACE, end - HARD_SPACE.length) ? HARD_SPACE.length : 0;
      }
    }
  }

  private boolean isDigit(int offset) {
    return offset >= at && offset < end && text[offset] >= '0' && text[offset] <= '9';
  }

  private boolean has(byte[] sign, int offset) {
    return offset >= at
        && offset + sign.length <= end
        && Arrays.equals(text, offset, offset + sign.length, sign, 0, sign.length);
  }

  /** Moves to the next character, and takes the typographic ones for what they stand for. */
  private void advance() {
    current = at < end ? text[at++] & 0xff : END;
    if (current == 0xc2 && at < end && text[at] == (byte) NO_BREAK_SPACE) {
      current = NO_BREAK_SPACE;
      at++;
    } else if (current >= 0x80) {
      int code =
          (current & 0xf0) == 0xe0 && at + 2 <= end
              ? (current & 0xf) << 12 | (text[at] & 0x3f) << 6 | (text[at + 1] & 0x3f)
              : 0;
      at += 2;
      current =
          switch (code) {
            case 0x2212 -> '-';
            case 0x2019 -> '\'';
            case 0x2009, 0x202f -> NO_BREAK_SPACE;
            default -> code > 0xff00 && code <= 0xff19 ? code - 0xfee0 : '?';
          };
    }
  }

  private int copyDigits() {
    int first = length;
    for (; current >= '0' && current <= '9'; advance()) {
      standard[length++] = (byte) current;
      if (current == '0') {
        zeros += digits == 0 ? 0 : 1;
        continue;
      }
      digits += zeros + 1;
      for (; zeros >= 0 && digits <= MOST_DIGITS; zeros--) {
        significand *= 10;
      }
      significand += current - '0';
      zeros = 0;
    }
    return length - first;
  }

  private boolean isGroupMark(char decimal) {
    int mark = current == NO_BREAK_SPACE ? ' ' : current;
    return groupMark != 0
        ? mark == groupMark
        : mark != decimal && (mark == ',' || mark == '.' || mark == ' ' || mark == '\'');
  }

  /** Groups of three, or as in India of two before the last. */
  private boolean copyGroups() {
    int mark = current;
    traits |=
        mark == '.' ? POINT : mark == ',' ? COMMA : mark == ' ' && groupMark == 0 ? LEDGER : 0;
    int size = 0;
    while (current == mark) {
      boolean afterThree = size == 3;
      advance();
      traits |= current == '0' ? AMOUNT : 0;
      size = copyDigits();
      if (size != 3 && (size != 2 || mark != ',' || afterThree)) {
        return false;
      }
    }
    return size == 3;
  }

  private boolean copyExponent() {
    standard[length++] = 'e';
    advance();
    int sign = current;
    if (sign == '-' || sign == '+') {
      standard[length++] = (byte) sign;
      advance();
    } else if (scale == 0) {
      traits |= CODE;
    }
    int power = 0;
    int count = 0;
    for (; current >= '0' && current <= '9' && count < 4; advance(), count++) {
      standard[length++] = (byte) current;
      power = 10 * power + current - '0';
    }
    power = sign == '-' ? -power : power;
    whole = Math.max(0, whole + power);
    scale = Math.max(0, scale - power);
    traits |= FRACTION;
    return count > 0;
  }

  /** Where the standard spelling starts: it has no plus sign. */
  int start() {
    return standard[0] == '-' ? 0 : 1;
  }
}
