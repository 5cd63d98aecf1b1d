package io.ladle.internal.file.sink;

import io.ladle.internal.file.DataFolder;
import java.io.IOException;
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

  static void mark(Workspace run, Path folder) throws IOException {
    run.touch(new Path(folder, MARK + run.runId()));
  }

  /** Whether the last commit in a target was made by such a job, which no longer runs. */
  static boolean isAbandoned(FileSystem fs, Path target) throws IOException {
    DataFolder folder = DataFolder.read(fs, target);
    if (folder.manifest().isEmpty()) {
      return false;
    }
    String last = folder.manifest().get().lastRun();
    for (Workspace run : Workspace.all(fs, target)) {
      if (run.runId().equals(last) && !run.isDead(Recovery.TURN_PATIENCE)) {
        return false;
      }
    }
    return fs.exists(new Path(folder.path(), MARK + last));
  }

  static void clear(FolderCommitter committer, DataFolder folder) throws IOException {
    for (FileStatus entry : folder.entries()) {
      if (entry.getPath().getName().startsWith(MARK)) {
        committer.remove(entry.getPath());
      }
    }
  }
}
