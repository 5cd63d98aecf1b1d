package io.ladle.api.dialect;

import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A database's own fast way to deliver a query's rows. It gives the same values as JDBC does. */
public interface BulkReader {
  /** What the plan calls it, such as "binary COPY". */
  String name();

  /**
   * Starts a query in the connection's transaction.
   *
   * @param query selects each column by its {@linkplain ColumnMapping#select mapping's expression}
   * @param columns the columns, as the catalogue described them
   * @param batch where the rows go; its types are those of the mappings in use
   */
  Rows open(Connection connection, String query, List<SqlColumn> columns, Batch batch)
      throws SQLException;

  /** As the other {@code open}, where rows may also arrive {@linkplain Batch#encoded encoded}. */
  default Rows open(
      Connection connection,
      String query,
      List<SqlColumn> columns,
      Batch batch,
      RowEncoding encoding)
      throws SQLException {
    return open(connection, query, columns, batch);
  }

  /**
   * A running query. The engine reads it to its end, or else {@linkplain Connector#cancel cancels}
   * the connection.
   */
  @FunctionalInterface
  interface Rows {
    /**
     * Adds rows to the batch until it is full or they end.
     *
     * @return false once the server has confirmed the end; the batch may still hold last rows
     * @throws io.ladle.api.LadleException naming the column, if a value cannot arrive exactly
     */
    boolean fill() throws SQLException;
  }
}
