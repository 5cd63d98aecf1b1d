package io.ladle.dialect.postgres.internal;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The bytes of a COPY that has not begun, in pages that the next one uses again. */
final class CopyPages implements CopyBuffer.Drain {
  private static final int SIZE = CopyBuffer.SIZE;

  private final List<byte[]> pages = new ArrayList<>();
  private int used;

  void clear() {
    used = 0;
  }

  @Override
  public void write(byte[] bytes, int start, int length) {
    for (int done = 0; done < length; ) {
      if (used == pages.size() * SIZE) {
        pages.add(new byte[SIZE]);
      }
      int piece = Math.min(length - done, SIZE - used % SIZE);
      System.arraycopy(bytes, start + done, pages.get(used / SIZE), used % SIZE, piece);
      done += piece;
      used += piece;
    }
  }

  void sendTo(CopyBuffer.Drain drain) throws SQLException {
    for (int at = 0; at < used; at += SIZE) {
      drain.write(pages.get(at / SIZE), 0, Math.min(SIZE, used - at));
    }
  }
}
