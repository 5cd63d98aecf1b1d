package io.ladle.api.dialect;

import io.ladle.api.data.DataType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How one column is read, decided once before the row loop.
 *
 * @param type the type that its values become
 * @param select turns the column's quoted name into the expression to select
 * @param reader reads that expression from a result set
 * @param ordering how it serves in splits, or null if the database cannot order it
 */
public record ColumnMapping(
    DataType type, UnaryOperator<String> select, ColumnReader reader, @Nullable Ordering ordering) {

  /** A column that is selected as it is, and cannot be ordered. */
  public static ColumnMapping of(DataType type, ColumnReader reader) {
    return new ColumnMapping(type, UnaryOperator.identity(), reader, null);
  }

  /** This mapping, for the value of an expression around the column. */
  public ColumnMapping selecting(UnaryOperator<String> expression) {
    return new ColumnMapping(type, expression, reader, ordering);
  }

  /** This mapping, for a column that the database can order. */
  public ColumnMapping ordered(Ordering how) {
    return new ColumnMapping(type, select, reader, how);
  }
}
