package io.ladle.internal.file.sink;

import static io.ladle.internal.file.DataFolder.CLOSED;
import static io.ladle.internal.file.DataFolder.HELD;
import static io.ladle.internal.file.DataFolder.OPEN;

import com.google.common.hash.Hashing;
import io.ladle.api.LadleException;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.ProcessId;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;

/**
 * The hidden folder of one run: beside its target, or inside one that cannot be moved.
 *
 * <p>All that the run writes lies in its folder {@code open}, and reaches the target by a rename
 * out of it. Nothing there creates a missing parent. So renaming {@code open} to {@code closed}
 * fences the run: whatever of it still runs, anywhere, can publish no more. The target itself lies
 * there while its files are exchanged, so that nobody sees it half done.
 */
record Workspace(FileSystem fs, Path root) {
  /** The folder whose rename creates the target. */
  static final String STAGE = "_stage";

  static final int RUN_ID_LENGTH = 16;
  private static final int BUFFER_SIZE = 64 << 10;
  static final Duration RENEWAL = Duration.ofSeconds(10);
  private static final String REPLACED = "replaced";
  private static final String SEALED = "sealed";
  private static final String OWNER = "owner";
  private static final String ALIVE = "alive";
  private static final String ENDED = "ended";

  /** Where a new run's workspace lies. */
  static Path root(FileSystem fs, Path target, String runId) throws IOException {
    boolean inside;
    try {
      inside = fs.exists(target) && !Mobility.isMovable(fs, target);
    } catch (FileNotFoundException | NoSuchFileException justMoved) {
      inside = false;
    }
    return new Path(inside ? target : DataFolder.beside(target), DataFolder.WORKSPACE + runId);
  }

  /** The workspaces of all runs that write to a target, or died doing so. */
  static List<Workspace> all(FileSystem fs, Path target) throws IOException {
    return DataFolder.workspaces(fs, target, Locations.list(fs, target)).stream()
        .map(root -> new Workspace(fs, root))
        .toList();
  }

  String runId() {
    return root.getName().substring(root.getName().length() - RUN_ID_LENGTH);
  }

  /** The path of something that the run owns until it is fenced. */
  Path open(String name) {
    return new Path(new Path(root, OPEN), name);
  }

  /** Makes the workspace, and returns what shows others that its run is alive. */
  Lease begin(Path target) throws IOException {
    try {
      makeRoot(target);
    } catch (IOException e) {
      // Another run may have removed the empty folder of workspaces just then.
      makeRoot(target);
    }
    makeFolder(open(STAGE));
    if (isBeside(target)) {
      makeFolder(open(HELD));
    }
    makeFolder(new Path(root, REPLACED));
    write(new Path(root, OWNER), ProcessId.current().getBytes(StandardCharsets.UTF_8), false);
    return new Lease() {
      private long renewed = System.nanoTime();

      @Override
      public void renew() throws IOException {
        if (System.nanoTime() - renewed > RENEWAL.toNanos()) {
          touch(new Path(root, ALIVE));
          renewed = System.nanoTime();
        }
      }

      @Override
      public void close() throws IOException {
        if (fs.exists(root)) {
          touch(new Path(root, ENDED));
        }
      }
    };
  }

  boolean isBeside(Path target) {
    return !root.getParent().equals(target);
  }

  /** Beside its target it is made alike, so that its files are guarded as they would be inside. */
  private void makeRoot(Path target) throws IOException {
    makeFolder(root.getParent());
    Optional<Access> access =
        isBeside(target)
            ? Access.commonTo(
                fs,
                Locations.status(fs, DataFolder.locate(fs, target))
                    .filter(FileStatus::isDirectory)
                    .stream()
                    .toList())
            : Optional.empty();
    if (access.isPresent()) {
      access.get().makeFolder(fs, root);
    } else {
      makeFolder(root);
    }
  }

  /**
   * Moves the target out of its readers' sight, if it can be moved.
   *
   * @return where it is now
   */
  Path takeAway(Path target) throws IOException {
    Path held = DataFolder.held(new Path(root, OPEN), target);
    if (!fs.exists(held) && fs.exists(held.getParent())) {
      try {
        rename(Locations.followed(target), held);
      } catch (IOException immovable) {
        return fs.exists(held) ? held : target;
      }
    }
    return fs.exists(held) ? held : target;
  }

  /** Whether the run has the target, before or after being fenced. */
  boolean holds(Path target) throws IOException {
    return fs.exists(DataFolder.held(new Path(root, OPEN), target))
        || fs.exists(DataFolder.held(new Path(root, CLOSED), target));
  }

  /** Moves the target back, if it was taken away, and ends the power to take it again. */
  void putBack(Path target, boolean fenced) throws IOException {
    Path held = DataFolder.held(new Path(root, fenced ? CLOSED : OPEN), target);
    if (fs.exists(held)) {
      makeRoom(target);
      renameOnce(held, Locations.followed(target));
    }
    removeIfEmpty(held.getParent());
  }

  /** Clears the place of a target that the run holds, where a script may have made a folder. */
  void makeRoom(Path target) throws IOException {
    Path place = Locations.followed(target);
    if (holds(target) && fs.exists(place) && !removeIfHollow(place) && holds(target)) {
      throw new LadleException(
          "%s was made anew while a run had the folder of that name in %s; move the new one away, and run the job again"
              .formatted(Locations.show(place), Locations.show(root)));
    }
  }

