package io.ladle.api.connector;

import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/**
 * Writes one attempt's rows to where no reader of the sink sees them yet. It is always closed;
 * closing it without {@link #finish} abandons the attempt.
 *
 * @param <R> the plain data of a receipt
 */
public interface BatchWriter<R extends Record> extends Closeable {
  /** An encoding in which it also takes {@linkplain Batch#encoded whole rows}. */
  default Optional<RowEncoding> encoding() {
    return Optional.empty();
  }

  /** Writes a batch, and keeps no reference to it. */
  void write(Batch batch) throws IOException;

  /**
   * Makes the rows durable. It is called only for an attempt that has had all its rows, which may
   * be none. Several attempts at one task may finish, and the receipt of just one is published.
   */
  R finish() throws IOException;
}
