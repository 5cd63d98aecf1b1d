package io.ladle.internal.file.sink;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Where one attempt writes its files, one at a time. Closing it gives up an unfinished one. */
interface PartStaging extends Closeable {
  /** Starts the file that is to have this path in the target. */
  OutputStream start(String name) throws IOException;

  /** How many bytes that file has been given. */
  long length() throws IOException;

  /** Is called between batches, to pass on what has been written. */
  default void advance() throws IOException {}

  /** Ends that file. */
  void finish(long rows) throws IOException;

  /** The files that were ended, once they are all stored. */
  List<FileSink.Written> files() throws IOException;
}
