package io.ladle.internal.format.delimited;

import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.format.text.BadRecord;
import io.ladle.internal.format.text.Fields;
import io.ladle.internal.format.text.NumberScanner;
import io.ladle.internal.format.text.Records;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Knows the rows of a spreadsheet that look like data and are none: units below the header, and
 * totals at the end. In columns of text they would be loaded with no fault.
 */
final class ExtraRows {
  /** What becomes of them. By default they are bad rows. */
  enum Fate {
    SKIP,
    KEEP
  }

  static final Option<Fate> KEY =
      Option.choice(
          "extraRows",
          "Whether a row of units below the header, or a last row of totals, is skipped"
              + " or kept. By default it is a bad row.",
          Fate.class);

  private static final String UNIT =
      "(?i)[\\p{Sc}%°]\\p{L}?|\\(\\D{1,12}\\)|\\[\\D{1,12}]|usd|eur|gbp|min|([kmcµ]?(g|m|s|l|h|v|w|wh|hz|pa)|[kmg]b)(/[a-z]{1,3})?";
  private static final String TOTAL = "(?i)(grand )?totals?:?";
  private static final int LONGEST_LABEL = 13;
  private static final int SAMPLE = 20;

  /** A sum that is shown rounded is this near to that of its rounded terms. */
  private static final double TOLERANCE = 1e-4;

  private final Records.Opener opener;
  private final long first;
  private final int width;
  private final boolean skips;

  /** The check of a file whose data starts at an offset. */
  ExtraRows(Records.Opener opener, long first, int width, Options options) {
    this.opener = opener;
    this.first = first;
    this.width = width;
    skips = options.has(KEY);
  }

  /**
   * Whether a record is to be left out.
   *
   * @throws BadRecord if it is such a row, and the job does not say what becomes of it
   */
  boolean skips(Records record) throws IOException {
    int initial = record.buffer()[record.fields().start(0)] | 0x20;
    if ((initial != 't' && initial != 'g' && record.offset() != first)
        || record.fields().count() != width) {
      return false;
    }
    boolean units = record.offset() == first && isUnits(record);
    if (!units && !isTotals(record)) {
      return false;
    }
    if (!skips) {
      throw new BadRecord(
          null,
          "it looks like a row of %s, and no data; set \"extraRows\" to \"skip\" to leave it out, or to \"keep\""
              .formatted(units ? "units" : "totals"));
    }
    return true;
  }

  private boolean isUnits(Records record) throws IOException {
    List<Integer> filled = new ArrayList<>();
    boolean named = false;
    for (int field = 0; field < width; field++) {
      String text = record.text(field).strip();
      if (!text.isEmpty() && !text.equals("-")) {
        if (NumberScanner.isFigure(text)
            || text.length() > LONGEST_LABEL + 1
            || !text.matches(UNIT)) {
          return false;
        }
        filled.add(field);
      }
    }
    int rows = 0;
    try (Records below = opener.open()) {
      for (below.next(); !filled.isEmpty() && rows < SAMPLE && Head.nextFilled(below); rows++) {
        for (int field : filled) {
          String text = below.fields().count() == width ? below.text(field).strip() : "";
          if (!text.isEmpty() && !NumberScanner.isFigure(text)) {
            return false;
          }
          named |= !text.isEmpty();
        }
      }
    }
    return named && rows > 1;
  }

  /** Whether it is labelled so, is the last, and has the sum of some column. */
  private boolean isTotals(Records record) throws IOException {
    Fields fields = record.fields();
    if (fields.end(0) - fields.start(0) > LONGEST_LABEL
        || !record.mayBeLast()
        || !record.text(0).strip().matches(TOTAL)) {
      return false;
    }
    NumberScanner number = new NumberScanner(0);
    // Each field is summed twice: with a decimal point, and with a decimal comma.
    double[] sums = new double[2 * width];
    long rows = 0;
    try (Records all = opener.open()) {
      while (Head.nextFilled(all)) {
        if (all.offset() > record.offset() && !RowDecoder.isEmpty(all)) {
          return false;
        }
        if (all.offset() < record.offset() && all.fields().count() == width) {
          rows++;
          Arrays.setAll(sums, i -> sums[i] + value(number, all, i));
        }
      }
    }
    return rows > 1
        && IntStream.range(0, sums.length)
            .anyMatch(
                i -> Math.abs(value(number, record, i) - sums[i]) < TOLERANCE * Math.abs(sums[i]));
  }

  private static double value(NumberScanner number, Records record, int sum) {
    Fields fields = record.fields();
    return number.valueOrZero(
        record.buffer(), fields.start(sum / 2), fields.end(sum / 2), sum % 2 == 0 ? '.' : ',');
  }
}
