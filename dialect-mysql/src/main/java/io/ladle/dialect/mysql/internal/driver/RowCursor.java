package io.ladle.dialect.mysql.internal.driver;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Walks the cells of a row in the text protocol, where each is its length and then its bytes. */
public final class RowCursor {
  private static final int NULL = 0xFB;
  private static final int TWO_BYTES = 0xFC;
  private static final int THREE_BYTES = 0xFD;

  private int start;
  private int end;

  /** A copy of one of a row's cells, counted from 1, or null for NULL. */
  static byte @Nullable [] copy(byte[] row, int column) {
    RowCursor cursor = new RowCursor();
    for (int i = 1; i < column; i++) {
      cursor.next(row);
    }
    return cursor.next(row) ? Arrays.copyOfRange(row, cursor.start, cursor.end) : null;
  }

  /** Goes back to before a row's first cell. */
  public void rewind() {
    end = 0;
  }

  /** Moves to the next cell, and says whether it has a value. */
  public boolean next(byte[] row) {
    int first = row[end] & 0xFF;
    start = end + 1;
    if (first < NULL) {
      end = start + first;
      return true;
    }
    if (first == NULL) {
      end = start;
      return false;
    }
    int width = first == TWO_BYTES ? 2 : first == THREE_BYTES ? 3 : Long.BYTES;
    long length = 0;
    for (int i = 0; i < width; i++) {
      length |= (row[start + i] & 0xFFL) << (Byte.SIZE * i);
    }
    start += width;
    end = Math.toIntExact(start + length);
    return true;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }
}
