package io.ladle.internal.iceberg.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.ForwardingTaskContext;
import io.ladle.api.connector.NoTask;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.BytesVector;
import io.ladle.api.format.Format;
import io.ladle.api.plugin.Installed;
import io.ladle.internal.iceberg.catalog.TableStorage;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one table's files. It serves one thread. */
public final class TableFiles {
  /** The columns of a position delete file. */
  public static final List<NestedField> POSITION_DELETE =
      List.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

  private final Format parquet;
  private final TableStorage storage;
  private final @Nullable MappedFields mapping;
  private final long maxValueSize;
  private final TaskContext strict;

  /** The keys of the last file's equality deletes, which the next file mostly shares. */
  private final Map<List<RowFile.Deletes>, Set<ByteBuffer>> deletedKeys = new HashMap<>();

  /** With the table's {@linkplain #nameMapping name mapping}. */
  public TableFiles(
      Installed installed,
      TableStorage storage,
      String nameMapping,
      long maxValueSize,
      Context run) {
    parquet = ParquetOutput.format(installed);
    this.storage = storage;
    this.maxValueSize = maxValueSize;
    mapping =
        nameMapping.isEmpty() ? null : NameMappingParser.fromJson(nameMapping).asMappedFields();
    strict =
        new NoTask(run) {
          @Override
          public void reject(BadRow row) {
            throw new LadleException(
                "a stored value of \"%s\" cannot be read: %s"
                    .formatted(row.column(), row.reason()));
          }
        };
  }

  /** The JSON that gives ids to the columns of imported files, or the empty text. */
  public static String nameMapping(Table table) {
    return table.properties().getOrDefault(TableProperties.DEFAULT_NAME_MAPPING, "");
  }

  Format parquet() {
    return parquet;
  }

  TableStorage storage() {
    return storage;
  }

  @Nullable MappedFields mapping() {
    return mapping;
  }

  long maxValueSize() {
    return maxValueSize;
  }

  /** Takes rows, whose positions count the rows of their file from 1. */
  @FunctionalInterface
  public interface RowVisitor {
    void visit(Batch batch, int row) throws IOException;
  }

