package io.ladle.api.convert;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DataType.Kind;
import io.ladle.api.data.DataType.Member;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Converts the values of one column. Most go by way of their text, which allocates nothing and is
 * where the rules for what a type can hold are kept.
 */
final class ValueConverter {
  private static final Set<Kind> INTEGERS =
      EnumSet.of(Kind.INT8, Kind.INT16, Kind.INT32, Kind.INT64);

  /** Kinds that can become one another. Every kind can also become a string, and come from one. */
  private static final List<Set<Kind>> FAMILIES =
      List.of(
          EnumSet.range(Kind.BOOLEAN, Kind.NUMERIC),
          EnumSet.of(Kind.BOOLEAN, Kind.BITS),
          EnumSet.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT),
          EnumSet.of(Kind.TIME, Kind.DURATION),
          EnumSet.of(Kind.BINARY, Kind.UUID));

  private static final byte[] BITS = {'0', '1'};
  private static final int UUID_BYTES = 16;

  private enum Way {
    COPY,
    INTEGER,
    FLOAT,
    FROM_BOOLEAN,
    TO_BOOLEAN,
    BITS_AS_NUMBER,
    BYTES_AS_TEXT,
    BYTES,
    TRIMMED,
    TEXT
  }

  private final DataType to;
  private final TextForm printer;
  private final TextForm parser;
  private final Way way;
  private final @Nullable NestedConverter within;
  private byte[] text = new byte[0];

  ValueConverter(Column from, DataType to) {
    this.to = to;
    printer = TextForm.of(from.type());
    parser = TextForm.of(to);
    DataType parts = partsType(from, to);
    within = parts == null ? null : new NestedConverter(from, parts);
    boolean showsZeros = to.equals(DataType.NUMERIC) || to.kind() == Kind.STRING;
    if (within != null) {
      way = Way.BYTES_AS_TEXT;
    } else {
      way = from.hasSpareScale() && showsZeros ? Way.TRIMMED : way(from.type(), to);
    }
  }

  /** The type that a nested value must take part by part, if its text will not do. */
  private static @Nullable DataType partsType(Column from, DataType to) {
    if (!from.type().isNested()) {
      return null;
    }
    if (to.isNested()) {
      return readsAlike(from.type(), to) ? null : to;
    }
    return from.hasSpareScale() ? from.type().mapLeaves(leaf -> DataType.NUMERIC) : null;
  }

  /** Whether the text of a value, or of each within it, means the same to both types. */
  private static boolean readsAlike(DataType from, DataType to) {
    return (from.isNested() && to.isNested())
        ? partsAgree(from, to, ValueConverter::readsAlike)
        : from.kind() == to.kind()
            || (INTEGERS.contains(from.kind()) && INTEGERS.contains(to.kind()));
  }

  static boolean canConvert(DataType from, DataType to) {
    if (from.isNested() && to.isNested()) {
      return partsAgree(from, to, ValueConverter::canConvert);
    }
    return from.kind() == to.kind()
        || (from.isJson() && to.isJson())
        || from.kind() == Kind.STRING
        || to.kind() == Kind.STRING
        || isBitsAsNumber(from, to)
        || FAMILIES.stream().anyMatch(kin -> kin.contains(from.kind()) && kin.contains(to.kind()));
  }

  /** Whether two nested types have one shape, but for more fields, and their parts pass a test. */
  private static boolean partsAgree(
      DataType from, DataType to, BiPredicate<DataType, DataType> test) {
    ColumnNames names = new ColumnNames(to.members().stream().map(Member::name).toList());
    return from.kind() == to.kind()
        && from.members().stream()
            .allMatch(
                part -> {
                  int other = names.indexOf(part.name());
                  return other >= 0 && test.test(part.type(), to.members().get(other).type());
                });
  }

  private static boolean isBitsAsNumber(DataType from, DataType to) {
    return from.kind() == Kind.BITS
        && (INTEGERS.contains(to.kind()) || to.kind() == Kind.DECIMAL || to.kind() == Kind.NUMERIC);
  }

  static boolean isLossless(DataType from, DataType to) {
    if (from.isNested() && to.isNested()) {
      return partsAgree(from, to, ValueConverter::isLossless);
    }
    int whole =
        switch (from.kind()) {
          case INT8 -> 3;
          case INT16 -> 5;
          case INT32 -> 10;
          case INT64 -> 19;
          case DECIMAL -> from.precision() - from.scale();
          default -> -1;
        };
    boolean exact = to.kind() == Kind.DECIMAL || to.kind() == Kind.NUMERIC;
    boolean roomy =
        to.precision() == 0 || (to.scale() >= from.scale() && to.precision() - to.scale() >= whole);
    return isWidening(from, to) || (whole >= 0 && exact && roomy);
  }

  private static Way way(DataType from, DataType to) {
    if (isWidening(from, to)) {
      return Way.COPY;
    }
    if (INTEGERS.contains(from.kind()) && INTEGERS.contains(to.kind())) {
      return Way.INTEGER;
    }
    if (isBitsAsNumber(from, to)) {
      return Way.BITS_AS_NUMBER;
    }
    if (from.isDouble() && to.isDouble()) {
      return Way.FLOAT;
    }
    if (from.kind() == Kind.BOOLEAN && to.kind() != Kind.STRING) {
      return Way.FROM_BOOLEAN;
    }
    if (to.kind() == Kind.BOOLEAN && from.kind() != Kind.STRING) {
      return Way.TO_BOOLEAN;
    }
    if (to.kind() == Kind.BINARY || (from.kind() == Kind.BINARY && to.kind() == Kind.UUID)) {
      return Way.BYTES;
    }
    return switch (from.kind()) {
      case STRING, JSON, BINARY, BITS, NUMERIC, LIST, MAP, STRUCT -> Way.BYTES_AS_TEXT;
      default -> Way.TEXT;
    };
  }

  /** Whether every value of one type is a value of the other, and lies the same in a vector. */
  private static boolean isWidening(DataType from, DataType to) {
    boolean longer =
        to.precision() == 0 || (from.precision() > 0 && from.precision() <= to.precision());
    boolean finer = from.scale() <= to.scale() && from.ticksPerSecond() == to.ticksPerSecond();
    boolean same = from.kind() == to.kind();
    return switch (to.kind()) {
      case INT8, INT16, INT32, INT64 ->
          INTEGERS.contains(from.kind()) && from.kind().compareTo(to.kind()) <= 0;
      case FLOAT64 -> from.isDouble();
      case DECIMAL -> same && longer && from.scale() == to.scale() && from.isLong() == to.isLong();
      case NUMERIC -> same && (to.precision() == 0 || from.equals(to));
      case STRING -> (same || from.isJson()) && longer;
      case JSON -> from.isJson();
      case LIST, MAP, STRUCT -> from.equals(to);
      case BINARY, BITS -> same && longer;
      case DURATION -> (same || from.kind() == Kind.TIME) && finer;
      case TIME -> same && finer;
      case TIMESTAMP, INSTANT ->
          (from.kind() == Kind.TIMESTAMP || from.kind() == Kind.INSTANT) && finer;
      default -> same;
    };
  }

  /** Whether the values can be passed on as they are. */
  boolean changesNothing() {
    return way == Way.COPY;
  }

  /** Converts a row that is not NULL. */
  void convert(ColumnVector in, int row, ColumnVector out, int outRow) {
    switch (way) {
      case COPY -> out.copy(outRow, in, row);
      case INTEGER -> {
        long value = ((LongVector) in).get(row);
        boolean fits = to.kind() == Kind.INT32 ? value == (int) value : value == (byte) value;
        copyOrParse(fits, in, row, out, outRow);
      }
      case FLOAT -> {
        double value = ((DoubleVector) in).get(row);
        copyOrParse((float) value == value, in, row, out, outRow);
      }
      case FROM_BOOLEAN -> parser.parse(BITS, (int) ((LongVector) in).get(row), 1, out, outRow);
      case TO_BOOLEAN, TRIMMED ->
          parser.parse(text(in, row), 0, withoutZeros(print(in, row)), out, outRow);
      case BITS_AS_NUMBER -> {
        byte[] digits =
            new BigInteger("0" + printer.print(in, row), 2)
                .toString()
                .getBytes(StandardCharsets.US_ASCII);
        parser.parse(digits, 0, digits.length, out, outRow);
      }
      case BYTES_AS_TEXT -> {
        BytesVector values =
            within == null ? (BytesVector) in : within.convert((BytesVector) in, row);
        int at = within == null ? row : 0;
        parser.parse(values.buffer(), values.start(at), values.length(at), out, outRow);
      }
      case BYTES -> {
        checkLength(((BytesVector) in).length(row));
        out.copy(outRow, in, row);
      }
      case TEXT -> copyOrParse(false, in, row, out, outRow);
    }
  }

  private void copyOrParse(boolean copy, ColumnVector in, int row, ColumnVector out, int outRow) {
    if (copy) {
      out.copy(outRow, in, row);
    } else {
      parser.parse(text(in, row), 0, print(in, row), out, outRow);
    }
  }

  /** The array that has room for a row's text. */
  private byte[] text(ColumnVector in, int row) {
    int room = printer.maxLength(in, row);
    if (text.length < room) {
      text = new byte[room];
    }
    return text;
  }

  private int print(ColumnVector in, int row) {
    return printer.print(in, row, text, 0);
  }

  /** The length of a number such as 1.00 without the zeros of its fraction, and a bare point. */
  private int withoutZeros(int length) {
    int point = 0;
    while (point < length && text[point] != '.') {
      point++;
    }
    int end = length;
    while (end > point && text[end - 1] == '0') {
      end--;
    }
    return end == point + 1 ? point : end;
  }

  private void checkLength(int length) {
    boolean fits =
        to.kind() == Kind.UUID
            ? length == UUID_BYTES
            : to.precision() == 0 || length <= to.precision();
    if (!fits) {
      throw new ValueException("a value of " + length + " bytes does not fit " + to);
    }
  }
}
