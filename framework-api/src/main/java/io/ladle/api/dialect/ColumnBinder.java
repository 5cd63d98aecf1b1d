package io.ladle.api.dialect;

import io.ladle.api.data.ColumnVector;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Moves one cell from a vector into a statement's parameter. */
@FunctionalInterface
public interface ColumnBinder {
  /**
   * Sets a parameter to the value of a row that is not NULL.
   *
   * @param parameter the statement's parameter, from 1
   * @throws io.ladle.api.data.ValueException if the column cannot hold the value exactly
   */
  void bind(PreparedStatement statement, int parameter, ColumnVector from, int row)
      throws SQLException;
}
