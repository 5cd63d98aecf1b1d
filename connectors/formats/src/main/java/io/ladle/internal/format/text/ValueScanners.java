package io.ladle.internal.format.text;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.option.Options;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's scanners, and what the job and the file say of spellings. */
final class ValueScanners {
  private static final int SAFE_DIGITS = 15;
  private static final int DOUBLE_DIGITS = 17;
  private static final int DOUBLE_RANGE = 307;
  private static final byte[] MOST_LONG =
      String.valueOf(Long.MAX_VALUE).getBytes(StandardCharsets.US_ASCII);

  final NumberScanner number;
  final TimeScanner time = new TimeScanner();
  final @Nullable DateSpelling dates;

  /** The {@link Readings} of a number that the job allows. */
  final int marks;

  boolean semicolons;

  private final NumberScanner printed = new NumberScanner(0);
  private final TextForm doubles = TextForm.of(DataType.FLOAT64);
  private final byte[] text = new byte[64];
  private @Nullable ColumnVector vector;

  ValueScanners(Options options) {
    number =
        new NumberScanner(
            options.find(TextKeys.THOUSANDS_SEPARATOR).map(mark -> (int) mark.charAt(0)).orElse(0));
    dates = options.find(TextKeys.DATE_FORMAT).map(DateSpelling::new).orElse(null);
    marks = TextKeys.marks(options);
  }

  /**
   * The readings that a number has by itself. Where commas part the fields, a point is decimal.
   * Which of them the scanner is left with is not said.
   */
  int readings(byte[] bytes, int from, int to) {
    int found = Readings.NONE;
    if ((marks & Readings.DECIMAL_POINT) != 0 && number.scan(bytes, from, to, '.')) {
      found = Readings.DECIMAL_POINT;
      if (!semicolons && (number.traits & NumberScanner.POINT) != 0) {
        return found;
      }
    }
    return (marks & Readings.DECIMAL_COMMA) != 0 && number.scan(bytes, from, to, ',')
        ? found | Readings.DECIMAL_COMMA
        : found;
  }

  /** Whether a comma may be decimal. Elsewhere 1,2 is as likely to be a list. */
  boolean takesComma() {
    return semicolons || marks == Readings.DECIMAL_COMMA;
  }

  /** Adds the number that was scanned last to a profile. */
  void addNumber(NumberProfile profile) {
    int traits = number.traits;
    if ((traits & NumberScanner.FRACTION) == 0 && number.whole >= MOST_LONG.length) {
      boolean fits =
          number.whole == MOST_LONG.length
              && Arrays.compare(number.standard, 1, number.length, MOST_LONG, 0, number.whole) <= 0;
      traits |= fits ? 0 : NumberProfile.NO_LONG;
    }
    if (!profile.has(NumberProfile.NO_DOUBLE) && !isDouble()) {
      traits |= NumberProfile.NO_DOUBLE;
    }
    profile.add(number.whole, number.scale, traits);
  }

  private boolean isDouble() {
    if (number.digits > DOUBLE_DIGITS || Math.max(number.whole, number.scale) > DOUBLE_RANGE) {
      return false;
    }
    if (number.digits <= SAFE_DIGITS) {
      return true;
    }
    if (vector == null) {
      vector =
          new Batch(new Schema(List.of(new Column("v", DataType.FLOAT64)), List.of())).vector(0);
    }
    doubles.parse(number.standard, 0, number.length, vector, 0);
    return printed.scan(text, 0, doubles.print(vector, 0, text, 0), '.')
        && printed.significand == number.significand;
  }
}
