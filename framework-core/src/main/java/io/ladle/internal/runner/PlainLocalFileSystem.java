package io.ladle.internal.runner;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * The local disk as other programs use it. Hadoop's own writes a checksum file beside each file,
 * starts a {@code chmod} process for each, and copies when it cannot rename.
 */
public final class PlainLocalFileSystem extends LocalFileSystem {

  public PlainLocalFileSystem() {
    super(new Raw());
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    return getRaw().open(file, bufferSize);
  }

  /** Hadoop's own looks for the folder and then makes it, even if it was renamed in between. */
  @Override
  public FSDataOutputStream createNonRecursive(
      Path file,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    EnumSet<CreateFlag> flags =
        overwrite
            ? EnumSet.of(CreateFlag.CREATE, CreateFlag.OVERWRITE)
            : EnumSet.of(CreateFlag.CREATE);
    return getRaw()
        .createNonRecursive(file, permission, flags, bufferSize, replication, blockSize, progress);
  }

  private static final class Raw extends RawLocalFileSystem {
    private static final int ALL_BITS = 0777;

    /** New files get the process's umask, and only a tighter permission is set. */
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      FsPermission bits = new FsPermission((short) (permission.toShort() & ALL_BITS));
      if (bits.getOtherAction() == FsAction.NONE) {
        Files.setPosixFilePermissions(
            pathToFile(path).toPath(), PosixFilePermissions.fromString(bits.toString()));
      }
    }

    /** As on HDFS: into a folder that exists, never over a file, and never by copying. */
    @Override
    public boolean rename(Path source, Path target) throws IOException {
      java.nio.file.Path from = pathToFile(source).toPath();
      java.nio.file.Path to = pathToFile(target).toPath();
      if (Files.isDirectory(to) && !from.equals(to)) {
        to = to.resolve(from.getFileName());
      }
      if (Files.exists(to, LinkOption.NOFOLLOW_LINKS)) {
        return from.equals(to);
      }
      try {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        return true;
      } catch (NoSuchFileException | FileAlreadyExistsException | DirectoryNotEmptyException lost) {
        return false;
      }
    }
  }
}
