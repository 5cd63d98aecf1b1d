package io.ladle.internal.task;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Hands on a reader's batches in parts of at most some number of rows. */
final class SlicingReader implements BatchReader {
  private final BatchReader source;
  private final int limit;
  private @Nullable Batch whole;
  private @Nullable Batch slice;
  private int taken;

  SlicingReader(BatchReader source, int limit) {
    this.source = source;
    this.limit = limit;
  }

  @Override
  public void mayEncode(RowEncoding encoding) {
    source.mayEncode(encoding);
  }

  @Override
  public @Nullable Batch next() throws IOException {
    if (whole == null) {
      Batch read = source.next();
      if (read == null || read.size() <= limit) {
        return read;
      }
      whole = read;
      taken = 0;
    }
    if (slice == null) {
      slice = new Batch(whole.schema(), whole.maxValueSize());
    }
    slice.clear();
    for (; taken < whole.size() && slice.size() < limit; taken++) {
      for (int column = 0; column < whole.schema().size(); column++) {
        slice.vector(column).copy(slice.size(), whole.vector(column), taken);
      }
      slice.setPosition(slice.size(), whole.position(taken));
      if (whole.isDelete(taken)) {
        slice.markDelete(slice.size());
      }
      slice.endRow();
    }
    if (taken == whole.size()) {
      whole = null;
    }
    return slice;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
