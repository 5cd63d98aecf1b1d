package io.ladle.dialect.generic;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.ColumnBinder;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.ColumnBindings;
import io.ladle.api.dialect.SqlColumn;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Optional;
import java.util.regex.Pattern;

/** How values reach each {@link ColumnStorage}. Whatever a column would change is refused. */
final class CheckedBindings {
  private static final Pattern NUMBER =
      Pattern.compile("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?\\s*");
  private static final Pattern PLAIN_NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");

  private CheckedBindings() {}

  /** The binding for a column whose scale, if it holds times, is the digits that it keeps. */
  static Optional<ColumnBinding> of(SqlColumn column, Optional<DataType> input, SqlTraits traits) {
    ColumnStorage storage = ColumnStorage.of(column);
    if (storage == ColumnStorage.PRINTED) {
      return Optional.empty();
    }
    int nullType = traits.untypedText() ? Types.OTHER : storage.nullType();
    return GenericTypes.typeOf(column)
        .map(read -> typeToBind(column, read, input))
        .map(type -> ColumnBinding.of(type, nullType, binder(column, type, traits)));
  }

  private static DataType typeToBind(SqlColumn column, DataType read, Optional<DataType> input) {
    // Nanoseconds reach only from 1678 to 2261, so they serve only an input that has them.
    int wanted = input.filter(DataType::hasTicks).map(DataType::scale).orElse(GenericTypes.MICROS);
    int digits = Math.max(GenericTypes.MICROS, wanted);
    return switch (ColumnStorage.of(column)) {
      case TIME, TIMESTAMP, INSTANT ->
          new DataType(read.kind(), 0, Math.min(column.scale(), digits));
      case LOOSE_TIME, LOOSE_TIMESTAMP -> new DataType(read.kind(), 0, digits);
      case HUGE_INTEGER ->
          column.precision() == 0 ? DataType.decimal(ColumnStorage.MOST_DIGITS, 0) : read;
      case LOOSE_ANY ->
          input.filter(type -> type.isDouble() || type.kind() == DataType.Kind.BINARY).orElse(read);
      default -> read;
    };
  }

  private static ColumnBinder binder(SqlColumn column, DataType type, SqlTraits traits) {
    ColumnBinder standard = ColumnBindings.standard(type).binder();
    TextForm form = TextForm.of(type);
    return switch (ColumnStorage.of(column)) {
      case DATE, TIME, TIMESTAMP, INSTANT -> {
        TimeColumn times = new TimeColumn(type);
        yield (to, at, from, row) -> times.bind(to, at, from, row, traits);
      }
      case LOOSE_DATE, LOOSE_TIME, LOOSE_TIMESTAMP -> new TimeColumn(type)::bindText;
      // A driver may pass a number that is wider than its decimals as a double.
      case HUGE_INTEGER -> (to, at, from, row) -> traits.bindText(to, at, form.print(from, row));
      // A driver may not tell an enumeration from plain text.
      case TEXT, CHECKED_TEXT ->
          (to, at, from, row) -> traits.bindText(to, at, ((BytesVector) from).getString(row));
      case LOOSE_DECIMAL -> (to, at, from, row) -> bindLoose(to, at, form.print(from, row));
      case LOOSE_FLOAT -> withoutNan(standard);
      case LOOSE_ANY -> {
        if (type.kind() == DataType.Kind.STRING) {
          yield (to, at, from, row) -> bindLooseText(to, at, form.print(from, row));
        }
        yield type.isDouble() ? withoutNan(standard) : standard;
      }
      case FLOATING_DECIMAL ->
          (to, at, from, row) -> {
            String text = form.print(from, row);
            if (column.precision() > 0
                && NUMBER.matcher(text).matches()
                && new BigDecimal(text).stripTrailingZeros().precision() > column.precision()) {
              throw new ValueException(
                  "%s has more than the column's %s digits".formatted(text, column.precision()));
            }
            standard.bind(to, at, from, row);
          };
      case PADDED_BYTES ->
          (to, at, from, row) -> {
            int length = ((BytesVector) from).length(row);
            if (length < column.precision()) {
              throw new ValueException(
                  "the column would pad a value of %s bytes to %s"
                      .formatted(length, column.precision()));
            }
            standard.bind(to, at, from, row);
          };
      default -> standard;
    };
  }

  private static ColumnBinder withoutNan(ColumnBinder binder) {
    return (to, at, from, row) -> {
      if (Double.isNaN(((DoubleVector) from).get(row))) {
        throw new ValueException("the column would turn NaN into NULL; load it as text");
      }
      binder.bind(to, at, from, row);
    };
  }

  /** Binds a number as a long or a double, if one of them reads back as the same number. */
  private static void bindLoose(PreparedStatement statement, int at, String text)
      throws SQLException {
    BigDecimal number =
        NUMBER.matcher(text).matches() ? new BigDecimal(text).stripTrailingZeros() : null;
    if (number != null && number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE) {
      statement.setLong(at, number.longValueExact());
    } else if (number != null
        && Double.isFinite(number.doubleValue())
        && new BigDecimal(CheckedReaders.shortest(number.doubleValue())).compareTo(number) == 0) {
      statement.setDouble(at, number.doubleValue());
    } else {
      throw new ValueException(
          "the column would round %s to a double; declare it TEXT".formatted(text));
    }
  }

  /** Such a column may turn text that looks like a number into one, as it would 007 into 7. */
  private static void bindLooseText(PreparedStatement statement, int at, String text)
      throws SQLException {
    if (!NUMBER.matcher(text).matches()) {
      statement.setString(at, text);
    } else if (PLAIN_NUMBER.matcher(text).matches()) {
      bindLoose(statement, at, text);
    } else {
      throw new ValueException(
          "the column would turn the text \"%s\" into a number; declare it TEXT".formatted(text));
    }
  }
}
