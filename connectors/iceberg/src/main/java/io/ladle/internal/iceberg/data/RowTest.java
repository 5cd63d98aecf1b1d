package io.ladle.internal.iceberg.data;

import io.ladle.api.data.Batch;
import java.io.IOException;

/** Says whether a row is one of those that are wanted. */
@FunctionalInterface
public interface RowTest {
  boolean passes(Batch batch, int row) throws IOException;
}
