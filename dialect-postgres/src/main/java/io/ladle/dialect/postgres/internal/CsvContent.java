package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.SqlColumn;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Passes on the lines of a COPY in CSV, which for many types are those that Ladle would write. A
 * line that may differ, or is long, is taken apart instead.
 */
final class CsvContent implements CopyRows.Content {
  private static final int LONGEST_PASSED = 1 << 20;
  private static final byte BYTE_ORDER_MARK = (byte) 0xef;
  private static final long ONES = 0x0101010101010101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final Batch batch;
  private final BytesVector lines;
  private final long longest;

  CsvContent(Batch batch) {
    this.batch = batch;
    lines = batch.holdEncoded();
    longest = Math.min(LONGEST_PASSED, batch.maxValueSize());
  }

  /** Whether the server prints the usual values of every column as Ladle does. */
  static boolean suits(List<SqlColumn> columns, Batch batch) {
    for (int i = 0; i < columns.size(); i++) {
      DataType type = batch.schema().column(i).type();
      TypeName name = TypeName.parse(columns.get(i).typeName());
      boolean same =
          switch (type.kind()) {
            case INT16, INT32, INT64, NUMERIC, STRING, JSON, BITS, UUID, DATE, TIME, TIMESTAMP ->
                true;
            case DECIMAL -> name.base().equals("numeric") && name.scale() == type.scale();
            default -> false;
          };
      if (!same) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void read(CopyInput input, int length) throws IOException {
    if (length <= longest && isUsual(input.require(length), input.at(), input.at() + length)) {
      lines.set(batch.size(), input.require(length), input.at(), length);
      input.skip(length);
    } else {
      lines.setNull(batch.size());
      takeApart(input, length);
    }
    batch.endRow();
  }

  /**
   * Ladle spells an era otherwise, has no NaN in a decimal, and quotes some starts of a line. It is
   * quicker to look for "BC" and "aN" anywhere than to find the fields.
   */
  private static boolean isUsual(byte[] line, int from, int to) {
    if (line[from] == BYTE_ORDER_MARK || line[from] == '\\') {
      return false;
    }
    long found = 0;
    int at = from;
    for (; at + Long.BYTES < to; at += Long.BYTES) {
      long first = (long) WORDS.get(line, at);
      long second = (long) WORDS.get(line, at + 1);
      found |= zeroBytes((first ^ ONES * 'B') | (second ^ ONES * 'C'));
      found |= zeroBytes((first ^ ONES * 'a') | (second ^ ONES * 'N'));
    }
    for (; at + 1 < to; at++) {
      int pair = line[at] << Byte.SIZE | (line[at + 1] & 0xff);
      found |= pair == ('B' << Byte.SIZE | 'C') || pair == ('a' << Byte.SIZE | 'N') ? 1 : 0;
    }
    return found == 0;
  }

  /** Not zero if any of a word's bytes is. */
  private static long zeroBytes(long word) {
    return (word - ONES) & ~word & (ONES << 7);
  }

  private void takeApart(CopyInput input, int length) throws IOException {
    byte[] field = new byte[(int) Math.min(length, batch.maxValueSize())];
    for (int column = 0; column < batch.schema().size(); column++) {
      try {
        readField(input, column, field);
      } catch (ValueException e) {
        throw e.inColumn(batch.schema().column(column).name());
      }
    }
  }

  /** Reads a field, and the comma or line break after it. */
  private void readField(CopyInput input, int column, byte[] field) throws IOException {
    byte next = input.read();
    boolean quoted = next == '"';
    boolean inside = quoted;
    int length = 0;
    for (next = quoted ? input.read() : next; ; next = input.read()) {
      if (next == '"') {
        next = input.read();
        inside = next == '"';
      }
      if (!inside && (next == ',' || next == '\n')) {
        break;
      } else if (length == field.length) {
        throw ValueException.tooLarge(batch.maxValueSize());
      }
      field[length++] = next;
    }
    if (length == 0 && !quoted) {
      batch.vector(column).setNull(batch.size());
    } else {
      set(column, field, length);
    }
  }

  private void set(int column, byte[] text, int length) {
    DataType type = batch.schema().column(column).type();
    if (type.kind() == DataType.Kind.DECIMAL && text[0] == 'N') {
      throw NumericDecoder.notFinite(type);
    }
    switch (type.kind()) {
      case STRING, JSON, BITS, NUMERIC -> batch.bytes(column).set(batch.size(), text, 0, length);
      default -> TextForm.of(type).parse(text, 0, length, batch.vector(column), batch.size());
    }
  }
}
