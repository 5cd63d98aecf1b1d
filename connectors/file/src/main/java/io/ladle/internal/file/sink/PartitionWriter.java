package io.ladle.internal.file.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.ColumnVector;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.LongVector;
import io.ladle.api.data.RowBuckets;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.folder.PartitionField;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Partitions;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Sorts one attempt's rows by partition, and writes each partition in turn when all have come. So
 * one file is open at a time, and a task makes one file in each folder.
 */
final class PartitionWriter implements BatchWriter<FileSink.Receipt> {

  private static final int MOST_PARTITIONS = 20_000;

  /** What most file systems allow in one name. */
  private static final int LONGEST_NAME = 255;

  private static final String NO_EMPTY_PARTITION =
      "Hive and Spark have no partition for the empty string. To write NULL for it, as they do, set"
          + " the sink's \"emptyPartition\" to \"null\"; for a folder that only Ladle and DuckDB read, to \"keep\"";

  private static final int HEAP_SHARE = 32;
  private static final long MOST_HELD = 64 << 20;

  private final PartWriter parts;
  private final TaskContext context;
  private final List<PartitionField> fields;
  private final EmptyPartition empty;
  private final int[] columns;
  private final TextForm[] forms;
  private final RowBuckets buckets;
  private final Map<ByteBuffer, RowBuckets.Bucket> byKey = new HashMap<>();
  private final Map<String, RowBuckets.Bucket> byFolder = new TreeMap<>();
  private final ByteBuffer key;
  private volatile boolean stopped;

  /** A writer of batches that have the given columns. */
  PartitionWriter(
      PartWriter parts,
      Schema schema,
      Manifest.Table table,
      EmptyPartition empty,
      TaskContext context) {
    this.parts = parts;
    this.empty = empty;
    this.context = context;
    List<String> names = schema.names();
    fields =
        table.partitionBy().stream()
            .map(name -> PartitionField.named(name, schema).orElseThrow())
            .toList();
    columns = fields.stream().mapToInt(field -> names.indexOf(field.column().name())).toArray();
    forms =
        Arrays.stream(columns)
            .mapToObj(column -> TextForm.of(schema.column(column).type()))
            .toArray(TextForm[]::new);
    key = ByteBuffer.allocate(columns.length * (Integer.BYTES + LONGEST_NAME));
    Schema stored = table.fileSchema();
    long budget = Math.min(MOST_HELD, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    buckets =
        new RowBuckets(stored, stored.names().stream().mapToInt(names::indexOf).toArray(), budget);
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int row = 0; row < batch.size(); row++) {
      RowBuckets.Bucket bucket = setKey(batch, row) ? byKey.get(key) : null;
      if (bucket == null) {
        bucket = start(batch, row);
      }
      if (bucket != null) {
        buckets.add(bucket, batch, row);
      }
    }
  }

  /** Makes the key the texts of a row's values, unless one is too long for any folder. */
  private boolean setKey(Batch batch, int row) {
    key.clear();
    for (int i = 0; i < columns.length; i++) {
      ColumnVector vector = batch.vector(columns[i]);
      if (vector.isNull(row)) {
        key.putInt(-1);
      } else if (fields.get(i).period().isPresent()) {
        key.putInt(0).putLong(fields.get(i).periodOf(((LongVector) vector).get(row)));
      } else if (forms[i].maxLength(vector, row) > LONGEST_NAME) {
        return false;
      } else {
        int end = forms[i].print(vector, row, key.array(), key.position() + Integer.BYTES);
        key.putInt(end).position(end);
      }
    }
    key.flip();
    return true;
  }

  /** The bucket for a new key, or none if the row is set aside. */
  private RowBuckets.@Nullable Bucket start(Batch batch, int row) throws IOException {
    StringBuilder folder = new StringBuilder();
    for (int i = 0; i < columns.length; i++) {
      String column = fields.get(i).column().name();
      String value = value(i, batch.vector(columns[i]), row);
      if ("".equals(value) && empty == EmptyPartition.REJECT) {
        context.reject(BadRow.of(batch, row, column, NO_EMPTY_PARTITION));
        return null;
      }
      boolean asNull = "".equals(value) && empty == EmptyPartition.NULL;
      String name = Partitions.folder(fields.get(i).name(), asNull ? null : value);
      if (name.getBytes(UTF_8).length > LONGEST_NAME) {
        String reason =
            "%s makes a folder's name of more than %d bytes; partition by a shorter column"
                .formatted(Excerpts.quote(String.valueOf(value)), LONGEST_NAME);
        context.reject(new BadRow(batch.position(row), column, reason, batch.text(row)));
        return null;
      }
      folder.append(name).append('/');
    }
    if (byKey.size() == MOST_PARTITIONS) {
      throw new LadleException(
          ("a task has met more than %d partitions, such as %s; set \"partitionBy\" to columns with"
                  + " fewer values")
              .formatted(MOST_PARTITIONS, folder));
    }
    RowBuckets.Bucket bucket =
        byFolder.computeIfAbsent(folder.toString(), name -> new RowBuckets.Bucket());
    byKey.put(ByteBuffer.wrap(Arrays.copyOf(key.array(), key.limit())), bucket);
    return bucket;
  }

  private @Nullable String value(int level, ColumnVector vector, int row) {
    PartitionField field = fields.get(level);
    if (vector.isNull(row)) {
      return null;
    }
    return field.period().isPresent()
        ? field.text(field.periodOf(((LongVector) vector).get(row)))
        : forms[level].print(vector, row);
  }

  @Override
  public FileSink.Receipt finish() throws IOException {
    Closeable watch = context.onCancel(() -> stopped = true);
    try (watch) {
      for (Map.Entry<String, RowBuckets.Bucket> partition : byFolder.entrySet()) {
        parts.enter(partition.getKey());
        buckets.drain(partition.getValue(), this::pass);
      }
    }
    return parts.receipt();
  }

  private void pass(Batch batch) throws IOException {
    if (stopped) {
      throw new InterruptedIOException("the job was stopped");
    }
    parts.write(batch);
  }

  @Override
  public void close() throws IOException {
    try (buckets) {
      parts.close();
    }
  }
}
