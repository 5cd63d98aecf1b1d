package io.ladle.api.data;

/** The values of a column whose type {@linkplain DataType#isLong lies in longs}. */
public final class LongVector implements ColumnVector {
  private final long[] values;
  private final boolean[] nulls;
  private long replaced;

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

  @Override
  public void copy(int row, ColumnVector from, int fromRow, int count) {
    LongVector other = (LongVector) from;
    System.arraycopy(other.values, fromRow, values, row, count);
    System.arraycopy(other.nulls, fromRow, nulls, row, count);
  }

  /** Makes a row NULL in place of a value that the type does not have, such as a zero date. */
  public void setNullInstead(int row) {
    nulls[row] = true;
    replaced++;
  }

  /** How often {@link #setNullInstead} has been called since this was last asked. */
  public long takeReplaced() {
    long count = replaced;
    replaced = 0;
    return count;
  }
}
