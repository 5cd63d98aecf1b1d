package io.ladle.internal.iceberg.data;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first columns of the rows that pass some tests. */
public final class LiveRows implements BatchReader {
  private final BatchReader rows;
  private final RowTest[] tests;
  private final Batch kept;

  LiveRows(BatchReader rows, Schema schema, List<RowTest> tests) {
    this.rows = rows;
    this.tests = tests.toArray(RowTest[]::new);
    kept = new Batch(schema, Long.MAX_VALUE);
  }

  @Override
  public @Nullable Batch next() throws IOException {
    kept.clear();
    while (kept.size() == 0) {
      Batch batch = rows.next();
      if (batch == null) {
        return null;
      }
      for (int row = 0; row < batch.size(); row++) {
        if (passes(batch, row)) {
          add(batch, row, kept);
        }
      }
    }
    return kept;
  }

  private boolean passes(Batch batch, int row) throws IOException {
    for (RowTest test : tests) {
      if (!test.passes(batch, row)) {
        return false;
      }
    }
    return true;
  }

  /** Adds a row, with its position, to a batch that has its first columns. */
  public static void add(Batch from, int row, Batch to) {
    for (int column = 0; column < to.schema().size(); column++) {
      to.vector(column).copy(to.size(), from.vector(column), row);
    }
    to.setPosition(to.size(), from.position(row));
    to.endRow();
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
