package io.ladle.internal.plan;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.Schema;
import io.ladle.api.transform.Transform;
import java.util.List;
import java.util.stream.Stream;

/** Follows a job's transforms, to add the columns that its source has dropped. */
final class NullColumns implements Transform.Step {

  private final Batch out;

  NullColumns(Schema input, List<Column> added) {
    List<Column> columns = Stream.concat(input.columns().stream(), added.stream()).toList();
    out = new Batch(new Schema(columns, input.key()), Long.MAX_VALUE);
  }

  @Override
  public Schema schema() {
    return out.schema();
  }

  @Override
  public boolean keepsRows() {
    return true;
  }

  @Override
  public boolean passesOn(String column) {
    return true;
  }

  @Override
  public boolean keepsValues(String column) {
    return true;
  }

  @Override
  public Batch apply(Batch input, TaskContext context) {
    out.clear();
    for (int column = 0; column < out.schema().size(); column++) {
      ColumnVector to = out.vector(column);
      ColumnVector from = column < input.schema().size() ? input.vector(column) : null;
      for (int row = 0; row < input.size(); row++) {
        if (from == null) {
          to.setNull(row);
        } else {
          to.copy(row, from, row);
        }
      }
    }
    for (int row = 0; row < input.size(); row++) {
      out.setPosition(row, input.position(row));
    }
    out.setSize(input.size());
    return out;
  }
}
