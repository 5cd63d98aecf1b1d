package io.ladle.internal.file.sink;

import io.ladle.api.table.JointSink.Planned;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.S3Snapshot;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The mark on a folder that a job of many tables has created, until all of them have landed. If the
 * job ends before that, its next run may create the folder again.
 */
final class Unfinished {
  private static final String MARK = "_ladle-unfinished-";

  private Unfinished() {}

  static boolean isNeeded(FileWritePlan plan) {
    return plan.mode() == FolderMode.CREATE && plan.terms().amongMany();
  }

  static String name(String runId) {
    return MARK + runId;
  }

  /** Whether the last commit in a target was made by such a job, which no longer runs. */
  static boolean isAbandoned(FileSystem fs, Path target) throws IOException {
    DataFolder folder = DataFolder.read(fs, target);
    if (folder.manifest().isEmpty()) {
      return false;
    }
    String last = folder.manifest().get().lastRun();
    return fs.exists(new Path(folder.path(), name(last))) && isDead(last, fs, target);
  }

  private static boolean isDead(String runId, FileSystem fs, Path target) throws IOException {
    if (fs instanceof S3Snapshot s3) {
      return new S3Runs(s3.bucket(), target).isDead(runId, s3.objects(), Recovery.TURN_PATIENCE);
    }
    for (Workspace run : Workspace.all(fs, target)) {
      if (run.runId().equals(runId) && !run.isDead(Recovery.TURN_PATIENCE)) {
        return false;
      }
    }
    return true;
  }

  /** Once every table has landed, no later run may create one of them again. */
  static void clearIfAllLanded(List<Planned<FileWritePlan>> tables, Targets targets)
      throws IOException {
    Map<FolderTarget, DataFolder> landed = new LinkedHashMap<>();
    for (Planned<FileWritePlan> table : tables) {
      FolderTarget target = targets.folder(new Path(table.plan().target()), table.options());
      DataFolder folder = target.read();
      if (!folder.hasCommitOf(table.plan().runId())) {
        return;
      }
      landed.put(target, folder);
    }
    for (Map.Entry<FolderTarget, DataFolder> table : landed.entrySet()) {
      clear(table.getKey().committer(), table.getValue());
    }
  }

  private static void clear(FolderCommitter committer, DataFolder folder) throws IOException {
    for (FileStatus entry : folder.entries()) {
      if (entry.getPath().getName().startsWith(MARK)) {
        committer.remove(entry.getPath());
      }
    }
  }
}
