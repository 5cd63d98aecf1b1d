package io.ladle.api.condition;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Fits the two sides of a comparison to each other. */
final class Comparisons {
  private static final int MICRO_DIGITS = 6;
  private static final int NANO_DIGITS = 9;

  private Comparisons() {}

  /**
   * A comparison.
   *
   * @param sign says which {@linkplain Order#compare orders} of the two sides make it true
   */
  static Condition of(Operand.Field left, IntPredicate sign, Operand right) {
    int column = left.index();
    if (right instanceof Operand.Field other) {
      Order order =
          Order.between(left.type(), other.type())
              .orElseThrow(
                  () ->
                      other
                          .token()
                          .fault(
                              left.described()
                                  + " and "
                                  + other.described()
                                  + "; cast one to the other's type first"));
      return (batch, row) ->
          test(batch.vector(column), row, order, sign, batch.vector(other.index()), row);
    }
    Batch value = value(left, right.token());
    Order order = Order.between(left.type(), value.schema().column(0).type()).orElseThrow();
    return new WithValue(column, order, sign, value.vector(0));
  }

  private record WithValue(int column, Order order, IntPredicate sign, ColumnVector value)
      implements Condition {
    @Override
    public Truth test(Batch batch, int row) {
      return Comparisons.test(batch.vector(column), row, order, sign, value, 0);
    }

    @Override
    public boolean mayHoldWithin(Batch bounds) {
      ColumnVector ends = bounds.vector(column);
      int least = ends.isNull(0) ? -1 : Integer.signum(order.compare(ends, 0, value, 0));
      int greatest = ends.isNull(1) ? 1 : Integer.signum(order.compare(ends, 1, value, 0));
      return IntStream.rangeClosed(least, greatest).anyMatch(sign);
    }
  }

  private static Condition.Truth test(
      ColumnVector left,
      int leftRow,
      Order order,
      IntPredicate sign,
      ColumnVector right,
      int rightRow) {
    return left.isNull(leftRow) || right.isNull(rightRow)
        ? Condition.Truth.UNKNOWN
        : Condition.Truth.of(sign.test(order.compare(left, leftRow, right, rightRow)));
  }

  /** A literal in the column's own type if that holds it, which compares fastest. */
  private static Batch value(Operand.Field field, Tokens.Token literal) {
    if (field.type().kind() == DataType.Kind.STRING && literal.kind() != Tokens.Kind.TEXT) {
      throw literal.fault(
          field.described()
              + "; cast it first, or write '"
              + literal.text()
              + "' to compare as text");
    }
    try {
      return parse(field.type(), literal.text());
    } catch (ValueException tooNarrow) {
      try {
        return parse(widest(field.type()), literal.text());
      } catch (ValueException e) {
        throw literal.fault(field.described() + ", and " + e.getMessage());
      }
    }
  }

  private static DataType widest(DataType type) {
    if (Order.isExactNumber(type)) {
      return DataType.NUMERIC;
    }
    if (type.isDouble()) {
      return DataType.FLOAT64;
    }
    if (type.isNested()) {
      return type;
    }
    int tickDigits = type.scale() > MICRO_DIGITS ? NANO_DIGITS : MICRO_DIGITS;
    return new DataType(type.kind(), 0, type.hasTicks() ? tickDigits : 0);
  }

  private static Batch parse(DataType type, String text) {
    Batch value = new Batch(Schema.of(new Column("value", type)));
    TextForm.of(type).parse(text, value.vector(0), 0);
    return value;
  }
}
