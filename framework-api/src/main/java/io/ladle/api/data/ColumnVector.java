package io.ladle.api.data;

/**
 * One column's values in a {@link Batch}. Whoever fills a row sets it, or sets it to NULL, in every
 * vector; the value of a NULL row has no meaning.
 */
public sealed interface ColumnVector permits LongVector, DoubleVector, BytesVector {
  boolean isNull(int row);

  void setNull(int row);

  /** Sets a row to the value, or the NULL, of a row of another vector of the same class. */
  void copy(int row, ColumnVector from, int fromRow);

  /** Does what {@link #copy(int, ColumnVector, int)} does, for some rows that follow each other. */
  void copy(int row, ColumnVector from, int fromRow, int count);
}
