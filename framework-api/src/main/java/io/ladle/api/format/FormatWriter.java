package io.ladle.api.format;

import io.ladle.api.data.Batch;
import java.io.Closeable;
import java.io.IOException;

/** Writes one file, in bounded memory. Closing it frees what it holds, and completes nothing. */
public interface FormatWriter extends Closeable {
  /** Writes a batch, and keeps no reference to it. */
  void write(Batch batch) throws IOException;

  /** Completes the file, which is valid even with no rows, and flushes it to the stream. */
  void finish() throws IOException;
}