  private boolean removeIfHollow(Path folder) throws IOException {
    for (FileStatus entry : Locations.list(fs, folder)) {
      if (!DataFolder.isPartition(entry) || !removeIfHollow(entry.getPath())) {
        return false;
      }
    }
    return removeIfEmpty(folder);
  }

  void makeFolder(Path folder) throws IOException {
    if (!fs.mkdirs(folder)) {
      throw new IOException("cannot make the folder " + Locations.show(folder));
    }
  }

  /** Starts a file, unless its folder is gone. */
  FSDataOutputStream create(Path file) throws IOException {
    return fs.createNonRecursive(
        file,
        true,
        BUFFER_SIZE,
        fs.getDefaultReplication(file),
        fs.getDefaultBlockSize(file),
        null);
  }

  void write(Path file, byte[] content, boolean sync) throws IOException {
    try (FSDataOutputStream out = create(file)) {
      out.write(content);
      if (sync) {
        sync(out);
      }
    }
  }

  void touch(Path file) throws IOException {
    create(file).close();
  }

  /** Forces a file to the disk, where the file system can. */
  static void sync(FSDataOutputStream out) throws IOException {
    if (out.hasCapability(StreamCapabilities.HSYNC)) {
      out.hsync();
    }
  }

  /** Whether the run has ended, or has shown no sign of life for the given time. */
  boolean isSilent(Duration patience) throws IOException {
    return isOver(patience, false);
  }

  /** As {@link #isSilent}, but never if its process can be seen to exist. */
  boolean isDead(Duration patience) throws IOException {
    return isOver(patience, true);
  }

  private boolean isOver(Duration patience, boolean trustProcess) throws IOException {
    Optional<FileStatus> folder = Locations.status(fs, root);
    if (folder.isEmpty() || fs.exists(new Path(root, ENDED))) {
      return true;
    }
    ProcessId.State state = owner();
    if (state == ProcessId.State.GONE || (state == ProcessId.State.RUNNING && trustProcess)) {
      return state == ProcessId.State.GONE;
    }
    long lastSign = folder.get().getModificationTime();
    for (FileStatus entry : Locations.list(fs, root)) {
      lastSign = Math.max(lastSign, entry.getModificationTime());
    }
    return System.currentTimeMillis() - lastSign > patience.toMillis();
  }

  private ProcessId.State owner() throws IOException {
    try (InputStream in = fs.open(new Path(root, OWNER))) {
      return ProcessId.state(new String(in.readNBytes(BUFFER_SIZE), StandardCharsets.UTF_8));
    } catch (FileNotFoundException e) {
      return ProcessId.State.UNKNOWN;
    }
  }

  /** Whether the run has set a flag, before or after being fenced. */
  boolean hasFlag(String flag) throws IOException {
    return fs.exists(open(flag)) || fs.exists(closed(flag));
  }

  /** Clears a flag of a fenced run. */
  void clearFlag(String flag) throws IOException {
    delete(closed(flag));
  }

  private Path closed(String name) {
    return new Path(new Path(root, CLOSED), name);
  }

  /** Ends the run's power to publish. Any number of callers may do so. */
  void fence() throws IOException {
    renameOnce(new Path(root, OPEN), new Path(root, CLOSED));
  }

  /** A rename that another process may make first. */
  void renameOnce(Path from, Path to) throws IOException {
    try {
      if (fs.exists(from)) {
        rename(from, to);
      }
    } catch (IOException e) {
      if (fs.exists(from)) {
        throw e;
      }
    }
  }

  /**
   * Takes a replaced file out of the target. A new file may get its name, so this must work only
   * once, however late someone repeats it: a rename replaces no file, and makes no folder.
   */
  void retire(Path file, String relativePath) throws IOException {
    Path replaced = new Path(root, REPLACED);
    Path to =
        new Path(
            replaced, Hashing.sha256().hashString(relativePath, StandardCharsets.UTF_8).toString());
    try {
      if (!fs.exists(to) && fs.exists(replaced)) {
        rename(file, to);
      }
    } catch (IOException e) {
      if (!fs.exists(to) && fs.exists(replaced) && fs.exists(file)) {
        throw e;
      }
    }
  }

  /** Ends the power to {@link #retire}. */
  void seal() throws IOException {
    renameOnce(new Path(root, REPLACED), new Path(root, SEALED));
  }

  /** Removes the workspace of a run that has been resolved. */
  void remove(Path target) throws IOException {
    delete(root);
    removeIfEmpty(DataFolder.beside(target));
  }

  /** Removes a folder, unless it holds something. Returns whether it did. */
  boolean removeIfEmpty(Path folder) {
    try {
      // Hadoop's local file system would look first, and then remove whatever has come since.
      return Locations.isLocal(folder)
          ? Files.isDirectory(Locations.local(folder), LinkOption.NOFOLLOW_LINKS)
              && Locations.local(folder).toFile().delete()
          : fs.delete(folder, false);
    } catch (IOException notEmpty) {
      return false;
    }
  }

  void rename(Path from, Path to) throws IOException {
    if (!fs.rename(from, to)) {
      throw new IOException("cannot rename " + Locations.show(from) + " to " + Locations.show(to));
    }
  }

  /** Removes a file or folder, if it exists. */
  void delete(Path path) throws IOException {
    if (!fs.delete(path, true) && fs.exists(path)) {
      throw new IOException("cannot remove " + Locations.show(path));
    }
  }
}
