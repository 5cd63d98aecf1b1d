package io.ladle.internal.format.orc;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.TextForm;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;

/** Holds the bytes that ORC's vectors point to, where those are not in a batch's own buffers. */
final class Arena {
  private static final int CHUNK = 64 << 10;

  private byte[] chunk = new byte[0];
  private int used;

  /** Points a row at the text of a value. */
  void print(TextForm form, ColumnVector from, int row, BytesColumnVector into, int at) {
    reserve(form.maxLength(from, row));
    keep(form.print(from, row, chunk, used) - used, into, at);
  }

  /** Points a row at a copy of a value. */
  void copy(BytesVector from, int row, BytesColumnVector into, int at) {
    reserve(from.length(row));
    System.arraycopy(from.buffer(), from.start(row), chunk, used, from.length(row));
    keep(from.length(row), into, at);
  }

  /** Lets the next batch overwrite the last chunk. */
  void clear() {
    used = 0;
  }

  private void reserve(int length) {
    if (length > chunk.length - used) {
      chunk = new byte[Math.max(CHUNK, length)];
      used = 0;
    }
  }

  private void keep(int length, BytesColumnVector into, int at) {
    into.setRef(at, chunk, used, length);
    used += length;
  }
}
