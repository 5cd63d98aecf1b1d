package io.ladle.internal.format.text;

import io.ladle.api.data.DataType;
import io.ladle.internal.format.text.ValueVisitor.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The types that still hold every value of one column. A candidate is dropped at the first value
 * that it would change, and costs nothing from then on.
 */
final class ColumnProfile {
  private static final int BOOLEAN = 1;
  private static final int NUMBER = 2;
  private static final int TIME = 4;
  private static final int JSON = 8;
  private static final int PLAIN_DIGITS = 15;

  /** Few databases keep more digits of a second, so finer times stay text. */
  private static final int MICRO_DIGITS = 6;

  private static final List<String> TRUTHS = List.of("t", "f", "true", "false");
  private static final List<String> NOT_FINITE =
      List.of("NaN", "nan", "inf", "-inf", "Inf", "-Inf", "Infinity", "-Infinity");

  // The kinds of time, and other things that were seen.
  private static final int DAY = 1;
  private static final int CLOCK = 2;
  private static final int LOCAL = 4;
  private static final int ZONED = 8;
  private static final int NESTED = 32;
  private static final int VALUE = 64;

  private int candidates = BOOLEAN | NUMBER | TIME | JSON;
  private int seen;
  private int truths;
  private int timeScale;
  private int orders = Readings.BOTH;
  private int marks = Readings.BOTH;

  /** Numbers that have one reading, and then those with a point or comma in each of theirs. */
  private final NumberProfile numbers = new NumberProfile();

  private NumberProfile withPoint = new NumberProfile();
  private NumberProfile withComma = new NumberProfile();

  private final VersionSigns versions = new VersionSigns();

  /** What parts the numbers of the dates whose order matters, or 0 if there are none. */
  private char dateMark;

  /** Why one of the files has two readings. */
  private @Nullable String dateDoubt;

  private @Nullable String numberDoubt;

  boolean isText() {
    return candidates == 0;
  }

  void add(Token token, byte[] text, int from, int to, ValueScanners scanners) {
    if (candidates == NUMBER && token == Token.FIELD && addPlain(text, from, to)) {
      return;
    }
    if (candidates == TIME
        && (seen & DAY) != 0
        && scanners.dates == null
        && TimeScanner.isPlainDay(text, from, to)) {
      return;
    }
    addAny(token, text, from, to, scanners);
  }

  private void addAny(Token token, byte[] text, int from, int to, ValueScanners scanners) {
    if (token == Token.FIELD && isSpaces(text, from, to)) {
      return;
    }
    seen |= token == Token.NESTED ? VALUE | NESTED : VALUE;
    candidates &=
        switch (token) {
          case FIELD -> BOOLEAN | NUMBER | TIME;
          case STRING -> JSON | TIME;
          case NUMBER -> JSON | NUMBER;
          case BOOLEAN -> JSON | BOOLEAN;
          case NESTED -> JSON;
        };
    if ((candidates & BOOLEAN) != 0 && !addTruth(text, from, to)) {
      candidates &= ~BOOLEAN;
    }
    if ((candidates & NUMBER) != 0 && !addNumber(token, text, from, to, scanners)) {
      candidates &= ~NUMBER;
    }
    if ((candidates & TIME) != 0 && !addTime(text, from, to, scanners)) {
      candidates &= ~TIME;
    }
  }

