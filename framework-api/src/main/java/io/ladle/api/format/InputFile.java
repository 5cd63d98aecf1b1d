package io.ladle.api.format;

import java.io.IOException;

/** A file to read, wherever it is kept. */
public interface InputFile {
  /** The last part of its path, such as {@code orders.csv.gz}. */
  String name();

  /** Its length in bytes. */
  long length();

  /** Opens it at its first byte. The stream may have no buffer, and the caller closes it. */
  SeekableStream open() throws IOException;
}
