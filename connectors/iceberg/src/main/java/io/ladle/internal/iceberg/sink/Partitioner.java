package io.ladle.internal.iceberg.sink;

import io.ladle.api.data.Batch;
import io.ladle.internal.iceberg.data.IcebergValues;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Type;

/** Finds the partition of a row, with Iceberg's transforms. */
final class Partitioner {
  private final PartitionKey key;
  private final List<Source> sources = new ArrayList<>();

  /** One field of the partition, and the column, or -1, that it comes from. */
  private record Source(Type type, int column, Function<Object, ?> transform) {}

  /** A partitioner of batches whose columns have some field ids. */
  @SuppressWarnings("unchecked") // A transform takes the values of the type that it is bound to.
  Partitioner(PartitionSpec spec, List<Integer> columns) {
    key = new PartitionKey(spec, spec.schema());
    for (PartitionField field : spec.fields()) {
      Type type = spec.schema().findType(field.sourceId());
      sources.add(
          new Source(
              type,
              columns.indexOf(field.sourceId()),
              (Function<Object, ?>) field.transform().bind(type)));
    }
  }

  /** The partition, which is valid until the next call. */
  PartitionKey of(Batch batch, int row) {
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      Object value =
          source.column() < 0
              ? null
              : IcebergValues.get(source.type(), batch.vector(source.column()), row);
      key.set(i, value == null ? null : source.transform().apply(value));
    }
    return key;
  }
}
