package io.ladle.api.data;

/** The values of a column whose type {@linkplain DataType#isDouble lies in doubles}. */
public final class DoubleVector implements ColumnVector {
  private final double[] values;
  private final boolean[] nulls;

  DoubleVector(int capacity) {
    values = new double[capacity];
    nulls = new boolean[capacity];
  }

  /** The value of a row, which means nothing if the row is NULL. */
  public double get(int row) {
    return values[row];
  }

  /** Gives a row a value, so that it is not NULL. */
  public void set(int row, double value) {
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
    DoubleVector other = (DoubleVector) from;
    values[row] = other.values[fromRow];
    nulls[row] = other.nulls[fromRow];
  }

  @Override
  public void copy(int row, ColumnVector from, int fromRow, int count) {
    DoubleVector other = (DoubleVector) from;
    System.arraycopy(other.values, fromRow, values, row, count);
    System.arraycopy(other.nulls, fromRow, nulls, row, count);
  }
}
