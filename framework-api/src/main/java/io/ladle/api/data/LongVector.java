package io.ladle.api.data;

/** The values of a column whose type {@linkplain DataType#isLong lies in longs}. */
public final class LongVector implements ColumnVector {
  private final long[] values;
  private final boolean[] nulls;

  LongVector(int capacity) {
    values = new long[capacity];
    nulls = new boolean[capacity];
  }

  /** The value of a row, which means nothing if the row is NULL. */
  public long get(int row) {
    return values[row];
  }

  /** Gives a row a value, so that it is not NULL. */
  public void set(int row, long value) {
    values[row] = value;
    nulls[row] = false;
  }

  @Override
  public boolean isNull(int row) {
    return nulls[row];
  }

  @Override
  public void setNull(int row) {
    nulls[row] = true;
  }

  @Override
  public void copy(int row, ColumnVector from, int fromRow) {
    LongVector other = (LongVector) from;
    values[row] = other.values[fromRow];
    nulls[row] = other.nulls[fromRow];
  }
}
