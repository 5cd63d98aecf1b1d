package io.ladle.internal.format.binary;

import java.io.IOException;
import org.apache.hadoop.fs.FSInputStream;

/** A stream in the form that Hadoop's libraries want. Closing this leaves the stream open. */
public final class HadoopInput extends FSInputStream {
  private final MarkedStream in;

  public HadoopInput(MarkedStream in) {
    this.in = in;
  }

  @Override
  public void seek(long position) throws IOException {
    in.seek(position);
  }

  @Override
  public long getPos() {
    return in.position();
  }

  @Override
  public boolean seekToNewSource(long position) {
    return false;
  }

  @Override
  public int read() throws IOException {
    return in.read();
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return in.read(bytes, offset, length);
  }

  /** Hadoop's own would seek back afterwards, and take an EOFException for the file's end. */
  @Override
  public void readFully(long position, byte[] bytes, int offset, int length) throws IOException {
    in.readAt(position, bytes, offset, length);
  }
}
