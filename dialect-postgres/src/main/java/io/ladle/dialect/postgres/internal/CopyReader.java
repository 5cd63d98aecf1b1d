package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.dialect.BulkReader;
import io.ladle.api.dialect.SqlColumn;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.core.VisibleBufferedInputStream;

/** Reads a query by COPY: binary, unless the sink takes the lines of its CSV. */
final class CopyReader implements BulkReader {
  private final Field stream;
  private final Field buffer;

  private CopyReader(Field stream, Field buffer) {
    this.stream = stream;
    this.buffer = buffer;
  }

  /** The reader, unless this release of the driver keeps its buffer elsewhere. */
  static Optional<BulkReader> ifDriverAllows() {
    try {
      Field stream = QueryExecutorBase.class.getDeclaredField("pgStream");
      Field buffer = PGStream.class.getDeclaredField("pgInput");
      boolean usable =
          stream.getType() == PGStream.class
              && buffer.getType() == VisibleBufferedInputStream.class
              && stream.trySetAccessible()
              && buffer.trySetAccessible();
      return usable ? Optional.of(new CopyReader(stream, buffer)) : Optional.empty();
    } catch (NoSuchFieldException | LinkageError e) {
      return Optional.empty();
    }
  }

  @Override
  public String name() {
    return "binary COPY";
  }

  @Override
  public Rows open(Connection connection, String query, List<SqlColumn> columns, Batch batch)
      throws SQLException {
    return start(connection, query, "binary", batch, new BinaryContent(batch, false));
  }

  @Override
  public Rows open(
      Connection connection,
      String query,
      List<SqlColumn> columns,
      Batch batch,
      RowEncoding encoding)
      throws SQLException {
    if (encoding.equals(RowEncoding.CSV) && CsvContent.suits(columns, batch)) {
      return start(connection, query, "csv", batch, new CsvContent(batch));
    }
    boolean pass = encoding.equals(BinaryContent.encoding(batch.schema()));
    return start(connection, query, "binary", batch, new BinaryContent(batch, pass));
  }

  private Rows start(
      Connection connection, String query, String format, Batch batch, CopyRows.Content content)
      throws SQLException {
    CopyInput input = new CopyInput(input(connection));
    CopyOut copy =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut("COPY (" + query + "\n) TO STDOUT (FORMAT " + format + ")");
    return new CopyRows(copy, input, batch, content);
  }

  /**
   * The driver's receive buffer. Its public {@link CopyOut} takes a lock and allocates an array for
   * each row, however large, before the caller can see the length.
   */
  private VisibleBufferedInputStream input(Connection connection) throws SQLException {
    QueryExecutor executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
    try {
      return (VisibleBufferedInputStream) buffer.get(stream.get(executor));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("the fields were made accessible", e);
    }
  }
}
