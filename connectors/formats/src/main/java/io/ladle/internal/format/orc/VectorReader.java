package io.ladle.internal.format.orc;

import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.TextForm;
import io.ladle.internal.format.binary.Decoding;
import java.util.Objects;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;

/** Takes single values out of one of ORC's vectors. */
@FunctionalInterface
interface VectorReader {
  /**
   * Sets a row to the value at a {@linkplain OrcVectors#place place}, which is not NULL.
   *
   * @throws io.ladle.api.data.ValueException if the column's type cannot hold it
   */
  void read(int place, ColumnVector into, int row);

  /** The reader of a type that does not nest. */
  static VectorReader ofScalars(
      DataType type, org.apache.orc.storage.ql.exec.vector.ColumnVector vector, OrcTimes times) {
    if (vector instanceof DateColumnVector from) {
      return (place, into, row) -> ((LongVector) into).set(row, times.day(from.vector[place]));
    }
    if (vector instanceof LongColumnVector from) {
      Decoding decoding = new Decoding(type, Decoding.Form.NATURAL);
      return (place, into, row) -> decoding.set(from.vector[place], into, row);
    }
    if (vector instanceof DoubleColumnVector from) {
      return (place, into, row) -> ((DoubleVector) into).set(row, from.vector[place]);
    }
    if (vector instanceof TimestampColumnVector from) {
      return (place, into, row) -> ((LongVector) into).set(row, times.ticks(from, place, type));
    }
    if (vector instanceof DecimalColumnVector from) {
      // By their text, since each has a scale of its own, which must not be rounded to the type's.
      TextForm form = TextForm.of(type);
      byte[] text = new byte[HiveDecimal.SCRATCH_BUFFER_LEN_TO_BYTES];
      return (place, into, row) -> {
        int start = from.vector[place].toBytes(text);
        form.parse(text, start, text.length - start, into, row);
      };
    }
    BytesColumnVector from = (BytesColumnVector) vector;
    boolean binary = type.kind() == DataType.Kind.BINARY;
    Decoding decoding = new Decoding(type, binary ? Decoding.Form.NATURAL : Decoding.Form.TEXT);
    byte[] none = new byte[0];
    return (place, into, row) -> {
      // A dictionary of nothing but the empty string has no array.
      byte[] bytes = Objects.requireNonNullElse(from.vector[place], none);
      decoding.set(bytes, from.start[place], from.length[place], into, row);
    };
  }
}
