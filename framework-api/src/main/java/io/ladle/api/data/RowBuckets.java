package io.ladle.api.data;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows in bounded memory, however many groups there are and however they are mixed. What
 * does not fit goes to a temporary file, where each bucket's blocks form a chain. Only this process
 * reads that file, and it vanishes with the process.
 */
public final class RowBuckets implements Closeable {

  /** A block starts with the offset of its bucket's next one, or 0, and with its own length. */
  private static final int HEAD = Long.BYTES + Integer.BYTES;

  private static final int NULL = -1;
  private static final int MOST_AT_ONCE = 1 << 16;

  /** The rows of one group, in the order in which they came. */
  public static final class Bucket {
    private @Nullable ByteBuffer held;
    private long first = -1;
    private long last = -1;
  }

  /** Takes the rows that are read back. */
  @FunctionalInterface
  public interface Reader {
    void accept(Batch batch) throws IOException;
  }

  private final int[] columns;
  private final long budget;
  private final Batch batch;
  private final List<Bucket> filled = new ArrayList<>();
  private @Nullable FileChannel file;
  private long fileSize;
  private long memory;

  /**
   * Buckets for some columns of the rows.
   *
   * @param schema the columns that are kept
   * @param columns where each of them is in the batches that are added
   * @param budget the bytes of heap to fill before using the disk
   */
  public RowBuckets(Schema schema, int[] columns, long budget) {
    this.columns = columns;
    this.budget = budget;
    batch = new Batch(schema, Long.MAX_VALUE);
  }

  public void add(Bucket bucket, Batch from, int row) throws IOException {
    for (int column : columns) {
      ColumnVector vector = from.vector(column);
      if (vector instanceof BytesVector values) {
        int length = values.isNull(row) ? NULL : values.length(row);
        ByteBuffer out = room(bucket, Integer.BYTES + Math.max(0, length)).putInt(length);
        if (length > 0) {
          out.put(values.buffer(), values.start(row), length);
        }
      } else if (vector.isNull(row)) {
        room(bucket, 1).put((byte) 0);
      } else {
        long bits =
            vector instanceof LongVector values
                ? values.get(row)
                : Double.doubleToRawLongBits(((DoubleVector) vector).get(row));
        room(bucket, 1 + Long.BYTES).put((byte) 1).putLong(bits);
      }
    }
    if (memory > budget) {
      spill();
    }
  }

  private ByteBuffer room(Bucket bucket, int bytes) {
    ByteBuffer held = bucket.held;
    if (held == null) {
      held = ByteBuffer.allocate(HEAD + bytes).position(HEAD);
      filled.add(bucket);
      memory += held.capacity();
      bucket.held = held;
    } else if (held.remaining() < bytes) {
      int more = Math.max(bytes, Math.min(held.capacity(), (int) budget / 2));
      held = ByteBuffer.allocate(held.capacity() + more).put(held.flip());
      memory += more;
      bucket.held = held;
    }
    return held;
  }

  private void spill() throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile("ladle-", ".rows"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    for (Bucket bucket : filled) {
      ByteBuffer block = Objects.requireNonNull(bucket.held).flip();
      write(block.putInt(Long.BYTES, block.limit() - HEAD), fileSize);
      if (bucket.first < 0) {
        bucket.first = fileSize;
      } else {
        write(ByteBuffer.allocate(Long.BYTES).putLong(0, fileSize), bucket.last);
      }
      bucket.last = fileSize;
      fileSize += block.limit();
      bucket.held = null;
    }
    filled.clear();
    memory = 0;
  }

  /** In pieces, because a channel copies what it is handed to memory outside the heap. */
  private void write(ByteBuffer bytes, long offset) throws IOException {
    try {
      for (int done = 0; done < bytes.limit(); ) {
        ByteBuffer piece = bytes.slice(done, Math.min(MOST_AT_ONCE, bytes.limit() - done));
        done += Objects.requireNonNull(file).write(piece, offset + done);
      }
    } catch (IOException e) {
      throw new IOException(
          "cannot keep rows in %s (%s); make room there, or set java.io.tmpdir"
              .formatted(System.getProperty("java.io.tmpdir"), e.getMessage()),
          e);
    }
  }

  private ByteBuffer read(long offset, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    for (int done = 0; done < length; ) {
      ByteBuffer piece = bytes.slice(done, Math.min(MOST_AT_ONCE, length - done));
      int count = Objects.requireNonNull(file).read(piece, offset + done);
      if (count < 0) {
        throw new EOFException("the temporary file of rows has become shorter");
      }
      done += count;
    }
    return bytes;
  }

  /** Hands over a bucket's rows, once all rows have been added. */
  public void drain(Bucket bucket, Reader reader) throws IOException {
    batch.clear();
    for (long offset = bucket.first; offset >= 0; ) {
      ByteBuffer head = read(offset, HEAD);
      decode(read(offset + HEAD, head.getInt(Long.BYTES)), reader);
      offset = offset == bucket.last ? -1 : head.getLong(0);
    }
    if (bucket.held != null) {
      decode(bucket.held.flip().position(HEAD), reader);
    }
    if (batch.size() > 0) {
      reader.accept(batch);
    }
  }

  private void decode(ByteBuffer in, Reader reader) throws IOException {
    while (in.hasRemaining()) {
      for (int i = 0; i < columns.length; i++) {
        decode(in, batch.vector(i), batch.size());
      }
      batch.endRow();
      if (batch.isFull()) {
        reader.accept(batch);
        batch.clear();
      }
    }
  }

  private static void decode(ByteBuffer in, ColumnVector vector, int row) {
    if (vector instanceof BytesVector values) {
      int length = in.getInt();
      if (length == NULL) {
        values.setNull(row);
      } else {
        int start = values.allocate(row, length);
        in.get(values.buffer(), start, length);
      }
    } else if (in.get() == 0) {
      vector.setNull(row);
    } else if (vector instanceof LongVector values) {
      values.set(row, in.getLong());
    } else {
      ((DoubleVector) vector).set(row, in.getDouble());
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
