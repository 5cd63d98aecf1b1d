package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.Batch;
import io.ladle.api.dialect.Load;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The plain way to write: batches of a prepared statement with a parameter for each field.
 *
 * @param mustChange whether a row for which the statement changes nothing counts as skipped
 */
record StatementSender(String name, Link link, String sql, Load load, boolean mustChange)
    implements Sender {
  @Override
  public long send(List<Batch> batches) throws SQLException {
    ParameterBinder binder = new ParameterBinder(load, link.sql().parameters(load));
    long unchanged = 0;
    try (PreparedStatement statement = link.connection().prepareStatement(sql)) {
      for (Batch batch : batches) {
        for (int row = 0; row < batch.size(); row++) {
          binder.bind(statement, batch, row);
          statement.addBatch();
        }
        unchanged += IntStream.of(statement.executeBatch()).filter(count -> count == 0).count();
      }
      return mustChange ? unchanged : 0;
    } catch (SQLException e) {
      throw Link.unwrap(e);
    }
  }
}
