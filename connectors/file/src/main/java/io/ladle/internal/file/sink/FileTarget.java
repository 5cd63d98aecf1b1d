package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.merge.Removal;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.position.Contents;
import io.ladle.api.position.PositionStore;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.StoredFile;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A target that is one file. */
record FileTarget(SingleFile file, FileCommitter committer) implements SinkTarget {
  @Override
  public Optional<String> refusal() throws IOException {
    return file.refusal(committer.look());
  }

  @Override
  public boolean needsOneTask() {
    return !committer.joins() || file.format().joiner(file.keys()).isEmpty();
  }

  @Override
  public PositionStore positions() {
    return new NoPositions(file.mode() == FolderMode.APPEND ? Optional.of(this) : Optional.empty());
  }

  /** Whether the file has lost the rows that runs added to it. */
  Contents contents() throws IOException {
    return new Contents(
        file.target().toUri().getPath(),
        Locations.status(committer.look(), file.target())
            .filter(found -> found.getLen() > 0)
            .isEmpty());
  }

  /** No manifest says how it was written. */
  @Override
  public Options readBack(Options given, UnaryOperator<Options> readable) {
    Options keys = readable.apply(file.keys());
    for (Map.Entry<String, String> key : file.format().readBack(keys).entrySet()) {
      keys = keys.with(key.getKey(), key.getValue());
    }
    return keys;
  }

  @Override
  public List<URI> outputs() {
    return List.of(file.target().toUri());
  }

  @Override
  public List<Column> expected() {
    return List.of();
  }

  @Override
  public List<Column> former() throws IOException {
    Optional<FileStatus> stored = Locations.status(committer.look(), file.target());
    return stored.isEmpty() || !stored.get().isFile()
        ? List.of()
        : SinkTarget.columnsOf(
            file.format(),
            new StoredFile(file.configuration(), file.target(), stored.get().getLen()));
  }

  @Override
  public SinkPlan<FileWritePlan> plan(Schema input, PlanContext context) throws IOException {
    FileSystem fs = committer.look();
    Path target = file.target();
    Optional<String> refusal = file.refusal(fs);
    if (refusal.isPresent()) {
      throw context.invalid(FileSinkKeys.PATH.name(), refusal.get());
    }
    Optional<FileStatus> stored = Locations.status(fs, target);
    if (stored.isPresent() && TargetRules.refusalOfInput(target, context.inputs()).isPresent()) {
      throw context.invalid(
          FileSinkKeys.PATH.name(),
          "the job reads %s too; choose another path".formatted(Locations.show(target)));
    }
    Manifest.Table table = FileSinkKeys.plainTable(file.format(), file.keys(), input, context);
    try {
      file.toAddTo(fs, table.schema(), context);
    } catch (LadleException differs) {
      throw context.invalid(FileSinkKeys.PATH.name(), String.valueOf(differs.getMessage()));
    }
    boolean secluded =
        Access.commonTo(fs, stored.stream().toList()).filter(all -> !all.isPublic()).isPresent();
    long stamp =
        context.positions().isEmpty()
            ? 0
            : Math.max(
                System.currentTimeMillis(),
                stored.map(FileStatus::getModificationTime).orElse(0L) + 1);
    Path workspace = committer.workspace(context.runId());
    FileWritePlan plan =
        new FileWritePlan(
            target.toString(),
            workspace.toString(),
            file.mode(),
            FileNames.UNIQUE,
            false,
            table,
            "",
            new Terms(
                OverwriteScope.ALL, false, false, false, false, secluded, false, Removal.NONE),
            TargetKind.FILE,
            stamp,
            Map.of());
    return new SinkPlan<>(
        table.schema(),
        plan,
        explain(committer.guarantee(file.mode(), stored.isPresent(), workspace)));
  }

  private Explanation explain(String guarantee) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("format", file.format().name());
    facts.put("mode", Option.spelling(file.mode()));
    facts.put(
        "files",
        !committer.joins()
            ? "one, which one task uploads"
            : needsOneTask()
                ? "one, which in this format and compression one task writes"
                : "one, joined from the tasks' parts");
    return new Explanation(Locations.show(file.target()), facts, guarantee, List.of());
  }

  @Override
  public boolean replacesRows(FileWritePlan plan, Context context) throws IOException {
    return plan.mode() == FolderMode.OVERWRITE
        && file.hasRows(committer.look(), plan.table().schema(), context);
  }

  @Override
  public BatchWriter<FileSink.Receipt> write(FileWritePlan plan, Schema schema, TaskContext context)
      throws IOException {
    if (context.task() > 0 && !committer.joins()) {
      throw FileSinkKeys.tooManyTasks(Locations.show(file.target()));
    }
    Options keys = file.partKeys(context.task());
    return new PartWriter(committer.staging(plan, context), file.format(), keys, plan, context);
  }
}
