package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.Load;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Rows as LOAD DATA reads them: tabs between cells, backslash escapes, and \N for NULL. */
final class TabbedRows {
  private static final int FIRST_SIZE = 1 << 16;
  private static final int KEPT_SIZE = 16 << 20;
  private static final long ONES = 0x0101010101010101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final List<Load.Field> fields;
  private final CellText[] texts;
  private final boolean[] escaped;
  private byte[] buffer = new byte[FIRST_SIZE];
  private int end;

  TabbedRows(List<Load.Field> fields) {
    this.fields = fields;
    texts = new CellText[fields.size()];
    escaped = new boolean[fields.size()];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = new CellText(fields.get(i).column(), fields.get(i).binding().type());
      escaped[i] = texts[i].needsEscapes();
    }
  }

  /** All the rows, valid until the next call. A refusal thus comes before anything is sent. */
  InputStream encode(List<Batch> batches) {
    end = 0;
    if (buffer.length > KEPT_SIZE) {
      buffer = new byte[FIRST_SIZE];
    }
    for (Batch batch : batches) {
      for (int row = 0; row < batch.size(); row++) {
        add(batch, row);
      }
    }
    return new ByteArrayInputStream(buffer, 0, end);
  }

  private void add(Batch batch, int row) {
    for (int column = 0; column < texts.length; column++) {
      ColumnVector vector = batch.vector(column);
      if (vector.isNull(row)) {
        reserve(2);
        buffer[end++] = '\\';
        buffer[end++] = 'N';
      } else {
        reserve(texts[column].maxLength(vector, row));
        int start = end;
        try {
          end = texts[column].print(vector, row, buffer, start);
        } catch (ValueException e) {
          throw new ValueException(
              String.valueOf(e.inColumn(fields.get(column).name()).getMessage()));
        }
        if (escaped[column]) {
          escape(start);
        }
      }
      buffer[end++] = '\t';
    }
    buffer[end - 1] = '\n';
  }

  /** Puts a backslash before each tab, newline and backslash from {@code start} on. */
  private void escape(int start) {
    int count = 0;
    for (int i = skipPlainWords(start); i < end; i++) {
      if (isSpecial(buffer[i])) {
        count++;
      }
    }
    if (count == 0) {
      return;
    }
    reserve(count);
    int from = end;
    end += count;
    for (int to = end; to > from; ) {
      byte next = buffer[--from];
      buffer[--to] = next;
      if (isSpecial(next)) {
        buffer[--to] = '\\';
      }
    }
  }

  /** Passes over eight bytes at a time, while none is a backslash or a newline or less. */
  private int skipPlainWords(int start) {
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      long word = (long) WORDS.get(buffer, at);
      long backslashes = word ^ (ONES * '\\');
      if ((((word - ONES * ('\n' + 1)) | (backslashes - ONES)) & ~word & (ONES << 7)) != 0) {
        break;
      }
    }
    return at;
  }

  private static boolean isSpecial(byte next) {
    return next == '\\' || next == '\t' || next == '\n';
  }

  /** Makes room for some bytes and a separator. */
  private void reserve(int length) {
    if (length >= buffer.length - end) {
      // A huge value gets room to spare for its escapes, and no more.
      long needed = (long) end + length + length / 32 + 1;
      long doubled = Math.min(2L * buffer.length, (long) buffer.length + KEPT_SIZE / 4);
      buffer = Arrays.copyOf(buffer, Math.toIntExact(Math.max(needed, doubled)));
    }
  }
}
