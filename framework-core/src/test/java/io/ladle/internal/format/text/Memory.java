package io.ladle.internal.format.text;

import io.ladle.api.format.InputFile;
import io.ladle.api.format.SeekableStream;

/** A file that lies in memory. */
public final class Memory implements InputFile {

  private final String name;
  private final byte[] bytes;

  public Memory(String name, byte[] bytes) {
    this.name = name;
    this.bytes = bytes;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public long length() {
    return bytes.length;
  }

  @Override
  public SeekableStream open() {
    return new SeekableStream() {
      private int at;

      @Override
      public long position() {
        return at;
      }

      @Override
      public void seek(long position) {
        at = (int) position;
      }

      @Override
      public int read() {
        return at < bytes.length ? bytes[at++] & 0xff : -1;
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        int count = Math.min(length, bytes.length - at);
        System.arraycopy(bytes, at, into, offset, count);
        at += count;
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }
}
