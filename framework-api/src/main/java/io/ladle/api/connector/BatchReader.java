package io.ladle.api.connector;

import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one split, on one thread. Closing it before the end is quick, and stops the work. */
public interface BatchReader extends Closeable {
  /**
   * The next rows, valid until the next call. Reuse the batch.
   *
   * @return a batch that is not empty, or null once the split has been read whole; a split that
   *     ends early is an exception
   */
  @Nullable Batch next() throws IOException;

  /**
   * Before the first batch: says that the sink takes rows {@linkplain Batch#encoded in an
   * encoding}, with the types that the source has, and that nothing else will look at them.
   */
  default void mayEncode(RowEncoding encoding) {}
}
