package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.Load;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** The plain way to write: batches of a prepared statement with a parameter for each field. */
record StatementSender(String name, Link link, String sql, Load load) implements Sender {
  @Override
  public void send(List<Batch> batches) throws SQLException {
    ColumnBinding[] bindings =
        load.fields().stream().map(Load.Field::binding).toArray(ColumnBinding[]::new);
    try (PreparedStatement statement = link.connection().prepareStatement(sql)) {
      for (Batch batch : batches) {
        for (int row = 0; row < batch.size(); row++) {
          bind(statement, bindings, batch, row);
          statement.addBatch();
        }
        statement.executeBatch();
      }
    } catch (SQLException e) {
      throw Link.unwrap(e);
    }
  }

  private void bind(PreparedStatement statement, ColumnBinding[] bindings, Batch batch, int row)
      throws SQLException {
    int field = 0;
    try {
      for (; field < bindings.length; field++) {
        ColumnVector values = batch.vector(field);
        if (values.isNull(row)) {
          statement.setNull(field + 1, bindings[field].nullType());
        } else {
          bindings[field].binder().bind(statement, field + 1, values, row);
        }
      }
    } catch (ValueException e) {
      throw new ValueException(
          "column \"" + load.fields().get(field).name() + "\": " + e.getMessage());
    }
  }
}
