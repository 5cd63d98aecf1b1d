package io.ladle.internal.format.binary;

import io.ladle.api.format.InputFile;
import io.ladle.api.format.SeekableStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** A file's stream, whose faults {@link Damage#guard} does not blame on the file. */
public final class MarkedStream extends InputStream {
  private final SeekableStream in;
  private final long length;
  private long position;

  public MarkedStream(InputFile file) throws IOException {
    length = file.length();
    in = file.open();
  }

  public long length() {
    return length;
  }

  public long position() {
    return position;
  }

  public void seek(long to) throws IOException {
    if (to < 0 || to > length) {
      throw new EOFException();
    }
    try {
      in.seek(to);
    } catch (IOException e) {
      throw new Damage.Elsewhere(e);
    }
    position = to;
  }

  /** Reads exactly {@code count} bytes from an offset of the file. */
  public void readAt(long from, byte[] bytes, int offset, int count) throws IOException {
    seek(from);
    if (readNBytes(bytes, offset, count) < count) {
      throw new EOFException();
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int offset, int count) throws IOException {
    try {
      int read = in.read(bytes, offset, count);
      position += Math.max(read, 0);
      return read;
    } catch (IOException e) {
      throw new Damage.Elsewhere(e);
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
