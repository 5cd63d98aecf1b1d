package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.DoubleVector;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.ValueException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Adds binary COPY's rows to a batch. A column's form on the wire follows from its type there. */
final class CopyRowDecoder {
  // Constants rather than an enum or a strategy: the row loop is then one jump table.
  private static final int VERBATIM = 0;
  private static final int BOOLEAN = 1;
  private static final int INT16 = 2;
  private static final int INT32 = 3;
  private static final int INT64 = 4;
  private static final int FLOAT32 = 5;
  private static final int FLOAT64 = 6;
  private static final int DECIMAL = 7;
  private static final int WIDE_DECIMAL = 8;
  private static final int NUMERIC = 9;
  private static final int DATE = 10;
  private static final int TIMESTAMP = 11;

  private final Batch batch;
  private final int[] forms;
  private final DataType[] types;
  private final ColumnVector[] vectors;
  private final int lastDecimal;

  CopyRowDecoder(Batch batch) {
    this.batch = batch;
    types = batch.schema().columns().stream().map(Column::type).toArray(DataType[]::new);
    forms = Arrays.stream(types).mapToInt(CopyRowDecoder::form).toArray();
    vectors = IntStream.range(0, types.length).mapToObj(batch::vector).toArray(ColumnVector[]::new);
    lastDecimal =
        IntStream.range(0, forms.length).filter(i -> isDecimal(forms[i])).max().orElse(-1);
  }

  private static int form(DataType type) {
    return switch (type.kind()) {
      case STRING, BINARY, BITS, UUID, JSON, LIST, MAP, STRUCT -> VERBATIM;
      case BOOLEAN -> BOOLEAN;
      case INT8, INT16 -> INT16;
      case INT32 -> INT32;
      case INT64, TIME, DURATION -> INT64;
      case FLOAT32 -> FLOAT32;
      case FLOAT64 -> FLOAT64;
      case DECIMAL -> type.isLong() ? DECIMAL : WIDE_DECIMAL;
      case NUMERIC -> NUMERIC;
      case DATE -> DATE;
      case TIMESTAMP, INSTANT -> TIMESTAMP;
    };
  }

  /** Whether a column's bytes go into its vector as they are. */
  boolean isVerbatim(int column) {
    return forms[column] == VERBATIM;
  }

  /** Sets the row whose fields start at the given place, each after its length. */
  void row(byte[] in, int start, int row) {
    int at = start;
    int column = 0;
    try {
      for (; column < forms.length; column++) {
        int length = BigEndian.getInt(in, at);
        at += 4;
        if (length < 0) {
          vectors[column].setNull(row);
        } else {
          field(column, row, in, at, length);
          at += length;
        }
      }
    } catch (ValueException e) {
      throw e.inColumn(batch.schema().column(column).name());
    }
  }

  /** Refuses a row that is to pass unparsed, if {@link #row} would: a decimal may be NaN. */
  void check(byte[] in, int start, int row) {
    int at = start;
    for (int column = 0; column <= lastDecimal; column++) {
      int length = BigEndian.getInt(in, at);
      at += 4;
      if (length > 0 && isDecimal(forms[column]) && !NumericDecoder.isFinite(in, at)) {
        row(in, start, row);
      }
      at += Math.max(0, length);
    }
  }

  private static boolean isDecimal(int form) {
    return form == DECIMAL || form == WIDE_DECIMAL;
  }

  /** Sets one cell that is not NULL. */
  void field(int column, int row, byte[] in, int at, int length) {
    ColumnVector into = vectors[column];
    switch (forms[column]) {
      case VERBATIM -> ((BytesVector) into).set(row, in, at, length);
      case BOOLEAN -> ((LongVector) into).set(row, in[at]);
      case INT16 -> ((LongVector) into).set(row, BigEndian.getShort(in, at));
      case INT32 -> ((LongVector) into).set(row, BigEndian.getInt(in, at));
      case INT64 -> ((LongVector) into).set(row, BigEndian.getLong(in, at));
      case FLOAT32 ->
          ((DoubleVector) into).set(row, Float.intBitsToFloat(BigEndian.getInt(in, at)));
      case FLOAT64 ->
          ((DoubleVector) into).set(row, Double.longBitsToDouble(BigEndian.getLong(in, at)));
      case DECIMAL -> ((LongVector) into).set(row, NumericDecoder.toLong(in, at, types[column]));
      case WIDE_DECIMAL -> NumericDecoder.toWide(in, at, types[column], (BytesVector) into, row);
      case NUMERIC -> NumericDecoder.toText(in, at, (BytesVector) into, row);
      case DATE -> ((LongVector) into).set(row, Temporals.fromDate(BigEndian.getInt(in, at)));
      default -> ((LongVector) into).set(row, Temporals.fromTimestamp(BigEndian.getLong(in, at)));
    }
  }
}