  /** Visits some columns of a file's live rows. A value that cannot be read stops it. */
  public void scan(RowFile file, List<NestedField> fields, RowVisitor visitor) throws IOException {
    AtomicBoolean stopped = new AtomicBoolean();
    Closeable watch = strict.onCancel(() -> stopped.set(true));
    try (watch;
        BatchReader rows = read(file, 0, file.bytes(), fields, null, strict)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        if (stopped.get()) {
          throw new InterruptedIOException("the job was stopped");
        }
        for (int row = 0; row < batch.size(); row++) {
          visitor.visit(batch, row);
        }
      }
    }
  }

  /** Reads some columns of the live rows in a range of a file's bytes that meet a condition. */
  public BatchReader read(
      RowFile file,
      long start,
      long end,
      List<NestedField> fields,
      @Nullable RowFilter filter,
      TaskContext context)
      throws IOException {
    List<NestedField> all = new ArrayList<>(fields);
    List<RowTest> tests = new ArrayList<>();
    PositionDeleteIndex deleted = deletedPositions(file);
    if (!deleted.isEmpty()) {
      tests.add((batch, row) -> !deleted.isDeleted(batch.position(row) - 1));
    }
    Collection<List<RowFile.Deletes>> byColumns =
        file.deletes().stream()
            .filter(deletes -> !deletes.equalColumns().isEmpty())
            .collect(Collectors.groupingBy(RowFile.Deletes::equalColumns))
            .values();
    deletedKeys.keySet().retainAll(byColumns);
    for (List<RowFile.Deletes> alike : byColumns) {
      List<NestedField> columns = SchemaParser.fromJson(alike.get(0).equalColumns()).columns();
      Set<ByteBuffer> keys = deletedKeys(alike, columns);
      KeyBytes key = new KeyBytes(include(columns, all));
      tests.add((batch, row) -> !keys.contains(key.of(batch, row)));
    }
    if (filter != null) {
      include(filter.fields(), all);
      tests.add(filter.on(all));
    }
    TaskContext forLive =
        new ForwardingTaskContext(context) {
          @Override
          public void reject(BadRow row) throws IOException {
            if (!deleted.isDeleted(row.position() - 1)) {
              super.reject(row);
            }
          }
        };
    BatchReader rows = new ColumnReading(this, file, start, end, all, forLive);
    return tests.isEmpty() ? rows : new LiveRows(rows, IcebergTypes.schema(fields), tests);
  }

  /** Adds those of some fields that a list lacks, and gives the places of all of them. */
  private static int[] include(List<NestedField> fields, List<NestedField> into) {
    int[] places = new int[fields.size()];
    for (int i = 0; i < places.length; i++) {
      int id = fields.get(i).fieldId();
      places[i] = Iterables.indexOf(into, field -> field.fieldId() == id);
      if (places[i] < 0) {
        places[i] = into.size();
        into.add(fields.get(i));
      }
    }
    return places;
  }

  private Set<ByteBuffer> deletedKeys(List<RowFile.Deletes> files, List<NestedField> columns)
      throws IOException {
    Set<ByteBuffer> known = deletedKeys.get(files);
    if (known != null) {
      return known;
    }
    Set<ByteBuffer> keys = new HashSet<>();
    KeyBytes key = new KeyBytes(IntStream.range(0, columns.size()).toArray());
    for (RowFile.Deletes file : files) {
      scanDeletes(file, columns, (batch, row) -> keys.add(ByteBuffers.copy(key.of(batch, row))));
    }
    deletedKeys.put(files, keys);
    return keys;
  }

  /** The rows, from 0, that a file's position deletes or its deletion vector name. */
  public PositionDeleteIndex deletedPositions(RowFile file) throws IOException {
    PositionDeleteIndex deleted = noPositions();
    byte[] path = file.path().getBytes(UTF_8);
    for (RowFile.Deletes deletes : file.deletes()) {
      if (deletes.offset() >= 0) {
        vector(file, deletes).forEach(deleted::delete);
      } else if (deletes.equalColumns().isEmpty()) {
        scanDeletes(
            deletes,
            POSITION_DELETE,
            (batch, row) -> {
              BytesVector paths = batch.bytes(0);
              int start = paths.start(row);
              if (Arrays.equals(
                  paths.buffer(), start, start + paths.length(row), path, 0, path.length)) {
                deleted.delete(batch.longs(1).get(row));
              }
            });
      }
    }
    return deleted;
  }

  /** A new bitmap, to which rows can be added. */
  public static PositionDeleteIndex noPositions() {
    return org.apache.iceberg.deletes.Deletes.toPositionIndex(CloseableIterable.empty());
  }

  private void scanDeletes(RowFile.Deletes file, List<NestedField> columns, RowVisitor visitor)
      throws IOException {
    RowFile alone = RowFile.of(file.path(), file.bytes());
    try (BatchReader rows = new ColumnReading(this, alone, 0, file.bytes(), columns, strict)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.size(); row++) {
          visitor.visit(batch, row);
        }
      }
    }
  }

  private PositionDeleteIndex vector(RowFile file, RowFile.Deletes deletes) throws IOException {
    try (SeekableInputStream in = storage.newInputFile(deletes.path()).newStream()) {
      in.seek(deletes.offset());
      return PositionDeleteIndex.deserialize(
          in.readNBytes(Math.toIntExact(deletes.bytes())),
          FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
              .ofPositionDeletes()
              .withFormat(FileFormat.PUFFIN)
              .withPath(deletes.path())
              .withFileSizeInBytes(deletes.offset() + deletes.bytes())
              .withReferencedDataFile(file.path())
              .withContentOffset(deletes.offset())
              .withContentSizeInBytes(deletes.bytes())
              .withRecordCount(deletes.rows())
              .build());
    }
  }
}
