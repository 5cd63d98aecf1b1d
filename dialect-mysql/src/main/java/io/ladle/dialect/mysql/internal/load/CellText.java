package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.TruthWords;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.dialect.mysql.internal.sql.MySqlType;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.OptionalInt;

/**
 * The bytes from which the server stores exactly a value in one column, with no escapes. It refuses
 * what the server would change without a warning. Immutable.
 */
final class CellText {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final int FIRST_YEAR = 1901;
  private static final int LAST_YEAR = 2155;

  /** How a value is printed. */
  private enum Style {
    PLAIN,
    FLOATING,
    DATE,
    TIMESTAMP,
    YEAR,
    BIT,
    FLAG,
    MEMBER,
    JSON,
    OWN_DATE,
    VERBATIM
  }

  private final TargetColumn column;
  private final DataType type;
  private final TextForm form;
  private final Style style;

  CellText(TargetColumn column, DataType type) {
    this.column = column;
    this.type = type;
    style = style(MySqlType.named(column.column().typeName()).orElseThrow(), type);
    form =
        TextForm.of(
            switch (style) {
              // The server parses a double and then narrows it, so it needs a double's digits.
              case FLOATING -> DataType.FLOAT64;
              // MariaDB takes no offset, and the session is in UTC.
              case TIMESTAMP -> DataType.timestamp(type.scale());
              default -> type;
            });
  }

  private static Style style(MySqlType own, DataType type) {
    if (own == MySqlType.YEAR || own == MySqlType.BIT) {
      return own == MySqlType.YEAR ? Style.YEAR : Style.BIT;
    }
    return switch (type.kind()) {
      case FLOAT32, FLOAT64 -> Style.FLOATING;
      case DATE -> Style.DATE;
      case TIMESTAMP, INSTANT -> Style.TIMESTAMP;
      case JSON -> Style.JSON;
      case BINARY -> Style.VERBATIM;
      case STRING ->
          switch (own) {
            case TINYINT -> Style.FLAG;
            case ENUM, SET -> Style.MEMBER;
            case DATETIME, TIMESTAMP -> Style.OWN_DATE;
            default -> Style.VERBATIM;
          };
      default -> Style.PLAIN;
    };
  }

  DataType type() {
    return type;
  }

  /** Whether the bytes may be any at all, and not just digits and punctuation. */
  boolean needsEscapes() {
    return style == Style.BIT || !(type.isLong() || type.isDouble());
  }

  /** The room that {@link #print} needs. */
  int maxLength(ColumnVector from, int row) {
    return type.kind() == Kind.BINARY
        ? ((BytesVector) from).length(row)
        : form.maxLength(from, row);
  }

  /** The bytes of a row that is not NULL, in an array of their own. */
  byte[] bytes(ColumnVector from, int row) {
    byte[] out = new byte[maxLength(from, row)];
    int end = print(from, row, out, 0);
    return end == out.length ? out : Arrays.copyOf(out, end);
  }

  /** The value of an integer that is not NULL. */
  long whole(ColumnVector from, int row) {
    long value = ((LongVector) from).get(row);
    // The server would read 1 to 99 as years near 2000.
    if (style == Style.YEAR && value != 0 && (value < FIRST_YEAR || value > LAST_YEAR)) {
      throw unfit(from, row, "YEAR holds 0 and 1901 to 2155");
    }
    return value;
  }

