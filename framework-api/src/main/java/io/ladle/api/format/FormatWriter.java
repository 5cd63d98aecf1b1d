package io.ladle.api.format;

import io.ladle.api.data.Batch;
import java.io.Closeable;
import java.io.IOException;

/** Writes one file, in bounded memory. Closing it frees what it holds, and completes nothing. */
public interface FormatWriter extends Closeable {
  /** Writes a batch, and keeps no reference to it. */
  void write(Batch batch) throws IOException;

  /**
   * Passes what it can to the stream, so that the caller learns the file's size. It is called a few
   * times as a file nears a limit.
   *
   * @return about how many more bytes {@link #finish} would now write, and rather too many
   */
  default long spill() throws IOException {
    return 0;
  }

  /** Completes the file, which is valid even with no rows, and flushes it to the stream. */
  void finish() throws IOException;
}
