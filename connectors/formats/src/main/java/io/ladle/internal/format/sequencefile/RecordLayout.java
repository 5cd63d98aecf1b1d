package io.ladle.internal.format.sequencefile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import io.ladle.api.convert.SqlMillis;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.format.binary.BadValues;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;

/**
 * The records of a class that Sqoop generated, without that class: for each column a flag for NULL,
 * and then its value. The file names no column and no type, so the job must.
 */
final class RecordLayout implements SequenceLayout {
  static final Option<List<String>> LOBS =
      Option.textList(
              "lobColumns",
              "In Sqoop's records, the columns that are BLOBs or CLOBs, which have a layout"
                  + " of their own.")
          .orElse(List.of());

  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final int MOST_SCALE = 20_000;

  private final Schema schema;
  private final boolean[] lobs;
  private final TextForm[] forms;
  private final SqlMillis clock;
  private final DataInputBuffer in = new DataInputBuffer();

  RecordLayout(List<Column> columns, Options options) {
    schema =
        new Schema(
            columns.stream().map(column -> new Column(column.name(), column.type())).toList(),
            List.of());
    lobs = new boolean[columns.size()];
    for (int i = 0; i < lobs.length; i++) {
      lobs[i] = options.get(LOBS).contains(columns.get(i).name());
    }
    forms = columns.stream().map(column -> TextForm.of(column.type())).toArray(TextForm[]::new);
    clock = new SqlMillis(options);
  }

  static boolean fits(String keyClass, String valueClass, List<Column> columns) {
    return keyClass.equals(LongWritable.class.getName())
        && !valueClass.startsWith("org.apache.hadoop.")
        && !columns.isEmpty();
  }

  @Override
  public Schema schema() {
    return schema;
  }

  /**
   * Writes a row, and tells whether its times will read back as they are.
   *
   * @param mayLose whether it goes on after a time that will not
   */
  boolean write(Batch batch, int row, DataOutput out, boolean mayLose) throws IOException {
    boolean exact = true;
    for (int i = 0; i < forms.length; i++) {
      ColumnVector vector = batch.vector(i);
      out.writeBoolean(vector.isNull(row));
      if (vector.isNull(row)) {
        continue;
      }
      if (lobs[i]) {
        out.writeBoolean(false);
      }
      DataType type = schema.column(i).type();
      switch (type.kind()) {
        case BOOLEAN -> out.writeBoolean(batch.longs(i).get(row) != 0);
        case INT8, INT16, INT32 -> out.writeInt((int) batch.longs(i).get(row));
        case INT64 -> out.writeLong(batch.longs(i).get(row));
        case FLOAT32 -> out.writeFloat((float) batch.doubles(i).get(row));
        case FLOAT64 -> out.writeDouble(batch.doubles(i).get(row));
        case DECIMAL, NUMERIC -> writeDecimal(forms[i].print(vector, row), out);
        case DATE, TIME, DURATION, TIMESTAMP, INSTANT -> {
          exact &= writeTime(batch.longs(i).get(row), type, out);
          if (!exact && !mayLose) {
            throw clock.inexact(schema.column(i).name());
          }
        }
        case BINARY -> {
          BytesVector bytes = batch.bytes(i);
          out.writeInt(bytes.length(row));
          out.write(bytes.buffer(), bytes.start(row), bytes.length(row));
        }
        default -> Text.writeString(out, forms[i].print(vector, row));
      }
    }
    return exact;
  }

  private static void writeDecimal(String digits, DataOutput out) throws IOException {
    if (digits.endsWith("NaN") || digits.endsWith("Infinity")) {
      throw new ValueException("Sqoop's records cannot hold the number " + digits);
    }
    BigDecimal value = new BigDecimal(digits);
    boolean small = value.unscaledValue().bitLength() < Long.SIZE;
    out.writeInt(value.scale());
    out.writeBoolean(small);
    if (small) {
      out.writeLong(value.unscaledValue().longValue());
    } else {
      Text.writeString(out, value.unscaledValue().toString());
    }
  }

