package io.ladle.internal.merge;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.WritableUtils;

/** Rows as bytes. Equal values give equal bytes, and no row's bytes start with another's. */
public final class RowBytes {
  private static final int NULL = -1;

  private RowBytes() {}

  /** Writes some columns of a row. A column numbered below 0 is NULL. */
  public static void write(Batch batch, int row, int[] columns, DataOutput out) throws IOException {
    for (int column : columns) {
      ColumnVector vector = column < 0 ? null : batch.vector(column);
      if (vector == null || vector.isNull(row)) {
        WritableUtils.writeVInt(out, NULL);
      } else if (vector instanceof BytesVector values) {
        WritableUtils.writeVInt(out, values.length(row));
        out.write(values.buffer(), values.start(row), values.length(row));
      } else {
        WritableUtils.writeVInt(out, 0);
        WritableUtils.writeVLong(
            out,
            vector instanceof LongVector values
                ? values.get(row)
                : Double.doubleToLongBits(((DoubleVector) vector).get(row)));
      }
    }
  }

  /** Adds a row that was written with all of a batch's columns. */
  public static void read(DataInputBuffer in, Batch batch) throws IOException {
    int row = batch.size();
    for (int column = 0; column < batch.schema().size(); column++) {
      ColumnVector vector = batch.vector(column);
      int length = WritableUtils.readVInt(in);
      if (length == NULL) {
        vector.setNull(row);
      } else if (vector instanceof BytesVector values) {
        values.set(row, in.getData(), in.getPosition(), length);
        in.skipNBytes(length);
      } else if (vector instanceof LongVector values) {
        values.set(row, WritableUtils.readVLong(in));
      } else {
        ((DoubleVector) vector).set(row, Double.longBitsToDouble(WritableUtils.readVLong(in)));
      }
    }
    batch.endRow();
  }
}
