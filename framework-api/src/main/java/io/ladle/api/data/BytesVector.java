package io.ladle.api.data;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The values of a column whose type lies in bytes. All share one {@link #buffer}, which is reused
 * for the next batch: copy what must last.
 */
public final class BytesVector implements ColumnVector {
  private static final int NULL = -1;
  private static final int FIRST_SIZE = 256;

  private final Batch batch;
  private final int[] starts;
  private final int[] lengths;
  private byte[] buffer = new byte[FIRST_SIZE];
  private int used;

  BytesVector(Batch batch, int capacity) {
    this.batch = batch;
    starts = new int[capacity];
    lengths = new int[capacity];
  }

  /** The array that holds the values. Setting a value may replace it. */
  public byte[] buffer() {
    return buffer;
  }

  /** The most bytes that one value may have, for a filler that learns its length by reading. */
  public long maxValueSize() {
    return batch.maxValueSize();
  }

  /** Where a row's value starts in the buffer. */
  public int start(int row) {
    return starts[row];
  }

  /** The length in bytes of a row that is not NULL. */
  public int length(int row) {
    return lengths[row];
  }

  /** A copy of a row's value. */
  public byte[] getBytes(int row) {
    return Arrays.copyOfRange(buffer, starts[row], starts[row] + lengths[row]);
  }

  /** A row's value, decoded as UTF-8. */
  public String getString(int row) {
    return new String(buffer, starts[row], lengths[row], StandardCharsets.UTF_8);
  }

  /**
   * Sets a row to a copy of the given bytes.
   *
   * @throws ValueException if they are more than the batch's limit for one value
   */
  public void set(int row, byte[] bytes, int offset, int length) {
    int start = allocate(row, length);
    System.arraycopy(bytes, offset, buffer, start, length);
  }

  public void set(int row, byte[] bytes) {
    set(row, bytes, 0, bytes.length);
  }

  /** Sets a row to the UTF-8 bytes of a text. */
  public void set(int row, String text) {
    set(row, text.getBytes(StandardCharsets.UTF_8));
  }

  /**
   * Makes room for a row's value, which the caller then writes into the {@link #buffer}.
   *
   * @return where the value starts
   * @throws ValueException if the length is past the batch's limit for one value
   */
  public int allocate(int row, int length) {
    batch.reserve(length);
    int start = used;
    used = Math.addExact(start, length);
    if (used > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(used, Math.min(buffer.length, Batch.MAX_BYTES) * 2));
    }
    starts[row] = start;
    lengths[row] = length;
    return start;
  }

  @Override
  public boolean isNull(int row) {
    return lengths[row] == NULL;
  }

  @Override
  public void setNull(int row) {
    lengths[row] = NULL;
  }

  @Override
  public void copy(int row, ColumnVector from, int fromRow) {
    BytesVector other = (BytesVector) from;
    if (other.isNull(fromRow)) {
      setNull(row);
    } else {
      set(row, other.buffer, other.starts[fromRow], other.lengths[fromRow]);
    }
  }

  @Override
  public void copy(int row, ColumnVector from, int fromRow, int count) {
    for (int i = 0; i < count; i++) {
      copy(row + i, from, fromRow + i);
    }
  }

  /** Empties the vector, and lets go of a buffer that has grown past the given size. */
  void clear(int keepAtMost) {
    used = 0;
    if (buffer.length > keepAtMost) {
      buffer = new byte[FIRST_SIZE];
    }
  }
}
