package io.ladle.internal.file.sink;

import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Objects;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.security.AccessControlException;

/** Finds out, with no change, whether renames work between a folder and the one that it is in. */
final class Mobility {
  private Mobility() {}

  /** Whether a run can work beside a target that exists, and so take it away by one rename. */
  static boolean isMovable(FileSystem fs, Path target) throws IOException {
    Path folder = Locations.followed(target);
    if (folder.isRoot()) {
      return false;
    }
    Path beside = DataFolder.beside(target);
    if (!isWritable(fs, folder.getParent()) || (fs.exists(beside) && !isWritable(fs, beside))) {
      return false;
    }
    if (Locations.isLocal(folder)) {
      return !isMountPoint(Locations.local(folder).toRealPath());
    }
    FileStatus own = fs.getFileStatus(folder);
    FileStatus above = fs.getFileStatus(folder.getParent());
    return !own.isSnapshotEnabled()
        && !own.isEncrypted()
        && own.isErasureCoded() == above.isErasureCoded()
        && fs.resolvePath(folder.getParent()).equals(fs.resolvePath(folder).getParent());
  }

  private static boolean isWritable(FileSystem fs, Path folder) throws IOException {
    if (Locations.isLocal(folder)) {
      return Files.isWritable(Locations.local(folder));
    }
    try {
      fs.access(folder, FsAction.WRITE_EXECUTE);
      return true;
    } catch (AccessControlException e) {
      return false;
    }
  }

  /** Only Linux's own list shows a bind mount, which may be of the same device. */
  private static boolean isMountPoint(java.nio.file.Path folder) throws IOException {
    java.nio.file.Path above = Objects.requireNonNull(folder.getParent());
    if (Access.isUnix()
        && !Files.getAttribute(folder, "unix:dev").equals(Files.getAttribute(above, "unix:dev"))) {
      return true;
    }
    java.nio.file.Path mounts = java.nio.file.Path.of("/proc/self/mounts");
    return Files.isReadable(mounts)
        && new String(Files.readAllBytes(mounts), StandardCharsets.UTF_8)
            .contains(" " + folder.toString().replace(" ", "\\040") + " ");
  }
}
