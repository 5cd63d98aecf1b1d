package io.ladle.internal.format.avro;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.TextForm;
import io.ladle.internal.format.binary.Carriers;
import io.ladle.internal.format.binary.Days;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.Encoder;

/** Writes the values of one type that is not nested. */
final class ScalarWriter {
  private final DataType.Kind kind;
  private final TextForm form;
  private final boolean printed;
  private final ByteBuffer scratch = ByteBuffer.allocate(64);

  ScalarWriter(DataType type, Carriers carriers) {
    kind = type.kind();
    form = TextForm.of(type);
    printed = kind == DataType.Kind.UUID || !carriers.of(type).equals(type);
  }

  /** Writes a row that is not NULL. */
  void write(ColumnVector vector, int row, Encoder out) throws IOException {
    if (printed) {
      out.writeBytes(scratch.array(), 0, form.print(vector, row, scratch.array(), 0));
    } else if (vector instanceof LongVector longs) {
      long value = longs.get(row);
      switch (kind) {
        case BOOLEAN -> out.writeBoolean(value != 0);
        case DATE -> out.writeInt(Days.narrow(value));
        case DECIMAL -> writeUnscaled(scratch.putLong(0, value).array(), 0, Long.BYTES, out);
        default -> out.writeLong(value);
      }
    } else if (vector instanceof BytesVector bytes) {
      if (kind == DataType.Kind.DECIMAL) {
        writeUnscaled(bytes.buffer(), bytes.start(row), bytes.length(row), out);
      } else {
        out.writeBytes(bytes.buffer(), bytes.start(row), bytes.length(row));
      }
    } else if (kind == DataType.Kind.FLOAT32) {
      out.writeFloat((float) ((DoubleVector) vector).get(row));
    } else {
      out.writeDouble(((DoubleVector) vector).get(row));
    }
  }

  /** Leaves out the leading bytes that only repeat the sign. */
  private static void writeUnscaled(byte[] bytes, int start, int length, Encoder out)
      throws IOException {
    int from = start;
    int end = start + length;
    while (from + 1 < end && bytes[from] == bytes[from + 1] >> 7) {
      from++;
    }
    out.writeBytes(bytes, from, end - from);
  }
}
