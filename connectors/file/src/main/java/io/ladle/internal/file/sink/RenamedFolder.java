package io.ladle.internal.file.sink;

import io.ladle.api.position.Move;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Commits a folder by renames, as {@link FolderPublisher} tells. */
final class RenamedFolder extends RenamingCommitter implements FolderCommitter {
  private final TargetRules rules;

  RenamedFolder(FileSystem fs, Path target, TargetRules rules) {
    super(fs, target);
    this.rules = rules;
  }

  @Override
  public Path workspace(String runId) throws IOException {
    return Workspace.root(fs, target, runId);
  }

  @Override
  public String guarantee(FolderMode mode, boolean exists, Path workspace) {
    if (!exists) {
      return "The folder appears whole, by one rename, or not at all.";
    }
    if (mode != FolderMode.APPEND && new Workspace(fs, workspace).isBeside(target)) {
      return "The folder is out of sight while its files are exchanged, so any reader finds the old"
          + " rows, the new rows or none.";
    }
    return (mode == FolderMode.APPEND ? "The" : "The folder cannot be renamed, so the")
        + " new files count from one rename of the manifest, and a failure before it leaves the old"
        + " data; a reader that ignores the manifest may see the moment between.";
  }

  @Override
  public void publish(FileWritePlan plan, List<FileSink.Written> files, Optional<Move> move)
      throws IOException {
    new FolderPublisher(run(plan), target, plan, rules, move).publish(files);
  }

  @Override
  public void remove(Path file) throws IOException {
    new Workspace(fs, target).delete(file);
  }
}
