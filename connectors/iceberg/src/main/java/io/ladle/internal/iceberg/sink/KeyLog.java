package io.ladle.internal.iceberg.sink;

import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.data.ColumnVector;
import io.ladle.internal.iceberg.data.IcebergTypes;
import io.ladle.internal.iceberg.data.ParquetOutput;
import io.ladle.internal.iceberg.data.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The keys of an attempt's rows and deletes, in the order in which they came, each with the place
 * of its row. Only the commit of the same run reads it.
 */
final class KeyLog implements Closeable {
  static final String SUFFIX = ".keys";

  /** The partition's number of a delete. */
  static final int DELETE = -1;

  private final ParquetOutput.Maker files;
  private final String path;
  private final List<NestedField> key;
  private final int[] columns;
  private final Batch held;
  private @Nullable ParquetOutput out;
  private long keyBytes;

  /** A log of the key's columns, which lie at some places in the batches. */
  KeyLog(ParquetOutput.Maker files, String name, List<NestedField> key, int[] columns) {
    this.files = files.small();
    this.key = key;
    this.columns = columns;
    path = name + SUFFIX;
    held = new Batch(IcebergTypes.schema(fields(key)), Long.MAX_VALUE);
  }

  /** The key, then the number of the row's partition in the receipt, then the row's in that. */
  static List<NestedField> fields(List<NestedField> key) {
    return Stream.concat(
            key.stream().map(NestedField::asOptional),
            Stream.of(
                NestedField.required(
                    Integer.MAX_VALUE - 1, "ladle:partition", Types.IntegerType.get()),
                NestedField.required(Integer.MAX_VALUE - 2, "ladle:row", Types.LongType.get())))
        .toList();
  }

  void add(Batch batch, int row, int partition, long number) throws IOException {
    for (int i = 0; i < columns.length; i++) {
      ColumnVector values = batch.vector(columns[i]);
      held.vector(i).copy(held.size(), values, row);
      keyBytes += values instanceof BytesVector bytes ? bytes.length(row) + 2 : Long.BYTES;
    }
    held.longs(columns.length).set(held.size(), partition);
    held.longs(columns.length + 1).set(held.size(), number);
    held.endRow();
    if (held.isFull()) {
      flush();
    }
  }

  private void flush() throws IOException {
    if (held.size() > 0) {
      if (out == null) {
        out = files.open(path, fields(key));
      }
      out.write(held);
      held.clear();
    }
  }

  long keyBytes() {
    return keyBytes;
  }

  /** The file, if there was any key. */
  @Nullable WrittenFile finish() throws IOException {
    flush();
    ParquetOutput last = out;
    out = null;
    try (last) {
      return last == null ? null : last.finish(id -> MetricsModes.Full.get());
    }
  }

  @Override
  public void close() throws IOException {
    if (out != null) {
      out.close();
    }
  }
}