  private static boolean isSpaces(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] == ' ') {
      at++;
    }
    return at == to;
  }

  /** The quick way with a short number such as -12.50, once a point is known to be decimal. */
  private boolean addPlain(byte[] text, int from, int to) {
    int first = from < to && text[from] == '-' ? from + 1 : from;
    int point = digitsEnd(text, first, to);
    int whole = point - first;
    if (whole == 0 || to - first > PLAIN_DIGITS || (text[first] == '0' && whole > 1)) {
      return false;
    }
    if (point == to) {
      numbers.add(whole, 0, 0);
      return true;
    }
    if (text[point] != '.'
        || marks != Readings.DECIMAL_POINT
        || point + 1 == to
        || digitsEnd(text, point + 1, to) < to) {
      return false;
    }
    withPoint.add(whole, to - point - 1, NumberScanner.FRACTION);
    versions.add(text, from, to);
    return true;
  }

  private static int digitsEnd(byte[] text, int from, int to) {
    int at = from;
    while (at < to && (char) (text[at] - '0') <= 9) {
      at++;
    }
    return at;
  }

  private boolean addTruth(byte[] text, int from, int to) {
    int first = Blanks.skip(text, from, to);
    int last = Blanks.trim(text, first, to);
    // T and F are more often codes. In lower case they are PostgreSQL's.
    int word = indexOf(TRUTHS, text, first, last, last - first > 1 ? 0x20 : 0);
    truths |= word < 0 ? 0 : 1 << word;
    return word >= 0;
  }

  private static int indexOf(List<String> words, byte[] text, int from, int to, int caseBit) {
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      int at = word.length() == to - from ? 0 : -1;
      while (at >= 0 && at < word.length() && (text[from + at] | caseBit) == word.charAt(at)) {
        at++;
      }
      if (at == word.length()) {
        return i;
      }
    }
    return -1;
  }

  private boolean addNumber(Token token, byte[] text, int from, int to, ValueScanners scanners) {
    NumberScanner number = scanners.number;
    int own =
        token == Token.FIELD
            ? scanners.readings(text, from, to)
            : number.scan(text, from, to, '.') ? Readings.DECIMAL_POINT : Readings.NONE;
    if (own == Readings.NONE) {
      numbers.traits |= NumberProfile.NOT_FINITE;
      return indexOf(NOT_FINITE, text, from, to, 0) >= 0;
    }
    if (token == Token.NUMBER) {
      scanners.addNumber(numbers);
      return true;
    }
    for (int reading = Readings.DECIMAL_POINT; reading < Readings.BOTH; reading++) {
      if ((marks & own & reading) != 0
          && number.scan(text, from, to, Readings.decimalMark(reading))) {
        if ((number.traits & NumberScanner.CODE) != 0) {
          return false;
        }
        if ((number.traits & (NumberScanner.POINT | NumberScanner.COMMA)) == 0) {
          scanners.addNumber(numbers);
          return true;
        }
        scanners.addNumber(reading == Readings.DECIMAL_POINT ? withPoint : withComma);
      }
    }
    versions.add(text, Blanks.skip(text, from, to), Blanks.trim(text, from, to));
    marks &= own;
    return marks != Readings.NONE && (marks != Readings.DECIMAL_COMMA || scanners.takesComma());
  }

  private boolean addTime(byte[] text, int from, int to, ValueScanners scanners) {
    TimeScanner time = scanners.time;
    byte[] respelt = scanners.dates == null ? null : scanners.dates.respell(text, from, to);
    boolean found =
        respelt == null ? time.scan(text, from, to) : time.scan(respelt, 0, respelt.length);
    int traits = time.traits;
    boolean hasDate = (traits & TimeScanner.DATE) != 0;
    if (!found
        || (traits & TimeScanner.CODE) != 0
        || (hasDate && respelt == null && scanners.dates != null)) {
      return false;
    }
    if (hasDate) {
      seen |=
          (traits & TimeScanner.ZONE) != 0
              ? ZONED
              : (traits & TimeScanner.CLOCK) != 0 ? LOCAL : DAY;
    } else {
      seen |= CLOCK;
    }
    timeScale = Math.max(timeScale, time.scale);
    orders &= time.orders;
    dateMark = (traits & TimeScanner.ORDERED) != 0 ? time.mark : dateMark;
    return orders != Readings.NONE && timeScale <= MICRO_DIGITS;
  }

  /**
   * Adds a later part of the same file, or a later file once both are {@linkplain #settle settled}.
   */
  void add(ColumnProfile later) {
    orders &= later.orders;
    marks &= later.marks;
    candidates &= later.candidates;
    candidates &= (orders == Readings.NONE ? ~TIME : ~0) & (marks == Readings.NONE ? ~NUMBER : ~0);
    seen |= later.seen;
    truths |= later.truths;
    timeScale = Math.max(timeScale, later.timeScale);
    numbers.add(later.numbers);
    withPoint.add(later.withPoint);
    withComma.add(later.withComma);
    versions.add(later.versions);
    dateMark = later.dateMark != 0 ? later.dateMark : dateMark;
    dateDoubt = dateDoubt != null ? dateDoubt : later.dateDoubt;
    numberDoubt = numberDoubt != null ? numberDoubt : later.numberDoubt;
  }

  /** The decimal mark that its numbers show, if they do. */
  int shownMark() {
    return (candidates & NUMBER) == 0 || marks == Readings.BOTH ? Readings.NONE : marks;
  }

  /**
   * Ends a file. Each file has its own spellings, as it has for those who read its rows.
   *
   * @param fileMarks the decimal marks that the file's columns show
   * @param place the file and the column, in words
   */
  void settle(int fileMarks, String place) {
    int mark =
        marks == Readings.BOTH
            ? Readings.borrowed(fileMarks, withPoint.has(NumberScanner.POINT) && numbers.isEmpty())
            : marks;
    boolean marked = withPoint.has(NumberScanner.POINT | NumberScanner.COMMA);
    // A doubt quotes no value, since nobody knows yet what the job would conceal.
    if (mark != Readings.DECIMAL_POINT && mark != Readings.DECIMAL_COMMA && marked) {
      numberDoubt =
          "%s: a number like 1%c234 may have a fraction or grouped digits, and none in the column shows which; %s"
              .formatted(place, withPoint.has(NumberScanner.POINT) ? '.' : ',', Readings.SET_MARK);
    }
    if (orders == Readings.BOTH && dateMark != 0) {
      dateDoubt =
          "%s: a date like 01%c02%<c2024 may have its day or its month first, and none in the column shows which; %s"
              .formatted(place, dateMark, Readings.SET_ORDER.formatted(dateMark));
    }
    numbers.add(mark == Readings.DECIMAL_COMMA ? withComma : withPoint);
    withPoint = new NumberProfile();
    withComma = new NumberProfile();
    orders = Readings.BOTH;
    marks = Readings.BOTH;
  }

  /** Why its {@link #type} has two readings of a value, if it has. */
  @Nullable String doubt() {
    return type().equals(DataType.STRING)
        ? null
        : (candidates & TIME) != 0 ? dateDoubt : (candidates & NUMBER) != 0 ? numberDoubt : null;
  }

  DataType type() {
    if ((seen & VALUE) == 0) {
      return DataType.STRING;
    }
    if ((seen & NESTED) != 0) {
      return DataType.JSON;
    }
    if ((candidates & BOOLEAN) != 0) {
      // One of the letters alone may be anything.
      return truths > 2 ? DataType.BOOLEAN : DataType.STRING;
    }
    if ((candidates & TIME) != 0) {
      return timeType();
    }
    boolean areVersions = numbers.mayBeVersions() && versions.areShown();
    return (candidates & NUMBER) != 0 && !areVersions ? numbers.type() : DataType.STRING;
  }

  private DataType timeType() {

    return switch (seen & (DAY | CLOCK | LOCAL | ZONED)) {
      case DAY -> DataType.DATE;
      case CLOCK -> DataType.time(timeScale);
      case LOCAL, LOCAL | DAY -> DataType.timestamp(timeScale);
      case ZONED -> DataType.instant(timeScale);
      default -> DataType.STRING;
    };
  }
}
