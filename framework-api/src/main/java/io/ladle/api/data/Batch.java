package io.ladle.api.data;

import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, held by column and bounded in rows and in bytes. A batch is filled, passed on, cleared
 * and filled again, so nobody keeps it, or its arrays, past the call that handed it over. It is not
 * safe for threads.
 *
 * <p>To add a row, set row number {@link #size} of every vector and call {@link #endRow}.
 */
public final class Batch {
  /** The limit for one value unless a job sets another, or the heap is small. */
  public static final long DEFAULT_MAX_VALUE_SIZE = 64L << 20;

  static final int MAX_BYTES = 1 << 20;
  private static final int HEAP_SHARE = 5;
  private static final int MAX_ROWS = 1024;
  private static final int MAX_CELLS = 1 << 17;

  private final Schema schema;
  private final ColumnVector[] vectors;
  private final long[] positions;
  private final int capacity;
  private final long maxValueSize;
  private final BitSet deletes = new BitSet();
  private @Nullable BytesVector encoded;
  private int size;

  private long bytes;

  public Batch(Schema schema) {
    this(schema, DEFAULT_MAX_VALUE_SIZE);
  }

  /**
   * A batch that refuses any one value of more than {@code maxValueSize} bytes. The default limit
   * shrinks to a fifth of the heap, since a value is copied several times on its way.
   */
  public Batch(Schema schema, long maxValueSize) {
    this(
        schema,
        maxValueSize,
        Math.max(1, Math.min(MAX_ROWS, MAX_CELLS / Math.max(1, schema.size()))));
  }

  Batch(Schema schema, long maxValueSize, int capacity) {
    this.schema = schema;
    this.maxValueSize =
        maxValueSize == DEFAULT_MAX_VALUE_SIZE
            ? Math.min(maxValueSize, shareOfHeap())
            : maxValueSize;
    this.capacity = capacity;
    positions = new long[capacity];
    vectors = new ColumnVector[schema.size()];
    for (int i = 0; i < vectors.length; i++) {
      DataType type = schema.column(i).type();
      if (type.isLong()) {
        vectors[i] = new LongVector(capacity);
      } else if (type.isDouble()) {
        vectors[i] = new DoubleVector(capacity);
      } else {
        vectors[i] = new BytesVector(this, capacity);
      }
    }
  }

  static long shareOfHeap() {
    return Runtime.getRuntime().maxMemory() / HEAP_SHARE;
  }

  public Schema schema() {
    return schema;
  }

  /** The number of rows. */
  public int size() {
    return size;
  }

  /** The most rows that it can hold, which is the same for all batches of as many columns. */
  public int capacity() {
    return capacity;
  }

  /** The most bytes that one value may have. */
  public long maxValueSize() {
    return maxValueSize;
  }

  /** Whether the filler should stop and pass it on. */
  public boolean isFull() {
    return size == capacity || bytes >= MAX_BYTES;
  }

  /** A column's vector, which stays the same object for the batch's life. */
  public ColumnVector vector(int column) {
    return vectors[column];
  }

  public LongVector longs(int column) {
    return (LongVector) vectors[column];
  }

  public DoubleVector doubles(int column) {
    return (DoubleVector) vectors[column];
  }

  public BytesVector bytes(int column) {
    return (BytesVector) vectors[column];
  }

  /**
   * The rows that lie whole in a {@link RowEncoding}, if the batch can hold such rows. Where this
   * vector is NULL, the row lies in the columns' vectors as usual; elsewhere those mean nothing.
   * Only a writer that has named an encoding is given such a batch.
   */
  public @Nullable BytesVector encoded() {
    return encoded;
  }

  /** Lets the batch hold {@link #encoded} rows. Every row is then set in that vector too. */
  public BytesVector holdEncoded() {
    if (encoded == null) {
      encoded = new BytesVector(this, capacity);
      for (int row = 0; row < capacity; row++) {
        encoded.setNull(row);
      }
    }
    return encoded;
  }

  /**
   * Where a row lies in its split: a number that rises from row to row, and by which a bad row is
   * traced. It is the row's number from 1, unless its source sets {@linkplain #setPosition others}.
   */
  public long position(int row) {
    return positions[row];
  }

  /** Sets a row's position. Only a source that has a locator of its own needs to. */
  public void setPosition(int row, long position) {
    positions[row] = position;
  }

  /**
   * Marks a row as one that was deleted at the source, until the batch is cleared. Only a sink that
   * {@code takesDeletes} is given such rows: with any other, the job stops.
   */
  public void markDelete(int row) {
    deletes.set(row);
  }

  public boolean isDelete(int row) {
    return deletes.get(row);
  }

  /** Whether any row is a delete. Ask once, so that a loop over other batches pays nothing. */
  public boolean hasDeletes() {
    return !deletes.isEmpty();
  }

  void clearDeletes() {
    deletes.clear();
  }

  /** A row's values as a line of CSV, such as for the content of a bad row. It is not fast. */
  public String text(int row) {
    return String.join(",", fields(row).values());
  }

  /** The fields of that line of CSV, in order, by their columns' names. */
  public Map<String, String> fields(int row) {
    return RowText.of(this, row);
  }

  /** Counts the row that has just been set in every vector. */
  public void endRow() {
    size++;
  }

  /** Sets the number of rows, for a filler that works column by column. */
  public void setSize(int rows) {
    if (rows < 0 || rows > capacity) {
      throw new IllegalArgumentException(rows + " rows do not fit a batch of " + capacity);
    }
    size = rows;
    deletes.clear(rows, capacity);
  }

  /** Removes all rows. */
  public void clear() {
    long held = 0;
    for (ColumnVector vector : vectors) {
      if (vector instanceof BytesVector values) {
        held += values.buffer().length;
      }
    }
    // Buffers that once held huge values would otherwise add up, column by column.
    int keepAtMost = held > 8L * MAX_BYTES ? 0 : Integer.MAX_VALUE;
    for (ColumnVector vector : vectors) {
      if (vector instanceof BytesVector values) {
        values.clear(keepAtMost);
      }
    }
    if (encoded != null) {
      encoded.clear(Integer.MAX_VALUE);
    }
    size = 0;
    bytes = 0;
    clearDeletes();
  }

  void reserve(int length) {
    if (length > maxValueSize) {
      throw ValueException.tooLarge(maxValueSize);
    }
    bytes += length;
  }
}
