package io.ladle.dialect.oracle.internal;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.ColumnBindings;
import io.ladle.api.dialect.SqlColumn;
import java.math.BigDecimal;
import java.sql.Types;
import java.util.function.Predicate;

/** Binds NUMBER and FLOAT, and refuses each value that Oracle would round without a word. */
final class NumberBindings {
  /** A NUMBER is 20 digits of base 100, the first of which has a power from -65 to 62. */
  private static final int PAIRS = 20;

  private static final int LEAST_POWER = -65;
  private static final int GREATEST_POWER = 62;
  private static final double DIGITS_PER_BIT = 0.30103;

  private NumberBindings() {}

  static ColumnBinding of(SqlColumn column) {
    OracleType family = OracleType.of(column);
    if (family == OracleType.NUMBER) {
      return checked(column, value -> true);
    } else if (family == OracleType.FLOAT) {
      int digits = (int) Math.ceil(column.precision() * DIGITS_PER_BIT);
      return checked(column, value -> value.precision() <= digits);
    }
    DataType type = DataType.decimal(column.precision(), column.scale());
    if (column.scale() < 0 || type.kind() == DataType.Kind.NUMERIC) {
      return checked(column, value -> value.signum() == 0 || value.scale() <= column.scale());
    }
    return ColumnBindings.standard(column.scale() == 0 && type.isLong() ? DataType.INT64 : type);
  }

  /** A binding whose test sees each value with no trailing zeros. */
  private static ColumnBinding checked(SqlColumn column, Predicate<BigDecimal> fits) {
    return ColumnBinding.of(
        DataType.NUMERIC,
        Types.NUMERIC,
        (to, at, from, row) -> {
          String text = ((BytesVector) from).getString(row);
          boolean finite = Character.isDigit(text.charAt(text.length() - 1));
          BigDecimal value = finite ? new BigDecimal(text).stripTrailingZeros() : null;
          if (value == null || !isNumber(value) || !fits.test(value)) {
            throw new ValueException(
                "Oracle's %s cannot hold %s exactly; load it into a wider type or as text"
                    .formatted(column.typeName(), text));
          }
          to.setBigDecimal(at, value);
        });
  }

  private static boolean isNumber(BigDecimal value) {
    int first = Math.floorDiv(value.precision() - value.scale() - 1, 2);
    int last = Math.floorDiv(-value.scale(), 2);
    return first >= LEAST_POWER && first <= GREATEST_POWER && first - last < PAIRS;
  }
}
