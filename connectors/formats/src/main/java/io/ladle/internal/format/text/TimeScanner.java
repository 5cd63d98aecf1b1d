package io.ladle.internal.format.text;

import java.time.Month;
import java.time.Year;
import java.util.List;

/**
 * Reads a date, a time or both as people spell them: with the month's English name, with the year
 * first or last, or on the clock of twelve hours. A year has four digits. It keeps what it found
 * until the next call.
 */
final class TimeScanner {
  static final int DATE = 1;
  static final int CLOCK = 2;
  static final int ZONE = 4;

  /** Its spelling is also that of a version or of a song's length, as in 2024.1.2 and 3:05. */
  static final int CODE = 8;

  /** Its day and month are numbers that differ, and stand before the year. */
  static final int ORDERED = 16;

  private static final List<String> MONTHS =
      List.of(
          "january",
          "february",
          "march",
          "april",
          "may",
          "june",
          "july",
          "august",
          "september",
          "october",
          "november",
          "december");
  private static final List<String> DAYS =
      List.of("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday");
  private static final List<String> ORDINALS = List.of("st", "nd", "rd", "th");
  private static final List<String> HALVES = List.of("am", "pm", "a.m.", "p.m.");
  private static final List<String> UTC = List.of("z", "utc", "gmt");
  private static final int NANO_DIGITS = 9;

  int traits;
  int year;

  /** The {@link Readings} in which it is a day of the calendar. */
  int orders;

  /** What parts the numbers of its date. */
  char mark;

  /** The digits of a second that it needs. */
  int scale;

  final byte[] standard = new byte[40];

  private byte[] text = standard;
  private int at;
  private int end;
  private int width;
  private int month;
  private int day;
  private int seconds;
  private int nanos;
  private int offset;

  /** The quick test for a day such as 2024-01-28. It may miss the last days of a month. */
  static boolean isPlainDay(byte[] text, int from, int to) {
    if (to - from != "2024-01-28".length()) {
      return false;
    }
    // The digits of 0000-00- become their values, and its hyphens 0.
    long head = ByteSearch.get(text, from) ^ 0x2d30302d30303030L;
    int month = (int) (head >>> 40 & 0xff) * 10 + (int) (head >>> 48 & 0xff);
    int units = text[from + 9] - '0';
    int day = (text[from + 8] - '0') * 10 + units;
    return ((head | (head + 0x7f76767f76767676L)) & ByteSearch.TOPS) == 0
        && (int) head != 0
        && month >= 1
        && month <= 12
        && units >= 0
        && units <= 9
        && day >= 1
        && day <= (month == 2 ? 28 : 30);
  }

  boolean scan(byte[] bytes, int from, int to) {
    text = bytes;
    at = Blanks.skip(bytes, from, to);
    end = Blanks.trim(bytes, at, to);
    traits = 0;
    scale = 0;
    orders = Readings.BOTH;
    int start = at;
    if (!date()) {
      at = start;
      traits = 0;
      return clock() && at == end;
    }
    if (at == end) {
      return true;
    }
    int gap = at;
    if (!take('T')) {
      take(',');
      skipSpaces();
    }
    return at > gap && clock() && (at == end || (zone() && at == end));
  }

  private boolean date() {
    int first = number();
    if (width == 0 && name(DAYS) >= 0 && skipMarks()) {
      first = number();
    }
    if (width == 4) {
      year = first;
      yearFirst();
      return isDay(month, day);
    }
    if (width == 0) {
      month = name(MONTHS) + 1;
      day = skipMarks() ? small() : 0;
      word(ORDINALS);
      return skipMarks() && lastYear() && isDay(month, day);
    }
    day = width <= 2 ? first : 0;
    int afterDay = at;
    word(ORDINALS);
    skipMarks();
    month = name(MONTHS) + 1;
    if (month > 0) {
      skipMarks();
      return lastYear() && isDay(month, day);
    }
    at = afterDay;
    month = takeMark() ? small() : 0;
    if (!take(mark) || !lastYear()) {
      return false;
    }
    orders =
        (isDay(month, day) ? Readings.DAY_FIRST : 0)
            | (isDay(day, month) ? Readings.MONTH_FIRST : 0);
    traits |= day == month ? 0 : ORDERED;
    return orders != Readings.NONE;
  }

  private void yearFirst() {
    int start = at;
    month = takeMark() ? small() : 0;
    day = take(mark) ? small() : 0;
    traits |= mark == '.' && at - start < ".01.02".length() ? DATE | CODE : DATE;
  }

  private boolean lastYear() {
    year = number();
    traits |= DATE;
    return width == 4;
  }

  private boolean isDay(int ofYear, int ofMonth) {
    return year > 0
        && ofYear >= 1
        && ofYear <= 12
        && ofMonth >= 1
        && (ofMonth <= 28 || ofMonth <= Month.of(ofYear).length(Year.isLeap(year)));
  }

