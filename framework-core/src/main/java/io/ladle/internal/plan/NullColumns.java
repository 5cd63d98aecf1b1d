package io.ladle.internal.plan;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.merge.AbsentValues;
import io.ladle.api.transform.Transform;
import java.util.stream.Stream;

/** Follows a job's transforms, to add its {@link DroppedColumns}. */
final class NullColumns implements Transform.Step {

  private final DroppedColumns dropped;
  private final Batch out;
  private final int given;
  private final int cursor;
  private final ColumnVector marks;

  NullColumns(Schema input, DroppedColumns dropped) {
    this.dropped = dropped;
    given = input.size();
    cursor = input.names().indexOf(dropped.cursor());
    Schema padded =
        new Schema(
            Stream.concat(input.columns().stream(), dropped.columns().stream()).toList(),
            input.key());
    out = new Batch(dropped.rereads() ? AbsentValues.addTo(padded) : padded, Long.MAX_VALUE);
    marks = new Batch(Schema.of(new Column("marks", DataType.STRING))).vector(0);
    TextForm.of(DataType.STRING)
        .parse("0".repeat(given) + "1".repeat(dropped.columns().size()), marks, 0);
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
    int width = out.schema().size();
    for (int row = 0; row < input.size(); row++) {
      for (int column = 0; column < width; column++) {
        if (column < given) {
          out.vector(column).copy(row, input.vector(column), row);
        } else if (column == given + dropped.columns().size() && isReread(input, row)) {
          out.vector(column).copy(row, marks, 0);
        } else {
          out.vector(column).setNull(row);
        }
      }
      out.setPosition(row, input.position(row));
    }
    out.setSize(input.size());
    return out;
  }

  private boolean isReread(Batch input, int row) {
    return cursor < 0
        || input.vector(cursor).isNull(row)
        || input.longs(cursor).get(row) <= dropped.last();
  }
}
