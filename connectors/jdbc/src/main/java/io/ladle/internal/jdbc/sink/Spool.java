package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.Batch;
import io.ladle.api.data.RowBytes;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Rows in a temporary file, to be written later or again. Only the process that wrote the file
 * reads it, and it vanishes with that process.
 */
final class Spool implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final FileChannel file;
  private final long limit;
  private final ByteBuffer out = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final OutputStream values = new Buffering();
  private long rows;
  private boolean whole = true;

  /** A spool that gives up once it holds more than {@code limit} bytes. */
  Spool(long limit) throws IOException {
    this.limit = limit;
    file =
        FileChannel.open(
            Files.createTempFile("ladle-", ".spool"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Whether it holds every row that was added. */
  boolean isWhole() {
    return whole;
  }

  long rows() {
    return rows;
  }

  /** Its size in bytes. */
  long size() throws IOException {
    return file.size();
  }

  void add(Chunk chunk) throws IOException {
    add(chunk, IntStream.range(0, chunk.width()).toArray());
  }

  /** Adds some of a chunk's columns, which are all that a replay then has. */
  void add(Chunk chunk, int[] columns) throws IOException {
    if (whole && file.size() > limit) {
      whole = false;
      file.truncate(0);
    }
    if (!whole) {
      return;
    }
    file.position(file.size());
    for (Batch batch : chunk.batches()) {
      for (int row = 0; row < batch.size(); row++) {
        room(Long.BYTES).putLong(batch.position(row));
        RowBytes.write(batch, row, columns, values);
      }
    }
    flush();
    rows += chunk.rows();
  }

  /** Takes each chunk that is read back. */
  @FunctionalInterface
  interface Reader {
    void accept(Chunk chunk) throws IOException, SQLException;
  }

  /** Reads all rows back through a chunk, but for those at the given positions. */
  void replay(Chunk chunk, Set<Long> skipped, Reader reader) throws IOException, SQLException {
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
    Batch one = new Batch(chunk.schema(), Long.MAX_VALUE);
    int[] columns = IntStream.range(0, chunk.width()).toArray();
    chunk.clear();
    for (long row = 1; row <= rows; row++) {
      one.clear();
      one.setPosition(0, in.readLong());
      RowBytes.read(in, one);
      if (!skipped.contains(one.position(0))) {
        chunk.add(one, columns, 0, 1);
      }
      if (chunk.isFull() || (row == rows && chunk.rows() > 0)) {
        reader.accept(chunk);
        chunk.clear();
      }
    }
  }

  /** Unlike the JDK's streams it takes no lock, and passes a large value on in parts. */
  private final class Buffering extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      room(1).put((byte) value);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      for (int done = 0; done < length; ) {
        int count = Math.min(length - done, room(1).remaining());
        out.put(bytes, start + done, count);
        done += count;
      }
    }
  }

  private ByteBuffer room(int bytes) throws IOException {
    if (out.remaining() < bytes) {
      flush();
    }
    return out;
  }

  private void flush() throws IOException {
    out.flip();
    while (out.hasRemaining()) {
      file.write(out);
    }
    out.clear();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