  private boolean writeTime(long value, DataType type, DataOutput out) throws IOException {
    long millis = clock.toMillis(value, type);
    out.writeLong(millis);
    if (!hasNanos(type)) {
      return clock.fromMillis(millis, type) == value;
    }
    int nanos =
        (int)
            (Math.floorMod(value, type.ticksPerSecond())
                * (NANOS_PER_SECOND / type.ticksPerSecond()));
    out.writeInt(nanos);
    return timestamp(millis, nanos, type) == value;
  }

  private static boolean hasNanos(DataType type) {
    return type.kind() == DataType.Kind.TIMESTAMP || type.kind() == DataType.Kind.INSTANT;
  }

  private long timestamp(long millis, int nanos, DataType type) {
    long perTick = NANOS_PER_SECOND / type.ticksPerSecond();
    if (nanos < 0 || nanos >= NANOS_PER_SECOND || nanos % perTick != 0) {
      throw new ValueException(nanos + " nanoseconds do not fit a " + type);
    }
    return clock.fromMillis(millis - Math.floorMod(millis, 1000), type) + nanos / perTick;
  }

  @Override
  public void read(ByteBuffer key, ByteBuffer value, Batch batch, BadValues bad)
      throws IOException {
    in.reset(value.array(), value.arrayOffset() + value.position(), value.remaining());
    try {
      for (int i = 0; i < forms.length; i++) {
        try {
          read(i, batch.vector(i), batch.size());
        } catch (ValueException e) {
          bad.add(batch.size(), i, e);
        }
      }
    } catch (EOFException | NumberFormatException e) {
      throw misfit();
    }
    if (in.available() > 0) {
      throw misfit();
    }
  }

  private void read(int column, ColumnVector vector, int row) throws IOException {
    if (flag()) {
      vector.setNull(row);
      return;
    }
    if (lobs[column] && flag()) {
      throw new LadleException(
          "column \""
              + schema.column(column).name()
              + "\" refers to a file in _lob, which Ladle does not read");
    }
    DataType type = schema.column(column).type();
    switch (type.kind()) {
      case BOOLEAN -> ((LongVector) vector).set(row, flag() ? 1 : 0);
      case INT8, INT16, INT32 -> forms[column].parse(Integer.toString(in.readInt()), vector, row);
      case INT64 -> ((LongVector) vector).set(row, in.readLong());
      case FLOAT32 -> ((DoubleVector) vector).set(row, in.readFloat());
      case FLOAT64 -> ((DoubleVector) vector).set(row, in.readDouble());
      case DECIMAL, NUMERIC -> forms[column].parse(readDecimal(), vector, row);
      case DATE, TIME, DURATION, TIMESTAMP, INSTANT -> {
        long millis = in.readLong();
        ((LongVector) vector)
            .set(
                row,
                hasNanos(type)
                    ? timestamp(millis, in.readInt(), type)
                    : clock.fromMillis(millis, type));
      }
      case BINARY -> {
        byte[] bytes = bytes(in.readInt());
        ((BytesVector) vector).set(row, bytes, 0, bytes.length);
      }
      default -> {
        byte[] text = bytes(WritableUtils.readVInt(in));
        forms[column].parse(text, 0, text.length, vector, row);
      }
    }
  }

  private String readDecimal() throws IOException {
    int scale = in.readInt();
    if (scale < -MOST_SCALE || scale > MOST_SCALE) {
      throw misfit();
    }
    BigInteger digits =
        flag()
            ? BigInteger.valueOf(in.readLong())
            : new BigInteger(new String(bytes(WritableUtils.readVInt(in)), UTF_8));
    return new BigDecimal(digits, scale).toPlainString();
  }

  private boolean flag() throws IOException {
    byte flag = in.readByte();
    if (flag != 0 && flag != 1) {
      throw misfit();
    }
    return flag == 1;
  }

  private byte[] bytes(int length) throws IOException {
    if (length < 0 || length > in.available()) {
      throw misfit();
    }
    return in.readNBytes(length);
  }

  private LadleException misfit() {
    return new LadleException(
        "its records are not Sqoop's of the columns %s; give the imported table's \"columns\" and \"types\""
            .formatted(
                schema.columns().stream()
                    .map(column -> column.name() + " " + column.type())
                    .toList()));
  }
}
