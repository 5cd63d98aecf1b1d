package io.ladle.api.convert;

import io.ladle.api.connector.BadRow;
import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Converts batches between two schemas of the same columns. Each value arrives exactly, or its row
 * is reported and left out. Timestamps and instants meet in UTC, and a string and a binary have the
 * same bytes. It is not safe for threads.
 */
public final class BatchConverter {
  /** Takes the rows that cannot be converted, and throws if there may be no more of them. */
  @FunctionalInterface
  public interface Rejects {
    void reject(BadRow row) throws IOException;
  }

  private final Schema to;
  private final ValueConverter[] converters;
  private final int[] newlyRequired;
  private final boolean changesNothing;
  private final boolean same;
  private final Batch out;

  /**
   * Pairs the schemas' columns by their order.
   *
   * @throws IllegalArgumentException unless every column {@linkplain #canConvert can be converted}
   */
  public BatchConverter(Schema from, Schema to) {
    if (from.size() != to.size()) {
      throw new IllegalArgumentException(from.names() + " cannot become " + to.names());
    }
    this.to = to;
    converters = new ValueConverter[to.size()];
    for (int i = 0; i < converters.length; i++) {
      if (!canConvert(from.column(i).type(), to.column(i).type())) {
        throw new IllegalArgumentException(from.column(i) + " cannot become " + to.column(i));
      }
      converters[i] = new ValueConverter(from.column(i), to.column(i).type());
    }
    newlyRequired =
        IntStream.range(0, to.size())
            .filter(i -> from.column(i).nullable() && !to.column(i).nullable())
            .toArray();
    changesNothing = Arrays.stream(converters).allMatch(ValueConverter::changesNothing);
    same =
        newlyRequired.length == 0
            && IntStream.range(0, to.size())
                .allMatch(i -> from.column(i).type().equals(to.column(i).type()));
    out = new Batch(to, Long.MAX_VALUE);
  }

  /** Whether the types are equal and no NULL is refused, so that it looks at no value. */
  public boolean passesAll() {
    return same;
  }

  /** Whether values of one type can become the other, though some of them may not fit. */
  public static boolean canConvert(DataType from, DataType to) {
    return ValueConverter.canConvert(from, to);
  }

  /** Whether every value of one type is a value of the other. */
  public static boolean isLossless(DataType from, DataType to) {
    return ValueConverter.isLossless(from, to);
  }

  /**
   * Converts a batch, keeping its rows' positions and which of them are deletes. A delete may have
   * NULL in any column.
   *
   * @return a batch that may be empty and is valid until the next call. Where all values lie the
   *     same in both schemas, it is the given batch, which still names its own schema.
   */
  public Batch convert(Batch in, Rejects rejects) throws IOException {
    if (changesNothing && !hasForbiddenNull(in)) {
      return in;
    }
    out.clear();
    boolean deletes = in.hasDeletes();
    for (int row = 0; row < in.size(); row++) {
      int column = 0;
      try {
        for (; column < converters.length; column++) {
          convert(in.vector(column), row, column, deletes && in.isDelete(row));
        }
        out.setPosition(out.size(), in.position(row));
        if (deletes && in.isDelete(row)) {
          out.markDelete(out.size());
        }
        out.endRow();
      } catch (ValueException e) {
        String name = to.column(column).name();
        String reason = String.valueOf(e.getMessage());
        rejects.reject(BadRow.of(in, row, name, reason));
      }
    }
    return out;
  }

  private void convert(ColumnVector values, int row, int column, boolean delete) {
    if (!values.isNull(row)) {
      converters[column].convert(values, row, out.vector(column), out.size());
    } else if (delete || to.column(column).nullable()) {
      out.vector(column).setNull(out.size());
    } else {
      throw new ValueException("the value is NULL, which the column does not allow");
    }
  }

  private boolean hasForbiddenNull(Batch in) {
    for (int column : newlyRequired) {
      ColumnVector values = in.vector(column);
      for (int row = 0; row < in.size(); row++) {
        if (values.isNull(row)) {
          return true;
        }
      }
    }
    return false;
  }
}