  /**
   * Prints a row that is not NULL.
   *
   * @return the offset after it
   */
  int print(ColumnVector from, int row, byte[] out, int at) {
    switch (style) {
      case PLAIN -> {}
      case FLOATING -> {
        if (!Double.isFinite(((DoubleVector) from).get(row))) {
          throw unfit(from, row, "MySQL has only finite numbers");
        }
      }
      case DATE -> requireInCalendar(((LongVector) from).get(row), from, row);
      case TIMESTAMP ->
          requireInCalendar(Math.floorDiv(((LongVector) from).get(row), MICROS_PER_DAY), from, row);
      case YEAR -> {
        // As text, a lone 0 is the year 2000.
        if (whole(from, row) == 0) {
          Arrays.fill(out, at, at + 4, (byte) '0');
          return at + 4;
        }
      }
      case BIT -> {
        return printBits(from, row, out, at);
      }
      case FLAG -> {
        return printFlag((BytesVector) from, row, out, at);
      }
      case MEMBER -> requireNoOrdinal((BytesVector) from, row);
      case JSON -> JsonNumbers.requireExact((BytesVector) from, row);
      case OWN_DATE -> requireScale((BytesVector) from, row);
      case VERBATIM -> {
        BytesVector values = (BytesVector) from;
        System.arraycopy(values.buffer(), values.start(row), out, at, values.length(row));
        return at + values.length(row);
      }
    }
    return form.print(from, row, out, at);
  }

  private void requireInCalendar(long day, ColumnVector from, int row) {
    if (day < FIRST_DAY || day > LAST_DAY) {
      throw unfit(from, row, "MySQL has only the years 1 to 9999");
    }
  }

  /** A BIT column takes its bits as big-endian bytes. */
  private int printBits(ColumnVector from, int row, byte[] out, int at) {
    long bits = 0;
    if (from instanceof BytesVector digits) {
      for (int i = 0; i < digits.length(row); i++) {
        bits = bits << 1 | (digits.buffer()[digits.start(row) + i] & 1);
      }
    } else {
      bits = ((LongVector) from).get(row);
    }
    int length = (column.column().precision() + Byte.SIZE - 1) / Byte.SIZE;
    for (int i = length - 1; i >= 0; i--) {
      out[at + i] = (byte) bits;
      bits >>>= Byte.SIZE;
    }
    return at + length;
  }

  private int printFlag(BytesVector from, int row, byte[] out, int at) {
    byte[] text = from.buffer();
    int start = from.start(row);
    if (from.length(row) == 1 && text[start] >= '0' && text[start] <= '9') {
      out[at] = text[start];
      return at + 1;
    }
    String word = from.getString(row).strip();
    OptionalInt truth = TruthWords.valueOf(word);
    String number = truth.isPresent() ? String.valueOf(truth.getAsInt()) : word;
    int digits = number.startsWith("-") ? 1 : 0;
    if (number.length() == digits
        || !number.chars().skip(digits).allMatch(c -> c >= '0' && c <= '9')) {
      throw unfit(from, row, "TINYINT(1) takes a whole number, true or false");
    }
    for (int i = 0; i < number.length(); i++) {
      out[at + i] = (byte) number.charAt(i);
    }
    return at + number.length();
  }

  /** The server takes a number that is no member for a member's place in the list. */
  private void requireNoOrdinal(BytesVector from, int row) {
    int start = from.start(row);
    boolean digit = false;
    for (int i = start; i < start + from.length(row); i++) {
      byte next = from.buffer()[i];
      if (next >= '0' && next <= '9') {
        digit = true;
      } else if (next != ' ' && next != '+' && next != '-') {
        return;
      }
    }
    String members = column.declaration();
    if (digit && members.contains("'") && !members.contains("'" + from.getString(row) + "'")) {
      throw unfit(from, row, "it is not one of the column's members");
    }
  }

  private void requireScale(BytesVector from, int row) {
    int kept = "0000-00-00 00:00:00.".length() + column.column().scale();
    for (int i = kept; i < from.length(row); i++) {
      if (from.buffer()[from.start(row) + i] != '0') {
        throw unfit(from, row, "it has more digits of a second than the column keeps");
      }
    }
  }

  private ValueException unfit(ColumnVector from, int row, String reason) {
    String value = form.print(from, row);
    String shown = value.length() > 60 ? value.substring(0, 60) + "..." : value;
    return new ValueException("cannot store \"" + shown + "\": " + reason);
  }
}
