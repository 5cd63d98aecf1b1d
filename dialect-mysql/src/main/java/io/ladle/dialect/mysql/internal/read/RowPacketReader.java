package io.ladle.dialect.mysql.internal.read;

import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.BulkReader;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.dialect.mysql.internal.driver.Client;
import io.ladle.dialect.mysql.internal.driver.RowCursor;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Parses each row in the driver's own buffer, where a getter would make objects for each cell. */
public final class RowPacketReader implements BulkReader {
  @Override
  public String name() {
    return "streamed row packets";
  }

  @Override
  public Rows open(Connection connection, String query, List<SqlColumn> columns, Batch batch)
      throws SQLException {
    Client client = Client.of(connection);
    // Closing it midway would read all remaining rows, so it is left to the connection's end.
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    client.stream(statement);
    ResultSet result = statement.executeQuery(query);
    return new Filler(statement, client.rows(connection, result), batch);
  }

  private static final class Filler implements Rows {
    private final Statement statement;
    private final Client.RawRows rows;
    private final Batch batch;
    private final CellParser[] parsers;
    private final RowCursor cells = new RowCursor();

    Filler(Statement statement, Client.RawRows rows, Batch batch) {
      this.statement = statement;
      this.rows = rows;
      this.batch = batch;
      parsers =
          batch.schema().columns().stream()
              .map(column -> new CellParser(column.type()))
              .toArray(CellParser[]::new);
    }

    @Override
    public boolean fill() throws SQLException {
      while (!batch.isFull()) {
        byte[] packet = rows.next();
        if (packet == null) {
          statement.close();
          return false;
        }
        add(packet);
      }
      return true;
    }

    private void add(byte[] packet) {
      int row = batch.size();
      cells.rewind();
      for (int column = 0; column < parsers.length; column++) {
        ColumnVector vector = batch.vector(column);
        if (!cells.next(packet)) {
          vector.setNull(row);
          continue;
        }
        try {
          parsers[column].parse(packet, cells.start(), cells.end(), vector, row);
        } catch (ValueException e) {
          throw e.inColumn(batch.schema().column(column).name());
        }
      }
      batch.endRow();
    }
  }
}
