package io.ladle.internal.iceberg.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.RowBuckets;
import io.ladle.api.data.Schema;
import io.ladle.internal.iceberg.catalog.TableStorage;
import io.ladle.internal.iceberg.data.IcebergTypes;
import io.ladle.internal.iceberg.data.IcebergValues;
import io.ladle.internal.iceberg.data.LiveRows;
import io.ladle.internal.iceberg.data.ParquetOutput;
import io.ladle.internal.iceberg.data.RowFilter;
import io.ladle.internal.iceberg.data.RowTest;
import io.ladle.internal.iceberg.data.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Takes one attempt's rows to their files. With partitions it gathers each one's rows, on disk if
 * need be, and writes them in turn at the end, so that one file is open at a time.
 */
final class RowRouter implements BatchWriter<WriteReceipt> {
  private static final int MOST_PARTITIONS = 20_000;

  private final TableStorage storage;
  private final TaskContext context;
  private final List<NestedField> fields;
  private final PartitionSpec spec;
  private final DataFileWriter files;
  private final @Nullable KeyLog keys;
  private final @Nullable RowTest inRange;
  private final int[] withRequiredParts;
  private final RequiredParts requiredParts = new RequiredParts();
  private final @Nullable Partitioner partitioner;
  private final Map<PartitionKey, Group> groups = new LinkedHashMap<>();
  private final Group unpartitioned = new Group(0);
  private final RowBuckets buckets;
  private final Batch kept;
  private volatile boolean stopped;

  /** The rows of one partition. */
  private static final class Group {
    final RowBuckets.Bucket bucket = new RowBuckets.Bucket();
    final int number;
    long rows;

    Group(int number) {
      this.number = number;
    }
  }

  /** A writer that owns the maker's storage. */
  RowRouter(ParquetOutput.Maker maker, WritePlan plan, Optional<String> where) {
    storage = maker.storage();
    context = maker.context();
    fields = plan.fields(plan.columns());
    spec = plan.tableSpec();
    String name =
        "%s/%05d-%d-%s"
            .formatted(
                new RunFiles(storage, plan, context.runId()).data(),
                context.task(),
                context.attempt(),
                context.runId());
    files = new DataFileWriter(maker, name, plan);
    int[] key = plan.key().stream().mapToInt(plan.columns()::indexOf).toArray();
    keys = key.length == 0 ? null : new KeyLog(maker, name, plan.fields(plan.key()), key);
    inRange = where.map(text -> new RowFilter(text, fields).on(fields)).orElse(null);
    int[] all = IntStream.range(0, fields.size()).toArray();
    withRequiredParts =
        IntStream.of(all).filter(i -> RequiredParts.areIn(fields.get(i).type())).toArray();
    partitioner = spec.isPartitioned() ? new Partitioner(spec, plan.columns()) : null;
    Schema schema = IcebergTypes.schema(fields);
    buckets = new RowBuckets(schema, all, KeyJoin.heapShare());
    kept = new Batch(schema, Long.MAX_VALUE);
  }

  @Override
  public void write(Batch batch) throws IOException {
    boolean whole =
        partitioner == null
            && inRange == null
            && withRequiredParts.length == 0
            && !batch.hasDeletes();
    kept.clear();
    for (int row = 0; row < batch.size(); row++) {
      if (!whole && batch.isDelete(row)) {
        Objects.requireNonNull(keys).add(batch, row, KeyLog.DELETE, 0);
      } else if (whole || (isAllowed(batch, row) && place(batch, row))) {
        Group group = partitioner == null ? unpartitioned : groupOf(partitioner.partition());
        if (keys != null) {
          keys.add(batch, row, group.number, group.rows++);
        }
        if (partitioner != null) {
          buckets.add(group.bucket, batch, row);
        } else if (!whole) {
          LiveRows.add(batch, row, kept);
        }
      }
    }
    Batch ready = whole ? batch : kept;
    if (ready.size() > 0) {
      files.write(ready);
    }
  }

  /** Sets the row aside if not. */
  private boolean isAllowed(Batch batch, int row) throws IOException {
    if (inRange != null && !inRange.passes(batch, row)) {
      context.reject(
          BadRow.of(
              batch,
              row,
              null,
              "the row is outside the range of \"replace\", so the next run would not replace it"));
      return false;
    }
    for (int column : withRequiredParts) {
      NestedField field = fields.get(column);
      if (requiredParts.lacksAny(field, batch.bytes(column), row)) {
        context.reject(
            BadRow.of(
                batch, row, field.name(), "it holds a NULL where the table requires a value"));
        return false;
      }
    }
    return true;
  }

  /** Finds the row's partition, or else sets the row aside. */
  private boolean place(Batch batch, int row) throws IOException {
    int column = partitioner == null ? -1 : partitioner.place(batch, row);
    if (column >= 0) {
      context.reject(
          BadRow.of(
              batch,
              row,
              fields.get(column).name(),
              "its partition is beyond what Iceberg can store, so readers that filter would miss"
                  + " the row; partition by day() or bucket() instead"));
    }
    return column < 0;
  }

  private Group groupOf(PartitionKey partition) {
    Group group = groups.get(partition);
    if (group == null) {
      if (groups.size() == MOST_PARTITIONS) {
        throw new LadleException(
            "a task has met more than %d partitions; partition by less, as with month() or bucket()"
                .formatted(MOST_PARTITIONS));
      }
      group = new Group(groups.size());
      groups.put(partition.copy(), group);
    }
    return group;
  }

  @Override
  public WriteReceipt finish() throws IOException {
    List<WriteReceipt.Partition> partitions = new ArrayList<>();
    List<WrittenFile> direct = files.take();
    if (!direct.isEmpty()) {
      partitions.add(new WriteReceipt.Partition(Map.of(), direct));
    }
    Closeable watch = context.onCancel(() -> stopped = true);
    try (watch) {
      for (Map.Entry<PartitionKey, Group> group : groups.entrySet()) {
        buckets.drain(group.getValue().bucket, this::pass);
        partitions.add(new WriteReceipt.Partition(values(group.getKey()), files.take()));
      }
    }
    return keys == null
        ? new WriteReceipt(partitions, null, 0)
        : new WriteReceipt(partitions, keys.finish(), keys.keyBytes());
  }

  private void pass(Batch batch) throws IOException {
    if (stopped) {
      throw new InterruptedIOException("the job was stopped");
    }
    files.write(batch);
  }

  private Map<String, String> values(PartitionKey partition) {
    Map<String, String> values = new HashMap<>();
    List<NestedField> parts = spec.partitionType().fields();
    for (int i = 0; i < parts.size(); i++) {
      Object value = partition.get(i, Object.class);
      if (value != null) {
        values.put(parts.get(i).name(), IcebergValues.encode(parts.get(i).type(), value));
      }
    }
    return values;
  }

  @Override
  public void close() throws IOException {
    try (storage;
        buckets;
        keys) {
      files.close();
    }
  }
}
