package io.ladle.internal.format.text;

import io.ladle.api.format.ReadKeys;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.util.ArrayList;
import java.util.List;

/** The keys that every text format takes in a source. */
public final class TextKeys {
  static final Option<String> DATE_FORMAT =
      Option.text(
              "dateFormat",
              "A java.time pattern for the file's dates, such as d/M/yyyy or d MMM yyyy. A"
                  + " time may follow a date in the file.")
          .where(DateSpelling::isPattern, "a pattern with day, month and year, such as d/M/yyyy");
  static final Option<String> DECIMAL_SEPARATOR =
      Option.text(
              "decimalSeparator",
              "The mark before a number's fraction, \".\" or \",\". It is needed only if the"
                  + " values do not show it.")
          .where(text -> text.equals(".") || text.equals(","), "\".\" or \",\"");
  static final Option<String> THOUSANDS_SEPARATOR =
      Option.text(
              "thousandsSeparator",
              "The mark between groups of digits: a point, comma, apostrophe, underscore or"
                  + " space. By default any usual one is read.")
          .where(text -> text.matches("[.,' _]"), "one of . , ' _ or a space");

  static final Option<Epoch> EPOCH =
      Option.choice(
          "epoch",
          "Reads a number in a column of dates or timestamps as so many of this unit"
              + " since 1970, in UTC.",
          Epoch.class);

  /** The unit of times since 1970. */
  enum Epoch {
    SECONDS(0),
    MILLISECONDS(3),
    MICROSECONDS(6),
    NANOSECONDS(9);

    private final int digits;

    Epoch(int digits) {
      this.digits = digits;
    }

    /** The digits of a second that it has. */
    int digits() {
      return digits;
    }
  }

  private TextKeys() {}

  /** The {@link Readings} of a number that a job allows. */
  static int marks(Options options) {
    if (options.has(DECIMAL_SEPARATOR) || options.has(THOUSANDS_SEPARATOR)) {
      return options.find(DECIMAL_SEPARATOR).orElse(".").equals(",")
          ? Readings.DECIMAL_COMMA
          : Readings.DECIMAL_POINT;
    }
    return Readings.BOTH;
  }

  /** A format's own keys, and then these. */
  public static List<Option<?>> after(Option<?>... own) {
    List<Option<?>> all = new ArrayList<>(List.of(own));
    all.addAll(
        List.of(ReadKeys.ENCODING, DATE_FORMAT, EPOCH, DECIMAL_SEPARATOR, THOUSANDS_SEPARATOR));
    return List.copyOf(all);
  }

  public static void check(Options options, Problems problems) {
    if (options
        .find(THOUSANDS_SEPARATOR)
        .orElse("")
        .equals(options.find(DECIMAL_SEPARATOR).orElse("."))) {
      problems.add(THOUSANDS_SEPARATOR.name(), "is the same as \"decimalSeparator\"; set that too");
    }
  }
}
