package io.ladle.api.dialect;

import io.ladle.api.data.ColumnVector;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Moves one cell from a result set into a vector. Each cell is read once, from left to right. */
@FunctionalInterface
public interface ColumnReader {
  /**
   * Sets a row of the vector to the cell's value, or to NULL.
   *
   * @param column the result's column, from 1
   * @throws io.ladle.api.data.ValueException if the type cannot hold the value exactly
   */
  void read(ResultSet result, int column, ColumnVector into, int row) throws SQLException;
}
