package io.ladle.dialect.postgres.internal;

import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bytes on their way into a COPY. It never grows: a large value passes through in pieces. */
final class CopyBuffer {
  /** Room for the longest binary {@code numeric}. */
  static final int SIZE = 1 << 17;

  private final byte[] bytes = new byte[SIZE];
  private int used;
  private @Nullable Drain drain;

  /** Takes the bytes when the buffer is full. */
  @FunctionalInterface
  interface Drain {
    void write(byte[] bytes, int start, int length) throws SQLException;
  }

  void start(Drain into) {
    drain = into;
    used = 0;
  }

  byte[] bytes() {
    return bytes;
  }

  /** Makes room for up to {@link #SIZE} bytes, and says where to write them. */
  int reserve(int length) throws SQLException {
    if (length > SIZE - used) {
      flush();
    }
    return used;
  }

  /** Keeps what was written into the reserved room, up to the given place. */
  void advanceTo(int end) {
    used = end;
  }

  void putByte(int value) throws SQLException {
    int at = reserve(1);
    bytes[at] = (byte) value;
    used = at + 1;
  }

  void putShort(int value) throws SQLException {
    BigEndian.putShort(bytes, reserve(2), value);
    used += 2;
  }

  void putInt(int value) throws SQLException {
    BigEndian.putInt(bytes, reserve(4), value);
    used += 4;
  }

  void putLong(long value) throws SQLException {
    BigEndian.putLong(bytes, reserve(8), value);
    used += 8;
  }

  void put(byte[] from, int start, int length) throws SQLException {
    for (int done = 0; done < length; done += SIZE) {
      int piece = Math.min(length - done, SIZE);
      System.arraycopy(from, start + done, bytes, reserve(piece), piece);
      used += piece;
    }
  }

  void flush() throws SQLException {
    Objects.requireNonNull(drain).write(bytes, 0, used);
    used = 0;
  }
}
