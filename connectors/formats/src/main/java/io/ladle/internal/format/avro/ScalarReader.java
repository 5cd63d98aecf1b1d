package io.ladle.internal.format.avro;

import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.ValueException;
import io.ladle.internal.format.binary.Decoding;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;

/** Reads the values of one Avro type that is not nested. */
final class ScalarReader {
  private static final int KEPT_BYTES = 1 << 16;

  /** The greatest scale of a big-decimal, which is PostgreSQL's greatest count of digits. */
  private static final int GREATEST_SCALE = 131_072;

  private final Schema schema;
  private final Schema.Type kind;
  private final Decoding decoding;
  private final boolean bigDecimal;
  private final long limit;
  private final List<byte[]> symbols;
  private byte[] scratch = new byte[0];

  ScalarReader(Schema schema, Decoding decoding, long limit) {
    this.schema = schema;
    this.decoding = decoding;
    this.limit = limit;
    kind = schema.getType();
    bigDecimal = kind == Schema.Type.BYTES && "big-decimal".equals(schema.getProp("logicalType"));
    symbols =
        kind == Schema.Type.ENUM
            ? schema.getEnumSymbols().stream().map(s -> s.getBytes(StandardCharsets.UTF_8)).toList()
            : List.of();
  }

  /**
   * Moves the next value into a row.
   *
   * @throws ValueException once the value has been passed, if its type cannot hold it
   */
  void read(Decoder in, ColumnVector vector, int row) throws IOException {
    switch (kind) {
      case NULL -> vector.setNull(row);
      case BOOLEAN -> decoding.set(in.readBoolean() ? 1 : 0, vector, row);
      case INT -> decoding.set(in.readInt(), vector, row);
      case LONG -> decoding.set(in.readLong(), vector, row);
      case FLOAT -> ((DoubleVector) vector).set(row, in.readFloat());
      case DOUBLE -> ((DoubleVector) vector).set(row, in.readDouble());
      case ENUM -> ((BytesVector) vector).set(row, symbols.get(in.readEnum()));
      case FIXED -> readBytes(in, schema.getFixedSize(), vector, row);
      default -> readBytes(in, Math.toIntExact(in.readLong()), vector, row);
    }
  }

  private void readBytes(Decoder in, int length, ColumnVector vector, int row) throws IOException {
    if (length > limit) {
      in.skipFixed(length);
      throw ValueException.tooLarge(limit);
    }
    byte[] bytes = length <= scratch.length ? scratch : new byte[length];
    scratch = length <= KEPT_BYTES ? bytes : scratch;
    in.readFixed(bytes, 0, length);
    if (bigDecimal) {
      readBigDecimal(ByteBuffer.wrap(Arrays.copyOf(bytes, length)), (BytesVector) vector, row);
    } else {
      decoding.set(bytes, 0, length, vector, row);
    }
  }

  private void readBigDecimal(ByteBuffer bytes, BytesVector vector, int row) {
    BigDecimal value =
        new Conversions.BigDecimalConversion().fromBytes(bytes, schema, LogicalTypes.bigDecimal());
    if (value.scale() < -GREATEST_SCALE || value.scale() > GREATEST_SCALE) {
      throw new ValueException("the number " + value + " has too many digits to write out");
    }
    vector.set(row, value.toPlainString());
  }
}
