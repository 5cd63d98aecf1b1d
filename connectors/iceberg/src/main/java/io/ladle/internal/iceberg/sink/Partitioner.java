package io.ladle.internal.iceberg.sink;

import io.ladle.api.data.Batch;
import io.ladle.internal.iceberg.data.IcebergValues;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Finds the partition of a row, with Iceberg's transforms. */
final class Partitioner {
  private final PartitionKey key;
  private final List<Source> sources = new ArrayList<>();

  /** One field of the partition, and the column, or -1, that it comes from. */
  private record Source(
      Type type,
      int column,
      Function<Object, ?> transform,
      BiPredicate<Object, Object> overflows) {}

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
              (Function<Object, ?>) field.transform().bind(type),
              overflowTest(field.transform(), type)));
    }
  }

  /** Whether a value's partition is past its type's range. The library lets that wrap around. */
  private static BiPredicate<Object, Object> overflowTest(Transform<?, ?> transform, Type type) {
    boolean truncates = transform.toString().startsWith("truncate[");
    return switch (type.typeId()) {
      case TIMESTAMP -> {
        boolean hourly = transform.toString().equals("hour");
        yield (value, part) ->
            hourly && Math.abs(TimeUnit.MICROSECONDS.toHours((Long) value)) > Integer.MAX_VALUE;
      }
      case INTEGER, LONG ->
          (value, part) -> truncates && ((Number) part).longValue() > ((Number) value).longValue();
      case DECIMAL ->
          (value, part) ->
              truncates && ((BigDecimal) part).precision() > ((Types.DecimalType) type).precision();
      default -> (value, part) -> false;
    };
  }

  /** The partition of the last row that was placed. */
  PartitionKey partition() {
    return key;
  }

  /** Finds a row's partition, and gives the column for whose value there is none, or -1. */
  int place(Batch batch, int row) {
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      Object value =
          source.column() < 0
              ? null
              : IcebergValues.get(source.type(), batch.vector(source.column()), row);
      Object part = value == null ? null : source.transform().apply(value);
      if (value != null && part != null && source.overflows().test(value, part)) {
        return source.column();
      }
      key.set(i, part);
    }
    return -1;
  }
}
