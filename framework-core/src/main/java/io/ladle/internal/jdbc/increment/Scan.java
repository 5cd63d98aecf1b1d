package io.ladle.internal.jdbc.increment;

import io.ladle.api.data.Batch;
import io.ladle.internal.jdbc.split.Field;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** Runs a query of the planning session. */
@FunctionalInterface
public interface Scan {
  /**
   * Hands over a query's rows, batch by batch, in the types that its columns are read as.
   *
   * @param fields what its columns hold
   */
  void run(String sql, List<Field> fields, Consumer<Batch> rows) throws SQLException;
}
