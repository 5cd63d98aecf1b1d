package io.ladle.internal.format.binary;

import io.ladle.api.data.Batch;
import io.ladle.api.data.NestedWriter;
import io.ladle.api.data.ValueException;
import org.jspecify.annotations.Nullable;

/** One nested value at a time on its way from a file into a batch, and its first fault. */
public final class JsonCell {
  private final NestedWriter json;
  private @Nullable ValueException fault;

  public JsonCell(long limit) {
    json = new NestedWriter(limit);
  }

  public NestedWriter json() {
    return json;
  }

  /** Notes a bad scalar. The caller reads on, so that it stays in step with its file. */
  public void spoil(ValueException cause) {
    if (fault == null) {
      fault = cause;
    }
  }

  /** Moves the finished value into a batch. */
  public void end(Batch batch, int row, int column, BadValues bad) {
    if (fault == null) {
      try {
        json.finish(batch.bytes(column), row);
      } catch (ValueException tooLarge) {
        bad.add(row, column, tooLarge);
      }
    } else {
      bad.add(row, column, fault);
      json.clear();
      fault = null;
    }
  }
}
