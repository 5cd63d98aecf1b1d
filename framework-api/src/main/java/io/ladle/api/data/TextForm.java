package io.ladle.api.data;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The text of one type's values, as UTF-8 bytes. What is printed parses back to the same value, and
 * neither step allocates for a flat type. A text that would lose a digit or a character in the type
 * is refused. NULL has no text: it is the caller's business. Immutable.
 *
 * <table>
 *   <caption>The forms</caption>
 *   <tr><th>Kind<th>Printed<th>Also parsed
 *   <tr><td>boolean<td>{@code true}<td>{@code t}, {@code yes}, {@code y}, {@code on}, {@code 1}
 *   <tr><td>integers, decimals<td>{@code -12.50}<td>{@code +1.25e1}
 *   <tr><td>floats<td>the shortest digits: {@code 0.1}, {@code 1e+30}, {@code NaN}, {@code
 *       -Infinity}<td>{@code inf}
 *   <tr><td>binary<td>{@code \x00ff}<td>{@code \x00\xFF}, {@code 0x00ff}
 *   <tr><td>date<td>{@code 2024-02-29}, {@code 0044-03-15 (BC)}, {@code -infinity}<td>{@code
 *       2024/2/29}, {@code 0044-03-15 BC}, {@code -0043-03-15}
 *   <tr><td>time, duration<td>{@code 24:00:00}, {@code -838:59:58.5}<td>{@code 9:30}
 *   <tr><td>timestamp<td>{@code 2024-02-29 09:30:00.25}<td>{@code T} for the space; a date alone
 *   <tr><td>instant<td>{@code 2024-02-29 09:30:00+00:00}<td>any offset, {@code Z}; none means UTC
 *   <tr><td>list, map, struct<td>{@linkplain NestedWriter JSON}: {@code [{"a":1,"b":null}]}<td>{@code
 *       [ {"a": "1"} ]}
 * </table>
 *
 * <p>Except in strings and JSON, parsing ignores letter case and spaces around the value.
 */
public final class TextForm {
  /** No number, time or UUID is printed longer, scratch space included. */
  private static final int LONGEST_FIXED = 64;

  private final DataType type;
  private final DataType.Kind kind;

  private final @Nullable ThreadLocal<NestedParser> nested;

  private TextForm(DataType type) {
    this.type = type;
    kind = type.kind();
    nested = type.isNested() ? ThreadLocal.withInitial(() -> new NestedParser(type)) : null;
  }

  public DataType type() {
    return type;
  }

  public static TextForm of(DataType type) {
    return new TextForm(type);
  }

  /** The room that {@link #print(ColumnVector, int, byte[], int)} needs for a row. */
  public int maxLength(ColumnVector vector, int row) {
    if (vector instanceof BytesVector values) {
      int length = values.length(row);
      return Math.max(
          LONGEST_FIXED, kind == DataType.Kind.BINARY ? Math.multiplyExact(length + 1, 2) : length);
    }
    return LONGEST_FIXED;
  }

  /**
   * Prints a row that is not NULL. It may use all of {@link #maxLength} as scratch space.
   *
   * @return the offset after the text
   */
  public int print(ColumnVector vector, int row, byte[] out, int at) {
    if (vector instanceof LongVector values) {
      return printLong(values.get(row), out, at);
    }
    if (vector instanceof DoubleVector values) {
      return FloatText.print(values.get(row), kind == DataType.Kind.FLOAT32, out, at);
    }
    BytesVector values = (BytesVector) vector;
    byte[] bytes = values.buffer();
    int start = values.start(row);
    int length = values.length(row);
    return switch (kind) {
      case DECIMAL -> DecimalText.printWide(bytes, start, type.scale(), out, at);
      case BINARY -> BytesText.printBinary(bytes, start, length, out, at);
      case UUID -> BytesText.printUuid(bytes, start, out, at);
      default -> {
        System.arraycopy(bytes, start, out, at, length);
        yield at + length;
      }
    };
  }

  /** The text of a row that is not NULL, for where speed does not count. */
  public String print(ColumnVector vector, int row) {
    byte[] text = new byte[maxLength(vector, row)];
    return new String(text, 0, print(vector, row, text, 0), StandardCharsets.UTF_8);
  }

  private int printLong(long value, byte[] out, int at) {
    return switch (kind) {
      case BOOLEAN -> Ascii.put(value == 0 ? "false" : "true", out, at);
      case DATE -> TimePrinter.date(value, out, at);
      case TIME, DURATION -> TimePrinter.duration(value, type, out, at);
      case TIMESTAMP, INSTANT -> TimePrinter.timestamp(value, type, out, at);
      default -> DecimalText.print(value, type.scale(), out, at);
    };
  }

  /**
   * Sets a row to the value of a text.
   *
   * @throws ValueException that quotes the text, if the type cannot hold exactly what it says
   */
  public void parse(byte[] text, int offset, int length, ColumnVector vector, int row) {
    int from = offset;
    int to = offset + length;
    if (kind == DataType.Kind.STRING || kind == DataType.Kind.JSON) {
      BytesText.checkString(text, from, to, type);
      if (kind == DataType.Kind.JSON) {
        JsonSyntax.check(text, from, to);
      }
      ((BytesVector) vector).set(row, text, offset, length);
      return;
    }
    if (nested != null) {
      nested.get().parse(text, from, to, (BytesVector) vector, row);
      return;
    }
    while (from < to && Ascii.isSpace(text[from])) {
      from++;
    }
    while (from < to && Ascii.isSpace(text[to - 1])) {
      to--;
    }
    if (vector instanceof LongVector values) {
      values.set(row, parseLong(text, from, to));
    } else if (vector instanceof DoubleVector values) {
      values.set(row, FloatText.parse(text, from, to, type));
    } else {
      parseBytes(text, from, to, (BytesVector) vector, row);
    }
  }

  /** Sets a row to the value of a text, for where speed does not count. */
  public void parse(String text, ColumnVector vector, int row) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    parse(bytes, 0, bytes.length, vector, row);
  }

  private long parseLong(byte[] text, int from, int to) {
    return switch (kind) {
      case BOOLEAN -> parseBoolean(text, from, to);
      case DATE, TIMESTAMP, INSTANT -> TimeParser.point(text, from, to, type);
      case TIME, DURATION -> TimeParser.duration(text, from, to, type);
      case DECIMAL -> DecimalText.parse(text, from, to, type);
      default -> DecimalText.parseInteger(text, from, to, type);
    };
  }

  private void parseBytes(byte[] text, int from, int to, BytesVector vector, int row) {
    switch (kind) {
      case DECIMAL -> DecimalText.parseWide(text, from, to, type, vector, row);
      case NUMERIC -> DecimalText.parseNumeric(text, from, to, type, vector, row);
      case BINARY -> BytesText.parseBinary(text, from, to, type, vector, row);
      case BITS -> BytesText.parseBits(text, from, to, type, vector, row);
      default -> BytesText.parseUuid(text, from, to, vector, row);
    }
  }

  private static long parseBoolean(byte[] text, int from, int to) {
    int value = TruthWords.valueOf(text, from, to);
    if (value != TruthWords.NEITHER) {
      return value;
    }
    throw Ascii.refuse(text, from, to, "is not true or false");
  }
}
