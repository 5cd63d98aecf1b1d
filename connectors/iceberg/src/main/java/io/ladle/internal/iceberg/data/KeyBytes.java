package io.ladle.internal.iceberg.data;

import io.ladle.api.data.Batch;
import io.ladle.api.data.RowBytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Some values of a row as bytes, which are equal just if the values are. */
public final class KeyBytes extends OutputStream {
  private final int[] columns;
  private byte[] bytes = new byte[Long.SIZE];
  private int size;

  public KeyBytes(int[] columns) {
    this.columns = columns;
  }

  /** The bytes, from the start of their array, which are valid until the next call. */
  public ByteBuffer of(Batch batch, int row) throws IOException {
    size = 0;
    RowBytes.write(batch, row, columns, this);
    return ByteBuffer.wrap(bytes, 0, size);
  }

  @Override
  public void write(int one) {
    write(new byte[] {(byte) one}, 0, 1);
  }

  @Override
  public void write(byte[] more, int offset, int length) {
    if (size + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + length));
    }
    System.arraycopy(more, offset, bytes, size, length);
    size += length;
  }
}
