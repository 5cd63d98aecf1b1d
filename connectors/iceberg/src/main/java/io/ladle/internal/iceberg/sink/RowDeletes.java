package io.ladle.internal.iceberg.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.internal.iceberg.catalog.Draft;
import io.ladle.internal.iceberg.data.IcebergTypes;
import io.ladle.internal.iceberg.data.ParquetOutput;
import io.ladle.internal.iceberg.data.RowFile;
import io.ladle.internal.iceberg.data.TableFiles;
import io.ladle.internal.iceberg.data.WrittenFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.Deletes;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one try at a commit deletes, by their positions, and the snapshot that comes of it.
 * A data file then has one list of its deleted rows, or goes if it has no other row.
 */
final class RowDeletes {
  private static final int FIRST_WITH_VECTORS = 3;

  private final Draft draft;
  private final Table table;
  private final org.apache.iceberg.Schema schema;
  private final TableFiles files;
  private final Map<String, Target> added = new LinkedHashMap<>();
  private final List<Target> stored = new ArrayList<>();
  private final List<DeleteFile> written = new ArrayList<>();

  /** A data file, of this run if it comes from no scan. */
  static final class Target {
    private final DataFile file;
    private final @Nullable FileScanTask scanned;
    private @Nullable PositionDeleteIndex positions;
    private boolean whole;

    private Target(DataFile file, @Nullable FileScanTask scanned) {
      this.file = file;
      this.scanned = scanned;
    }

    DataFile file() {
      return file;
    }

    long rows() {
      return file.recordCount();
    }

    /** Deletes a row, counted from 0. */
    void delete(long row) {
      if (positions == null) {
        positions = TableFiles.noPositions();
      }
      positions.delete(row);
    }

    void deleteAll() {
      whole = true;
    }
  }

  RowDeletes(Draft draft, List<DataFile> newFiles, TableFiles files) {
    this.draft = draft;
    this.files = files;
    table = draft.table();
    schema = table.schema();
    newFiles.forEach(file -> added.put(file.location(), new Target(file, null)));
  }

  static String needsVersion2(String table) {
    return "deleting single rows needs version 2 of Iceberg's format, and %s has version 1; set its property format-version to 2"
        .formatted(table);
  }

  /** One of this run's files. */
  Target added(String path) {
    return Objects.requireNonNull(added.get(path));
  }

  /** The live files that pass a test, which may look at the bounds of some columns. */
  List<Target> stored(List<NestedField> bounded, Predicate<DataFile> test) throws IOException {
    TableScan scan = table.newScan();
    if (!bounded.isEmpty()) {
      scan =
          scan.includeColumnStats(
              bounded.stream().map(field -> schema.findColumnName(field.fieldId())).toList());
    }
    List<Target> found = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask task : tasks) {
        if (test.test(task.file())) {
          found.add(new Target(task.file(), task));
        }
      }
    }
    stored.addAll(found);
    return found;
  }

  RowFile rowsOf(Target target) {
    return RowFile.of(Objects.requireNonNull(target.scanned), table, schema);
  }

  /**
   * Writes the delete files, and begins the snapshot.
   *
   * @param name how the paths of those files start
   */
  SnapshotUpdate<?> snapshot(ParquetOutput.Maker maker, String name) throws IOException {
    List<Target> thinned = new ArrayList<>();
    for (Target target : Iterables.concat(stored, added.values())) {
      PositionDeleteIndex positions = target.positions;
      if (positions != null) {
        if (target.scanned != null) {
          files.deletedPositions(rowsOf(target)).forEach(positions::delete);
        }
        target.whole = positions.cardinality() == target.rows();
        if (!target.whole) {
          thinned.add(target);
        }
      }
    }
    write(thinned, maker, name);
    List<DataFile> coming =
        added.values().stream().filter(target -> !target.whole).map(Target::file).toList();
    List<DataFile> going =
        stored.stream().filter(target -> target.whole).map(Target::file).toList();
    List<DeleteFile> outdated =
        stored.stream()
            .filter(target -> target.whole || target.positions != null)
            .flatMap(target -> Objects.requireNonNull(target.scanned).deletes().stream())
            .filter(ContentFileUtil::isFileScoped)
            .toList();
    if (!written.isEmpty()) {
      RowDelta delta = table.newRowDelta();
      if (table.currentSnapshot() != null) {
        delta.validateFromSnapshot(table.currentSnapshot().snapshotId());
      }
      coming.forEach(delta::addRows);
      going.forEach(delta::removeRows);
      written.forEach(delta::addDeletes);
      outdated.forEach(delta::removeDeletes);
      return delta;
    }
    if (!going.isEmpty()) {
      OverwriteFiles overwrite =
          table.newOverwrite().deleteFiles(DataFileSet.of(going), DeleteFileSet.of(outdated));
      coming.forEach(overwrite::addFile);
      return overwrite;
    }
    AppendFiles append = table.newAppend();
    coming.forEach(append::appendFile);
    return append;
  }

  private void write(List<Target> thinned, ParquetOutput.Maker maker, String name)
      throws IOException {
    int version = draft.current().formatVersion();
    if (thinned.isEmpty()) {
      return;
    } else if (version == 1) {
      throw new LadleException(needsVersion2(table.name()));
    } else if (version < FIRST_WITH_VECTORS) {
      for (Target target : thinned) {
        written.add(list(target, maker, name + "-" + written.size() + "-deletes.parquet"));
      }
      return;
    }
    OutputFile puffin = maker.storage().newOutputFile(name + "-deletes.puffin");
    DVFileWriter vectors =
        Deletes.writeDVs(EncryptedFiles.plainAsEncryptedOutput(puffin), path -> null);
    try (vectors) {
      for (Target target : thinned) {
        vectors.delete(
            target.file.location(), target.positions, spec(target), target.file.partition());
      }
    }
    written.addAll(vectors.result().deleteFiles());
  }

  private DeleteFile list(Target target, ParquetOutput.Maker maker, String path)
      throws IOException {
    Batch batch = new Batch(IcebergTypes.schema(TableFiles.POSITION_DELETE));
    byte[] data = target.file.location().getBytes(UTF_8);
    try (ParquetOutput out = maker.open(path, TableFiles.POSITION_DELETE)) {
      Objects.requireNonNull(target.positions)
          .forEach(
              position -> {
                if (batch.isFull()) {
                  flush(batch, out);
                }
                batch.bytes(0).set(batch.size(), data);
                batch.longs(1).set(batch.size(), position);
                batch.endRow();
              });
      flush(batch, out);
      WrittenFile file = out.finish(id -> MetricsModes.Full.get());
      return FileMetadata.deleteFileBuilder(spec(target))
          .ofPositionDeletes()
          .withPath(file.path())
          .withFormat(FileFormat.PARQUET)
          .withPartition(target.file.partition())
          .withReferencedDataFile(target.file.location())
          .withFileSizeInBytes(file.bytes())
          .withMetrics(file.metrics())
          .build();
    }
  }

  private static void flush(Batch batch, ParquetOutput out) {
    try {
      out.write(batch);
      batch.clear();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private PartitionSpec spec(Target target) {
    return draft.current().spec(target.file.specId());
  }

  /** The names of the files that the snapshot adds. */
  Set<String> used() {
    return Stream.<ContentFile<?>>concat(
            written.stream(),
            added.values().stream().filter(target -> !target.whole).map(Target::file))
        .map(file -> new Path(file.location()).getName())
        .collect(Collectors.toSet());
  }
}
