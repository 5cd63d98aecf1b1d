package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.Load;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** Sets a statement's parameters from rows whose columns are a load's fields. */
final class ParameterBinder {
  private final Load load;
  private final ColumnBinding[] bindings;
  private final int[] fields;

  ParameterBinder(Load load, List<Load.Field> parameters) {
    this.load = load;
    List<String> names = load.fields().stream().map(Load.Field::name).toList();
    bindings = parameters.stream().map(Load.Field::binding).toArray(ColumnBinding[]::new);
    fields = parameters.stream().map(Load.Field::name).mapToInt(names::indexOf).toArray();
  }

  void bind(PreparedStatement statement, Batch batch, int row) throws SQLException {
    int at = 0;
    try {
      for (; at < bindings.length; at++) {
        ColumnVector values = batch.vector(fields[at]);
        if (values.isNull(row)) {
          statement.setNull(at + 1, bindings[at].nullType());
        } else {
          bindings[at].binder().bind(statement, at + 1, values, row);
        }
      }
    } catch (ValueException e) {
      throw new ValueException(
          "column \"" + load.fields().get(fields[at]).name() + "\": " + e.getMessage());
    }
  }
}
