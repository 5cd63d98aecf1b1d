package io.ladle.internal.iceberg.source;

import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Options;
import io.ladle.internal.iceberg.data.IcebergTypes;
import io.ladle.internal.iceberg.data.RowFile;
import io.ladle.internal.iceberg.data.RowFilter;
import io.ladle.internal.iceberg.data.TableFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;

/** Finds the files of a snapshot, and cuts their bytes into even shares. */
record ScanPlanner(Table table, Options options, PlanContext context) {

  SourcePlan<IcebergSource.Plan, IcebergSource.Share> plan() throws IOException {
    TableScan scan = scan();
    org.apache.iceberg.Schema stored = scan.schema();
    List<NestedField> fields = fields(stored.columns());
    Optional<RowFilter> filter = filter(stored.columns());
    if (filter.isPresent()) {
      scan =
          scan.includeColumnStats(filter.get().fields().stream().map(NestedField::name).toList());
    }
    List<RowFile> files = new ArrayList<>();
    long rows = 0;
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask task : tasks) {
        if (filter.isEmpty() || filter.get().mayHoldIn(task.file())) {
          files.add(RowFile.of(task, table, stored));
          rows += task.file().recordCount();
        }
      }
    }
    files.sort(Comparator.comparing(RowFile::path));
    Schema columns = IcebergTypes.schema(fields);
    List<String> key =
        stored.columns().stream()
            .filter(field -> stored.identifierFieldIds().contains(field.fieldId()))
            .map(NestedField::name)
            .toList();
    boolean keyed =
        key.size() == stored.identifierFieldIds().size() && columns.names().containsAll(key);
    Snapshot snapshot = scan.snapshot();
    return SourcePlan.of(
        new Schema(columns.columns(), keyed ? key : List.of()),
        new IcebergSource.Plan(SchemaParser.toJson(stored), TableFiles.nameMapping(table)),
        splits(files, rows),
        Explanation.of(
                table.name(), "All tasks read one snapshot, whatever is committed meanwhile.")
            .withFact("snapshot", snapshot == null ? "none yet" : "" + snapshot.snapshotId())
            .withFact("files", String.valueOf(files.size())));
  }

  private TableScan scan() {
    Optional<String> asked = options.find(IcebergSource.SNAPSHOT);
    if (asked.isEmpty()) {
      return table.newScan();
    }
    if (table.refs().containsKey(asked.get())) {
      return table.newScan().useRef(asked.get());
    }
    for (Snapshot snapshot : table.snapshots()) {
      if (asked.get().equals(String.valueOf(snapshot.snapshotId()))) {
        return table.newScan().useSnapshot(snapshot.snapshotId());
      }
    }
    throw context.invalid(
        IcebergSource.SNAPSHOT.name(),
        "%s has no snapshot, branch or tag %s"
            .formatted(table.name(), Excerpts.quote(asked.get())));
  }

  private List<NestedField> fields(List<NestedField> all) {
    List<String> names = all.stream().map(NestedField::name).toList();
    Set<NestedField> fields = new LinkedHashSet<>();
    try {
      for (String name : options.find(IcebergSource.COLUMNS).orElse(names)) {
        NestedField field = all.get(ColumnNames.require(name, names, "columns"));
        if (IcebergTypes.find(field.type()).isPresent()) {
          fields.add(field);
        } else if (!context.readsBack()) {
          throw new IllegalArgumentException(
              "\"%s\" is %s, which Ladle does not read; list the other columns here"
                  .formatted(name, field.type()));
        }
      }
    } catch (IllegalArgumentException e) {
      throw context.invalid(IcebergSource.COLUMNS.name(), String.valueOf(e.getMessage()));
    }
    return List.copyOf(fields);
  }

  private Optional<RowFilter> filter(List<NestedField> all) {
    try {
      return options.find(IcebergSource.WHERE).map(text -> new RowFilter(text, all));
    } catch (IllegalArgumentException e) {
      throw context.invalid(IcebergSource.WHERE.name(), String.valueOf(e.getMessage()));
    }
  }

  /** Cuts anywhere: a row group belongs to the share that holds its middle. */
  private List<Split<IcebergSource.Share>> splits(List<RowFile> files, long rows) {
    long total = files.stream().mapToLong(RowFile::bytes).sum();
    int tasks = (int) Math.max(1, Math.min(rows, context.tasks(total)));
    long size = Math.max(1, (total + tasks - 1) / tasks);
    List<List<IcebergSource.Slice>> shares = new ArrayList<>(List.of(new ArrayList<>()));
    long room = size;
    for (RowFile file : files) {
      for (long start = 0; start < file.bytes(); ) {
        if (room == 0) {
          shares.add(new ArrayList<>());
          room = size;
        }
        long length = Math.min(room, file.bytes() - start);
        shares.get(shares.size() - 1).add(new IcebergSource.Slice(file, start, start + length));
        start += length;
        room -= length;
      }
    }
    return shares.stream()
        .map(
            slices ->
                new Split<>(
                    new IcebergSource.Share(slices),
                    "%d bytes of %d %s"
                        .formatted(
                            slices.stream().mapToLong(slice -> slice.end() - slice.start()).sum(),
                            slices.size(),
                            slices.size() == 1 ? "file" : "files"),
                    rows / shares.size()))
        .toList();
  }
}
