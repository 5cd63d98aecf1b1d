package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A target that is one file: what a job may do to it, and how its tasks write their parts. */
record SingleFile(Configuration configuration, Path target, Format format, Options keys) {

  FileSystem fs() throws IOException {
    return target.getFileSystem(configuration);
  }

  FolderMode mode() {
    return keys.get(FileSinkKeys.MODE);
  }

  /** Why the job may not write to whatever is at the path now. */
  Optional<String> refusal() throws IOException {
    FileSystem fs = fs();
    String shown = Locations.show(target);
    Optional<String> above = TargetRules.refusalOfParents(fs, target);
    if (above.isPresent()) {
      return above;
    }
    Optional<FileStatus> stored = Locations.status(fs, DataFolder.locate(fs, target));
    if (stored.isPresent()
        && !(Locations.isLocal(target)
            ? Files.isRegularFile(Locations.local(target))
            : stored.get().isFile())) {
      return Optional.of(
          shown + " is a folder or a device, and the job writes one file; choose another path");
    }
    if (stored.isPresent() && mode() == FolderMode.CREATE) {
      return Optional.of(TargetRules.exists(target));
    }
    return TargetRules.refusalOfTable(fs, target.getParent());
  }

  SinkPlan<FileSink.Plan> plan(Schema input, PlanContext context) throws IOException {
    Optional<String> refusal = refusal();
    if (refusal.isPresent()) {
      throw context.invalid(FileSinkKeys.PATH.name(), refusal.get());
    }
    FileSystem fs = fs();
    Optional<FileStatus> stored = Locations.status(fs, target);
    if (stored.isPresent() && TargetRules.refusalOfInput(target, context.inputs()).isPresent()) {
      throw context.invalid(
          FileSinkKeys.PATH.name(),
          "the job reads %s too; choose another path".formatted(Locations.show(target)));
    }
    Manifest.Table table = FileSinkKeys.plainTable(format, keys, input, context);
    try {
      toAddTo(table.schema(), context);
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
    FileSink.Plan plan =
        new FileSink.Plan(
            target.toString(),
            new Path(DataFolder.beside(target), DataFolder.WORKSPACE + context.runId()).toString(),
            mode(),
            FileNames.UNIQUE,
            false,
            table,
            "",
            new Terms(OverwriteScope.ALL, false, false, false, false, secluded),
            TargetKind.FILE,
            stamp);
    return new SinkPlan<>(table.schema(), plan, explain());
  }

  private Explanation explain() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("format", format.name());
    facts.put("mode", Option.spelling(mode()));
    facts.put(
        "files",
        format.joiner(keys).isPresent()
            ? "one, joined from the tasks' parts"
            : "one, which in this format and compression one task writes");
    return new Explanation(
        Locations.show(target),
        facts,
        "The file appears whole, by one rename, or stays as it was.",
        Locations.isObjectStore(target)
            ? List.of(
                "on this object store a rename is a copy: publishing is slow and not atomic, so"
                    + " let only one job at a time use the file")
            : List.of());
  }

  /** For an append, the file that the job's rows follow: the stored one, or else one with none. */
  Optional<InputFile> toAddTo(Schema schema, Context context) throws IOException {
    if (mode() != FolderMode.APPEND) {
      return Optional.empty();
    }
    InputFile empty = new EmptyFile(format, schema, keys, context);
    long length = length();
    if (length == 0) {
      return Optional.of(empty);
    }
    InputFile stored = new StoredFile(configuration, target, length);
    try {
      format.joiner(keys).orElseThrow().checkStored(stored, empty);
    } catch (LadleException differs) {
      throw new LadleException(
          "will not add to %s: %s; give the job the file's columns and keys, or choose another path"
              .formatted(Locations.show(target), differs.getMessage()),
          differs);
    }
    return Optional.of(stored);
  }

  /** Whether the stored file is more than one with no rows would be. */
  boolean hasRows(Schema schema, Context context) throws IOException {
    long length = length();
    return length > 0 && length != new EmptyFile(format, schema, keys, context).length();
  }

  private long length() throws IOException {
    return Locations.status(fs(), target).map(FileStatus::getLen).orElse(0L);
  }

  /** The keys with which a task writes its part. */
  Options partKeys(int task) {
    return task == 0 && mode() != FolderMode.APPEND
        ? keys
        : format
            .joiner(keys)
            .orElseThrow(() -> FileSinkKeys.tooManyTasks(Locations.show(target)))
            .following(keys);
  }
}
