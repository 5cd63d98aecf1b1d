package io.ladle.internal.format.text;

import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Parses one column's numbers or times as people spell them, where that has one reading. */
final class Respeller {
  private final DataType type;
  private final TextForm form;
  private final FileSpellings file;
  private final int column;
  private final TextKeys.@Nullable Epoch epoch;
  private final ValueScanners scanners;
  private int shown = -1;

  Respeller(DataType type, FileSpellings file, int column, TextKeys.@Nullable Epoch epoch) {
    this.type = type;
    this.file = file;
    this.column = column;
    this.epoch = epoch;
    form = TextForm.of(type);
    scanners = file.scanners();
  }

  /**
   * Sets a row to a value, or returns false if it has no spelling that is known here.
   *
   * @throws ValueException if it has two readings, or its type cannot hold it
   */
  boolean parse(byte[] text, int from, int to, ColumnVector vector, int row) throws IOException {
    if (type.isNumber()) {
      return parseNumber(text, from, to, vector, row);
    }
    if (parseEpoch(text, from, to, vector, row)) {
      return true;
    }
    boolean isDate = FieldParser.isDate(type);
    if (isDate && scanners.dates != null) {
      form.parse(scanners.dates.standard(FieldParser.decode(text, from, to)), vector, row);
      return true;
    }
    TimeScanner time = scanners.time;
    if (!time.scan(text, from, to) || isDate != ((time.traits & TimeScanner.DATE) != 0)) {
      return false;
    }
    int order = (time.traits & TimeScanner.ORDERED) == 0 ? Readings.DAY_FIRST : choose(time.orders);
    if (order == Readings.NONE) {
      throw refusal(
          text,
          from,
          to,
          time.orders == Readings.BOTH
              ? "may have its day or its month first, and " + silence("date in the column")
              : "has its day and month in another order than an earlier date in the column; correct one of them, or",
          Readings.SET_ORDER.formatted(time.mark));
    }
    form.parse(time.standard, 0, time.respell(order), vector, row);
    return true;
  }

  private boolean parseNumber(byte[] text, int from, int to, ColumnVector vector, int row)
      throws IOException {
    NumberScanner number = scanners.number;
    int own = scanners.readings(text, from, to);
    boolean keyed = scanners.marks != Readings.BOTH;
    if (own == Readings.NONE
        && keyed
        && FieldParser.decode(text, from, to).matches("(?s).*[0-9].*")) {
      throw refusal(
          text,
          from,
          to,
          "is not a number with the decimal separator \"%c\";"
              .formatted(Readings.decimalMark(scanners.marks)),
          "see to \"decimalSeparator\" and \"thousandsSeparator\"");
    }
    if (own == Readings.NONE || (own == Readings.DECIMAL_COMMA && !scanners.takesComma())) {
      return false;
    }
    int mark = own == Readings.DECIMAL_COMMA ? own : Readings.DECIMAL_POINT;
    number.scan(text, from, to, Readings.decimalMark(mark));
    if (number.currency != 0 && number.currency != file.currency(column)) {
      throw refusal(
          text,
          from,
          to,
          "is in another currency than an earlier sum in the column;",
          "correct one of them, or load the column as text");
    }
    int traits = number.traits;
    // What the standard spelling takes with no doubt is taken here too, whatever came before.
    boolean asks =
        (traits & NumberScanner.COMMA) != 0
            || ((traits & NumberScanner.POINT) != 0 && own != Readings.DECIMAL_POINT);
    if (asks && !keyed) {
      int chosen = choose(own);
      if (chosen == Readings.NONE || (chosen == Readings.DECIMAL_COMMA && !scanners.takesComma())) {
        throw refusal(
            text,
            from,
            to,
            own == Readings.BOTH
                ? "may have a fraction or grouped digits, and " + silence("number in the column")
                : "has another decimal mark than an earlier number in the column; correct one of them, or",
            Readings.SET_MARK);
      }
      if (chosen != mark) {
        number.scan(text, from, to, Readings.decimalMark(chosen));
      }
    }
    form.parse(number.standard, number.start(), number.length - number.start(), vector, row);
    return true;
  }

  /** The one of a value's readings that the file bears out, or none. */
  private int choose(int own) throws IOException {
    if (own != Readings.BOTH) {
      int first = file.first(column);
      return first == Readings.NONE ? own : own & first;
    }
    shown = shown < 0 ? file.shown(column) : shown;
    return shown == Readings.BOTH ? Readings.NONE : shown;
  }

  private String silence(String witness) {
    return shown == Readings.BOTH ? "the file has both;" : "no " + witness + " settles it;";
  }

  private static ValueException refusal(
      byte[] text, int from, int to, String fault, String remedy) {
    return new ValueException(
        Excerpts.quote(FieldParser.decode(text, from, to)) + " " + fault + " " + remedy);
  }

  /** Sets a row to a time since 1970, if the job names their unit and the text is a number. */
  boolean parseEpoch(byte[] text, int from, int to, ColumnVector vector, int row) {
    NumberScanner number = scanners.number;
    if (epoch == null
        || !number.scan(text, from, to, '.')
        || (number.traits & NumberScanner.COMMA) != 0) {
      return false;
    }
    String digits = new String(number.standard, 0, number.length, StandardCharsets.US_ASCII);
    BigDecimal seconds = new BigDecimal(digits).movePointLeft(epoch.digits());
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    Instant instant;
    try {
      instant =
          Instant.ofEpochSecond(
              whole.longValueExact(), seconds.subtract(whole).movePointRight(9).longValueExact());
    } catch (ArithmeticException | DateTimeException e) {
      instant = Instant.MAX;
    }
    String spelt = instant.toString();
    // A time in a finer unit than the job's would pass for one many thousands of years away.
    if (!Character.isDigit(spelt.charAt(0))) {
      throw refusal(text, from, to, "is no time between the years 1 and 9999;", "see to \"epoch\"");
    }
    form.parse(spelt, vector, row);
    return true;
  }
}
