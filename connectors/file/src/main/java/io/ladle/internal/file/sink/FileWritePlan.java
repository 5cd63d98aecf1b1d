package io.ladle.internal.file.sink;

import io.ladle.api.job.JobSpec;
import io.ladle.api.merge.Merging;
import io.ladle.api.merge.Removal;
import io.ladle.api.option.Options;
import io.ladle.internal.file.Manifest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What the tasks and the publisher of a file sink share.
 *
 * @param target the folder or file, with its scheme, or the pipe
 * @param workspace the run's hidden folder
 * @param sync whether the files must be on disk before the commit, since others go with it
 * @param table how the new files are written
 * @param basis for a merge, a hash of the list of files that it reads, or empty if there are none
 * @param terms what the run may do to the folder that it finds
 * @param kind what the target is; the plans in older state files have none, and mean a folder
 * @param stamp the time that an incremental run gives to its single file, or 0
 * @param formatKeys the format's keys with which new files have the types of the stored ones
 */
public record FileWritePlan(
    String target,
    String workspace,
    FolderMode mode,
    FileNames names,
    boolean sync,
    Manifest.Table table,
    String basis,
    Terms terms,
    TargetKind kind,
    long stamp,
    Map<String, String> formatKeys)
    implements Merging {
  public FileWritePlan {
    kind = Objects.requireNonNullElse(kind, TargetKind.FOLDER);
    formatKeys = Objects.requireNonNullElse(formatKeys, Map.of());
  }

  /** The plan for a folder. */
  FileWritePlan(
      String target,
      String workspace,
      FolderMode mode,
      FileNames names,
      boolean sync,
      Manifest.Table table,
      String basis,
      Terms terms) {
    this(target, workspace, mode, names, sync, table, basis, terms, TargetKind.FOLDER, 0, Map.of());
  }

  FileWritePlan withFormatKeys(Map<String, String> keys) {
    return new FileWritePlan(
        target, workspace, mode, names, sync, table, basis, terms, kind, stamp, keys);
  }

  Options matching(Options given) {
    Map<String, Object> keys = new LinkedHashMap<>(given.asMap());
    keys.putAll(formatKeys);
    return Options.of(keys);
  }

  /** The id of the run, with which its workspace's name ends. */
  String runId() {
    return workspace.substring(workspace.length() - Workspace.RUN_ID_LENGTH);
  }

  @Override
  public List<String> mergeKey() {
    return mode == FolderMode.MERGE ? table.key() : List.of();
  }

  @Override
  public Removal removal() {
    return terms.removal();
  }

  @Override
  public Optional<JobSpec.Part> storedRows() {
    Map<String, Object> keys = new LinkedHashMap<>(table.options());
    keys.putAll(Map.of("path", target, "format", table.format(), "maxValueSize", "1GB"));
    return basis.isEmpty()
        ? Optional.empty()
        : Optional.of(new JobSpec.Part("file", Options.of(keys)));
  }
}
