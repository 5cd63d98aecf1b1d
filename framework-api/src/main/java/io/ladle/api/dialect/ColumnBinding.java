package io.ladle.api.dialect;

import io.ladle.api.data.DataType;

/**
 * How one column is written, decided once before the row loop.
 *
 * @param type the type in which its values arrive. Give the column's own scale, so that the engine
 *     refuses what the database would round
 * @param parameter the SQL for a value, with one {@code ?}
 * @param nullType the code of {@link java.sql.Types} with which NULL is bound
 * @param binder binds all other values
 */
public record ColumnBinding(DataType type, String parameter, int nullType, ColumnBinder binder) {
  /** A column whose value is a bare parameter. */
  public static ColumnBinding of(DataType type, int nullType, ColumnBinder binder) {
    return new ColumnBinding(type, "?", nullType, binder);
  }

  /** This binding, with an expression around the parameter, such as {@code CAST(? AS inet)}. */
  public ColumnBinding through(String expression) {
    return new ColumnBinding(type, expression, nullType, binder);
  }
}
