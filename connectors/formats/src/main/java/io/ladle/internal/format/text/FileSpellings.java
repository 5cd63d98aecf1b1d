package io.ladle.internal.format.text;

import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.FileRange;
import io.ladle.api.format.InputFile;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/**
 * What one file shows of the order of its dates, its decimal mark and its currencies. It is asked
 * only when a value is not spelt in the standard way. It then reads from the file's start, so every
 * task gets the same answer, and stops as soon as it has one.
 */
public final class FileSpellings {
  private final InputFile file;
  private final Schema schema;
  private final Options options;
  private final ValueVisitor.Scan scan;
  private final boolean semicolons;
  private final boolean allowsRejects;
  private final int[] first;
  private final int[] all;
  private final int[] currencies;
  // Whether a column has a number such as 48.137, and whether it has one with no mark.
  private final boolean[] pointed;
  private final boolean[] bare;
  private boolean complete;

  public FileSpellings(
      InputFile file,
      Schema schema,
      Options options,
      ValueVisitor.Scan scan,
      boolean semicolons,
      boolean allowsRejects) {
    this.file = file;
    this.schema = schema;
    this.options = options;
    this.scan = scan;
    this.semicolons = semicolons;
    this.allowsRejects = allowsRejects;
    first = new int[schema.size()];
    all = new int[schema.size()];
    currencies = new int[schema.size()];
    pointed = new boolean[schema.size()];
    bare = new boolean[schema.size()];
  }

  /**
   * The parser of a column.
   *
   * @param hasNullKey whether the format has the key {@code null}, to advise
   */
  public FieldParser parser(int column, boolean hasNullKey) {
    return new FieldParser(schema.column(column).type(), options, hasNullKey, this, column);
  }

  boolean hasSemicolons() {
    return semicolons;
  }

  ValueScanners scanners() {
    ValueScanners scanners = new ValueScanners(options);
    scanners.semicolons = semicolons;
    return scanners;
  }

  /** The reading of the column's first value that has only one. A value with the other is bad. */
  int first(int column) throws IOException {
    if (first[column] == Readings.NONE) {
      survey(() -> first[column] != Readings.NONE);
    }
    return first[column];
  }

  /** The {@link Readings} that the file shows, for a value of a column that has two. */
  int shown(int column) throws IOException {
    boolean isNumber = schema.column(column).type().isNumber();
    int reading = first(column);
    // The first value is proof enough only if one that disagrees with it would fail the job.
    if (allowsRejects || (isNumber && reading == Readings.DECIMAL_COMMA)) {
      survey(() -> false);
      reading = all[column];
    }
    if (reading == Readings.NONE && isNumber) {
      for (int other = 0; other < all.length; other++) {
        reading |= schema.column(other).type().isNumber() ? all[other] : Readings.NONE;
      }
      boolean counts = bare[column] || isWhole(schema.column(column).type());
      return Readings.borrowed(reading, pointed[column] && !counts);
    }
    return reading;
  }

  private static boolean isWhole(DataType number) {
    return number.kind().compareTo(DataType.Kind.INT64) <= 0;
  }

  /** The currency of the column's first sum that shows one. A sum in another is bad. */
  int currency(int column) throws IOException {
    if (currencies[column] == 0) {
      survey(() -> currencies[column] != 0);
    }
    return currencies[column];
  }

  /** Reads until a question is answered, or to the end. */
  private void survey(BooleanSupplier answered) throws IOException {
    if (!complete) {
      Survey survey = new Survey(answered);
      scan.run(FileRange.of(file), survey);
      complete = !survey.isDone();
    }
  }

  private final class Survey implements ValueVisitor {
    private final BooleanSupplier answered;
    private final ValueScanners scanners = scanners();

    Survey(BooleanSupplier answered) {
      this.answered = answered;
    }

    @Override
    public boolean wants(int column) {
      DataType type = schema.column(column).type();
      return type.isNumber() || FieldParser.isDate(type);
    }

    @Override
    public void visit(int column, Token token, byte[] text, int from, int to) {
      DataType type = schema.column(column).type();
      int own;
      if (token != Token.FIELD && token != Token.STRING) {
        own = Readings.NONE;
      } else if (FieldParser.isDate(type)) {
        own = scanners.time.scan(text, from, to) ? scanners.time.orders : Readings.NONE;
      } else {
        own = scanners.readings(text, from, to);
        if (own != Readings.NONE && currencies[column] == 0) {
          currencies[column] = scanners.number.currency;
        }
        if (own == Readings.BOTH) {
          int traits = scanners.number.traits;
          pointed[column] |= (traits & NumberScanner.POINT) != 0;
          bare[column] |= (traits & (NumberScanner.POINT | NumberScanner.COMMA)) == 0;
        }
        // With a decimal comma, 1,234 would not be the whole number that its column holds.
        if (own == Readings.BOTH
            && isWhole(type)
            && !semicolons
            && scanners.number.digits > scanners.number.whole) {
          own = Readings.DECIMAL_POINT;
        }
      }
      if (own != Readings.BOTH) {
        all[column] |= own;
        first[column] = first[column] == Readings.NONE ? own : first[column];
      }
    }

    @Override
    public boolean isDone() {
      return answered.getAsBoolean();
    }
  }
}
