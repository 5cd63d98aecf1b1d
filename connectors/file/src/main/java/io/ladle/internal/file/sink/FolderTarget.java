package io.ladle.internal.file.sink;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.folder.FolderLayout;
import io.ladle.api.format.Format;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionStore;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Manifest;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A target that is a folder of data files, with a manifest. */
record FolderTarget(
    Configuration configuration,
    Formats formats,
    TargetRules rules,
    Path path,
    Options keys,
    FolderCommitter committer)
    implements SinkTarget {
  @Override
  public Optional<String> refusal() throws IOException {
    return rules.refusal(committer.look(), path, keys.get(FileSinkKeys.MODE), Terms.of(keys));
  }

  @Override
  public boolean needsOneTask() {
    return false;
  }

  @Override
  public PositionStore positions() {
    return new FolderPositions(path, committer);
  }

  @Override
  public Options readBack(Options given, UnaryOperator<Options> readable) {
    return readable.apply(given);
  }

  @Override
  public List<URI> outputs() {
    return List.of(path.toUri());
  }

  @Override
  public List<Column> expected() throws IOException {
    return FileSinkKeys.keepsRows(keys) ? described(read()) : List.of();
  }

  /** New files beside another program's take the types of its first. */
  @Override
  public List<Column> former() throws IOException {
    DataFolder folder = read();
    if (folder.table().isPresent() || !FileSinkKeys.keepsRows(keys)) {
      return described(folder);
    }
    Optional<ForeignFiles> foreign = ForeignFiles.of(folder, committer.look(), configuration);
    return foreign.isEmpty()
        ? List.of()
        : SinkTarget.columnsOf(
            formats.require(keys.get(FileSinkKeys.FORMAT)), foreign.get().first());
  }

  private static List<Column> described(DataFolder folder) {
    return folder.manifest().stream()
        .flatMap(manifest -> manifest.table().schema().columns().stream())
        .map(column -> new Column(column.name(), column.type(), true, column.origin()))
        .toList();
  }

  /** A job that has made the folder is asked about its own files. */
  FolderLayout layout() throws IOException {
    FileSystem fs = committer.look();
    DataFolder folder = DataFolder.read(fs, path);
    Map<String, Object> all = new LinkedHashMap<>(keys.asMap());
    all.put(FileSinkKeys.PATH.name(), path.toString());
    Optional<Manifest.Table> staying =
        folder
            .table()
            .filter(table -> table.format().equalsIgnoreCase(keys.get(FileSinkKeys.FORMAT)))
            .filter(
                table ->
                    FileSinkKeys.keepsRows(keys)
                        || keys.get(FileSinkKeys.MODE) == FolderMode.CREATE);
    if (staying.isPresent()) {
      all.putAll(
          new Appending(formats, fs, folder)
              .formatKeys(staying.get(), Inventory.of(fs, folder), configuration));
    }
    return new FolderLayout(
        Options.of(all),
        folder.table().isEmpty()
            ? former()
            : staying.map(table -> table.schema().columns()).orElse(List.of()));
  }

  /** The folder as it is now. */
  DataFolder read() throws IOException {
    return DataFolder.read(committer.look(), path);
  }

  @Override
  public SinkPlan<FileWritePlan> plan(Schema input, PlanContext context) throws IOException {
    return new FolderPlanner(configuration, formats, committer, rules, path, keys, input, context)
        .plan();
  }

  @Override
  public boolean replacesRows(FileWritePlan plan, Context context) throws IOException {
    if ((plan.mode() != FolderMode.OVERWRITE && !plan.terms().refreshes())
        || plan.terms().replace() != OverwriteScope.ALL) {
      return false;
    }
    FileSystem fs = committer.look();
    return Inventory.of(fs, DataFolder.read(fs, path)).hasRows();
  }

  @Override
  public BatchWriter<FileSink.Receipt> write(FileWritePlan plan, Schema schema, TaskContext context)
      throws IOException {
    Manifest.Table table = plan.table();
    Format format = formats.require(table.format());
    PartWriter parts =
        new PartWriter(
            committer.staging(plan, context), format, plan.matching(keys), plan, context);
    if (!table.partitionBy().isEmpty()) {
      return new PartitionWriter(
          parts, schema, table, keys.get(FileSinkKeys.EMPTY_PARTITION), context);
    }
    return schema.names().equals(table.schema().names())
        ? parts
        : new ReorderingWriter(parts, schema, table.schema());
  }

  /** Stops a run that has yet to commit, if it would delete partitions with no leave. */
  void checkPresumed(FileWritePlan plan, List<FileSink.Written> files) throws IOException {
    FileSystem fs = committer.look();
    DataFolder folder = DataFolder.read(fs, path);
    if (!folder.hasCommitOf(plan.runId())) {
      Replacement.checkPresumed(path, Inventory.of(fs, folder), plan, files);
    }
  }
}