  private boolean clock() {
    int start = at;
    int hour = small();
    boolean hasMinutes = take(':');
    int minute = hasMinutes ? sixtieths() : 0;
    boolean hasSeconds = hasMinutes && take(':');
    int second = hasSeconds ? sixtieths() : 0;
    nanos = 0;
    if (hour < 0 || minute < 0 || second < 0) {
      return false;
    }
    if (hasSeconds && (take('.') || take(',')) && !fraction()) {
      return false;
    }
    int clockEnd = at;
    skipSpaces();
    int half = at == end ? -1 : word(HALVES);
    if (half < 0) {
      at = clockEnd;
      traits |= traits == 0 && at - start < "03:05".length() ? CODE : 0;
    }
    traits |= CLOCK;
    seconds = ((half < 0 ? hour : hour % 12 + half % 2 * 12) * 60 + minute) * 60 + second;
    return half < 0 ? hasMinutes && hour < 24 : hour >= 1 && hour <= 12;
  }

  private boolean fraction() {
    nanos = number();
    for (int i = width; i < NANO_DIGITS; i++) {
      nanos *= 10;
    }
    scale = nanos == 0 ? 0 : nanos % 1_000_000 == 0 ? 3 : nanos % 1000 == 0 ? 6 : NANO_DIGITS;
    return width >= 1 && width <= NANO_DIGITS;
  }

  private boolean zone() {
    traits |= ZONE;
    offset = 0;
    skipSpaces();
    boolean west = take('-');
    if (!west && !take('+')) {
      return word(UTC) >= 0;
    }
    int hours = number();
    int minutes = width == 4 ? hours % 100 : width != 2 ? -1 : 0;
    if (width == 4) {
      hours /= 100;
    } else if (minutes == 0 && take(':')) {
      minutes = sixtieths();
    }
    offset = (west ? -1 : 1) * (hours * 60 + minutes);
    return hours < 24 && minutes >= 0 && minutes < 60;
  }

  /** The value of the next digits, whose count becomes {@link #width}. */
  private int number() {
    int next = at;
    int value = 0;
    while (next < end && text[next] >= '0' && text[next] <= '9') {
      value = value * 10 + text[next++] - '0';
    }
    width = next - at;
    at = next;
    return value;
  }

  private int small() {
    int value = number();
    return width == 1 || width == 2 ? value : -1;
  }

  private int sixtieths() {
    int value = number();
    return width == 2 && value < 60 ? value : -1;
  }

  private boolean take(char wanted) {
    boolean found = at < end && text[at] == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private boolean takeMark() {
    mark = at < end && (text[at] == '/' || text[at] == '.') ? (char) text[at] : '-';
    return take(mark);
  }

  private boolean skipMarks() {
    int start = at;
    while (at < end && (text[at] == ' ' || (text[at] >= ',' && text[at] <= '/'))) {
      at++;
    }
    return at > start;
  }

  /** Newer locales put a narrow no-break space before AM and PM. */
  private void skipSpaces() {
    at = Blanks.skip(text, at, end);
    if (at + 3 <= end
        && text[at] == (byte) 0xe2
        && text[at + 1] == (byte) 0x80
        && text[at + 2] == (byte) 0xaf) {
      at += 3;
    }
  }

  /** Takes a name, whole or cut to three letters or as in Sept, and returns its index or -1. */
  private int name(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      int length = shared(names.get(i));
      if (length == 3 || length == names.get(i).length() || (length == 4 && i == 8)) {
        at += length;
        return i;
      }
    }
    return -1;
  }

  /** Takes one of some words, and returns its index or -1. */
  private int word(List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      if (shared(words.get(i)) == words.get(i).length()) {
        at += words.get(i).length();
        return i;
      }
    }
    return -1;
  }

  private int shared(String word) {
    int length = 0;
    while (length < word.length()
        && at + length < end
        && Character.toLowerCase(text[at + length]) == word.charAt(length)) {
      length++;
    }
    return length;
  }

  /** Puts its standard spelling, in one of its {@link #orders}, in {@link #standard}. */
  int respell(int order) {
    int length = 0;
    if ((traits & DATE) != 0) {
      boolean swapped = (traits & ORDERED) != 0 && order == Readings.MONTH_FIRST;
      length =
          put(
              put(put(0, ' ', year, 4), '-', swapped ? day : month, 2),
              '-',
              swapped ? month : day,
              2);
    }
    if ((traits & CLOCK) != 0) {
      length = put(length, ' ', seconds / 3600, 2);
      length = put(put(length, ':', seconds / 60 % 60, 2), ':', seconds % 60, 2);
      length = nanos == 0 ? length : put(length, '.', nanos, NANO_DIGITS);
    }
    if ((traits & ZONE) != 0) {
      length = put(length, offset < 0 ? '-' : '+', Math.abs(offset) / 60, 2);
      length = put(length, ':', Math.abs(offset) % 60, 2);
    }
    return length;
  }

  private int put(int length, char before, int value, int count) {
    standard[length] = (byte) before;
    for (int i = count, rest = value; i > 0; i--, rest /= 10) {
      standard[length + i] = (byte) ('0' + rest % 10);
    }
    return length + count + 1;
  }
}
