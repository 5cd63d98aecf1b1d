package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.dialect.Load;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Writes rows in COPY's binary format. */
final class BinaryRows implements CopyLoader.RowWriter {
  private static final byte[] HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);

  /** Room for the length and the bytes of any value that lies in a long. */
  private static final int LONGEST_FIXED = 32;

  private static final int JSONB_VERSION = 1;

  private enum Form {
    VERBATIM,
    BOOLEAN,
    INT16,
    INT32,
    INT64,
    FLOAT32,
    FLOAT64,
    DECIMAL,
    WIDE_DECIMAL,
    NUMERIC,
    DATE,
    TIMESTAMP,
    JSONB,
    BITS,
    MONEY
  }

  /** The forms that {@link CopyRowDecoder} reads too. The other types are selected as text. */
  private static final Set<Form> READ_ALIKE =
      Set.copyOf(EnumSet.range(Form.VERBATIM, Form.TIMESTAMP));

  private final List<Load.Field> fields;
  private final Form[] forms;
  private final int[] scales;
  private final TextForm[] texts;
  private final byte[] digits = new byte[64];

  BinaryRows(List<Load.Field> fields) {
    this.fields = fields;
    forms = fields.stream().map(BinaryRows::form).toArray(Form[]::new);
    scales = fields.stream().mapToInt(field -> field.binding().type().scale()).toArray();
    texts = fields.stream().map(it -> TextForm.of(it.binding().type())).toArray(TextForm[]::new);
  }

  /** Whether a field's values arrive in a type from which its column's binary form follows. */
  static boolean canWrite(Load.Field field) {
    String type = field.column().column().typeName();
    boolean text = field.binding().type().kind() == DataType.Kind.STRING;
    if (type.equals("money")) {
      return !text;
    }
    return TypeName.parse(type)
        .closest()
        .filter(closest -> !text || closest.kind() == DataType.Kind.STRING)
        .isPresent();
  }

  private static Form form(Load.Field field) {
    DataType type = field.binding().type();
    String name = field.column().column().typeName();
    return switch (type.kind()) {
      case STRING, BINARY, UUID -> Form.VERBATIM;
      case JSON, LIST, MAP, STRUCT -> name.equals("jsonb") ? Form.JSONB : Form.VERBATIM;
      case BITS -> Form.BITS;
      case BOOLEAN -> Form.BOOLEAN;
      case INT8, INT16 -> Form.INT16;
      case INT32 -> Form.INT32;
      case INT64, TIME, DURATION -> Form.INT64;
      case FLOAT32 -> Form.FLOAT32;
      case FLOAT64 -> Form.FLOAT64;
      case DECIMAL ->
          name.equals("money") ? Form.MONEY : type.isLong() ? Form.DECIMAL : Form.WIDE_DECIMAL;
      case NUMERIC -> Form.NUMERIC;
      case DATE -> Form.DATE;
      case TIMESTAMP, INSTANT -> Form.TIMESTAMP;
    };
  }

  @Override
  public boolean takesEncoded() {
    return Stream.of(forms).allMatch(READ_ALIKE::contains);
  }

  @Override
  public void write(List<Batch> batches, CopyBuffer out) throws SQLException {
    out.put(HEADER, 0, HEADER.length);
    for (Batch batch : batches) {
      BytesVector encoded = batch.encoded();
      for (int row = 0; row < batch.size(); row++) {
        out.putShort(forms.length);
        if (encoded == null || encoded.isNull(row)) {
          row(batch, row, out);
        } else {
          out.put(encoded.buffer(), encoded.start(row), encoded.length(row));
        }
      }
    }
    out.putShort(-1);
  }

  private void row(Batch batch, int row, CopyBuffer out) throws SQLException {
    for (int column = 0; column < forms.length; column++) {
      ColumnVector from = batch.vector(column);
      try {
        if (from.isNull(row)) {
          out.putInt(-1);
        } else if (from instanceof LongVector values) {
          int at = out.reserve(LONGEST_FIXED);
          int length = putLong(column, values.get(row), out.bytes(), at + 4);
          BigEndian.putInt(out.bytes(), at, length);
          out.advanceTo(at + 4 + length);
        } else if (from instanceof BytesVector values) {
          putBytes(column, values, row, out);
        } else {
          putDouble(column, ((DoubleVector) from).get(row), out);
        }
      } catch (ValueException e) {
        throw new ValueException("column \"" + fields.get(column).name() + "\": " + e.getMessage());
      }
    }
  }

  /** Writes a value that lies in a long, and gives its length. */
  private int putLong(int column, long value, byte[] out, int at) {
    return switch (forms[column]) {
      case BOOLEAN -> {
        out[at] = (byte) value;
        yield 1;
      }
      case INT16 -> {
        BigEndian.putShort(out, at, (int) value);
        yield 2;
      }
      case INT32, DATE -> {
        BigEndian.putInt(
            out, at, forms[column] == Form.DATE ? Temporals.toDate(value) : (int) value);
        yield 4;
      }
      case DECIMAL -> NumericEncoder.fromLong(value, scales[column], out, at);
      default -> {
        BigEndian.putLong(
            out, at, forms[column] == Form.TIMESTAMP ? Temporals.toTimestamp(value) : value);
        yield 8;
      }
    };
  }

  private void putDouble(int column, double value, CopyBuffer out) throws SQLException {
    if (forms[column] == Form.FLOAT32) {
      out.putInt(4);
      out.putInt(Float.floatToRawIntBits((float) value));
    } else {
      out.putInt(8);
      out.putLong(Double.doubleToRawLongBits(value));
    }
  }

  private void putBytes(int column, BytesVector from, int row, CopyBuffer out) throws SQLException {
    byte[] bytes = from.buffer();
    int start = from.start(row);
    int length = from.length(row);
    switch (forms[column]) {
      case JSONB -> {
        out.putInt(length + 1);
        out.putByte(JSONB_VERSION);
        out.put(bytes, start, length);
      }
      case BITS -> putBits(bytes, start, length, out);
      case WIDE_DECIMAL ->
          NumericEncoder.fromText(digits, 0, texts[column].print(from, row, digits, 0), out);
      case NUMERIC -> NumericEncoder.fromText(bytes, start, start + length, out);
      case MONEY -> {
        long coins = BigEndian.getLong(bytes, start + 8);
        if (BigEndian.getLong(bytes, start) != coins >> 63) {
          throw new ValueException(texts[column].print(from, row) + " does not fit money");
        }
        out.putInt(8);
        out.putLong(coins);
      }
      default -> {
        out.putInt(length);
        out.put(bytes, start, length);
      }
    }
  }

  private static void putBits(byte[] text, int start, int count, CopyBuffer out)
      throws SQLException {
    out.putInt(4 + (count + 7) / 8);
    out.putInt(count);
    for (int first = 0; first < count; first += 8) {
      int packed = 0;
      for (int bit = first; bit < first + 8; bit++) {
        packed = packed << 1 | (bit < count ? text[start + bit] & 1 : 0);
      }
      out.putByte(packed);
    }
  }
}
