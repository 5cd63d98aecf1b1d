package io.ladle.api.format;

import io.ladle.api.data.ColumnVector;

/** Refuses those values of one column that a format cannot hold. Not safe for threads. */
@FunctionalInterface
public interface ValueLimit {
  /**
   * Checks a row that is not NULL.
   *
   * @throws io.ladle.api.data.ValueException that names the way on
   */
  void check(ColumnVector values, int row);
}
