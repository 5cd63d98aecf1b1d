package io.ladle.internal.file.sink;

import io.ladle.internal.runner.PlainLocalFileSystem;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** The local disk, with a hook before each change: there a process may die, or another cut in. */
final class MortalFileSystem extends FilterFileSystem {

  /** The end of a process, which nothing in it catches. */
  static final class Death extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** What happens at the chosen change. */
  @FunctionalInterface
  interface Event {
    void happen() throws IOException;
  }

  private final Event event;
  private int changesLeft;

  MortalFileSystem(int changes, Event event) throws IOException {
    super(new PlainLocalFileSystem());
    this.event = event;
    changesLeft = changes;
    initialize(URI.create("file:///"), new Configuration(false));
  }

  /** Whether the event has happened. */
  boolean struck() {
    return changesLeft < 0;
  }

  private void change() throws IOException {
    if (changesLeft-- == 0) {
      event.happen();
    }
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    change();
    return super.rename(from, to);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    change();
    return super.delete(path, recursive);
  }

  @Override
  public boolean mkdirs(Path path) throws IOException {
    change();
    return super.mkdirs(path);
  }

  @Override
  public FSDataOutputStream createNonRecursive(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    change();
    return fs.createNonRecursive(
        path, permission, overwrite, bufferSize, replication, blockSize, progress);
  }
}
