package io.ladle.api.dialect;

import io.ladle.api.data.Batch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * Finds values that the database would round or cut without an error, where only it can tell. One
 * thread at a time uses a check.
 */
@FunctionalInterface
public interface ValueCheck {
  /**
   * Runs before rows are written, in their transaction, and changes nothing. To find a bad row, the
   * engine rolls back and gives fewer.
   *
   * @param batches rows whose columns are the load's fields, in their bindings' types
   * @throws io.ladle.api.data.ValueException if a column cannot hold a value exactly; the message
   *     names the column
   */
  void check(Connection connection, List<Batch> batches) throws SQLException;
}
