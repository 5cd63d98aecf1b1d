package io.ladle.dialect.postgres.internal;

import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.api.dialect.BulkReader;
import io.ladle.api.dialect.SqlColumn;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.core.VisibleBufferedInputStream;

/** Reads a query by binary COPY. */
final class CopyReader implements BulkReader {
  @Override
  public String name() {
    return "binary COPY";
  }

  @Override
  public Rows open(Connection connection, String query, List<SqlColumn> columns, Batch batch)
      throws SQLException {
    VisibleBufferedInputStream input = input(connection);
    CopyOut copy =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut("COPY (" + query + "\n) TO STDOUT (FORMAT binary)");
    return new CopyRows(copy, input, batch);
  }

  /**
   * The driver's receive buffer. Its public {@link CopyOut} takes a lock and allocates an array for
   * each row, however large, before the caller can see the length.
   */
  private static VisibleBufferedInputStream input(Connection connection) throws SQLException {
    try {
      Field stream = QueryExecutorBase.class.getDeclaredField("pgStream");
      Field input = PGStream.class.getDeclaredField("pgInput");
      stream.setAccessible(true);
      input.setAccessible(true);
      QueryExecutor executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
      return (VisibleBufferedInputStream) input.get(stream.get(executor));
    } catch (ReflectiveOperationException e) {
      throw new LadleException(
          "this PostgreSQL driver does not work with Ladle's binary COPY; use the plugin's own, or set \"bulk\": false",
          e);
    }
  }
}
