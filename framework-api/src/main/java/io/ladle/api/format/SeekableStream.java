package io.ladle.api.format;

import java.io.IOException;
import java.io.InputStream;

/** A file's bytes, which can be read from any offset. */
public abstract class SeekableStream extends InputStream {
  /** The offset of the next byte to be read. */
  public abstract long position() throws IOException;

  /** Moves to an offset from 0 up to the file's length. */
  public abstract void seek(long position) throws IOException;

  @Override
  public abstract int read(byte[] into, int offset, int length) throws IOException;
}
