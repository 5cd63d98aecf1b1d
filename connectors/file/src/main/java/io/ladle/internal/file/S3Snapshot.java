package io.ladle.internal.file;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.ladle.api.TransientException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One path of a bucket as one listing showed it, for code that asks a file system many small
 * questions. Each would otherwise be a request or two. It is only for reading.
 */
public final class S3Snapshot extends FilterFileSystem {
  /** How the names of manifests and claims start. */
  private static final String COMMITS = "_ladle-";

  private static final int TRIES = 10;

  private final S3Bucket bucket;
  private final Path top;
  private final Map<Path, FileStatus> statuses = new HashMap<>();
  private final ListMultimap<Path, FileStatus> children = ArrayListMultimap.create();
  private final Map<Path, byte[]> manifests = new HashMap<>();
  private @Nullable NavigableMap<String, FileStatus> objects;
  private Optional<S3Bucket.Head> head = Optional.empty();
  private boolean headed;

  /** It asks the store when it is first asked. */
  public S3Snapshot(S3Bucket bucket, Path top) {
    super(bucket.fs());
    setConf(fs.getConf());
    this.bucket = bucket;
    this.top = top;
  }

  /**
   * For a reader: on S3 a snapshot of a folder during which no commit began or ended, and elsewhere
   * the file system itself.
   */
  public static FileSystem between(FileSystem fs, Path folder) throws IOException {
    Optional<S3Bucket> bucket = Locations.isS3(folder) ? S3Bucket.of(fs) : Optional.empty();
    if (bucket.isEmpty()) {
      return fs;
    }
    Set<String> before = bucket.get().list(folder, COMMITS).keySet();
    for (int tries = 0; tries < TRIES; tries++) {
      S3Snapshot snapshot = new S3Snapshot(bucket.get(), folder);
      snapshot.objects();
      Set<String> after = bucket.get().list(folder, COMMITS).keySet();
      if (after.equals(before)) {
        return snapshot;
      }
      before = after;
    }
    throw restless(folder);
  }

  private static IOException restless(Path folder) {
    return new TransientException(folder + " changes faster than it can be listed", null);
  }

  public S3Bucket bucket() {
    return bucket;
  }

  /** All objects in the folder, as {@link S3Bucket#list} gives them. */
  public NavigableMap<String, FileStatus> objects() throws IOException {
    for (int tries = 0; objects == null; tries++) {
      if (tries == TRIES) {
        throw restless(top);
      }
      NavigableMap<String, FileStatus> listed = bucket.list(top, "");
      Optional<Path> newest =
          listed.keySet().stream()
              .filter(name -> Manifest.commitOf(name) > 0)
              .max(Comparator.comparingLong(Manifest::commitOf))
              .map(name -> new Path(top, name));
      Optional<byte[]> text = newest.isEmpty() ? Optional.empty() : bucket.get(newest.get());
      // Otherwise a commit has replaced it since the listing.
      if (newest.isPresent() == text.isPresent()) {
        text.ifPresent(bytes -> manifests.put(newest.orElseThrow(), bytes));
        listed.values().forEach(this::add);
        objects = listed;
      }
    }
    return objects;
  }

  private void add(FileStatus entry) {
    Path path = entry.getPath();
    if (path.depth() > top.depth() && statuses.putIfAbsent(path, entry) == null) {
      children.put(path.getParent(), entry);
      add(folder(path.getParent()));
    }
  }

  private static FileStatus folder(Path path) {
    return new FileStatus(0, true, 1, 0, 0, path);
  }

  /** The object at the path itself, if there is one. */
  public Optional<S3Bucket.Head> head() throws IOException {
    if (!headed) {
      head = top.isRoot() ? Optional.empty() : bucket.head(top);
      headed = true;
    }
    return head;
  }

  private static boolean holds(Path folder, Path path) {
    return path.equals(folder) || (!path.isRoot() && holds(folder, path.getParent()));
  }

  /** What lies above the path needs no making, so it counts as a folder. */
  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    if (!holds(top, path)) {
      return holds(path, top) ? folder(path) : fs.getFileStatus(path);
    }
    boolean isTop = path.equals(top);
    if (isTop && (objects == null || objects.isEmpty()) && head().isPresent()) {
      return head().orElseThrow().status();
    }
    FileStatus found = objects().isEmpty() ? null : isTop ? folder(top) : statuses.get(path);
    if (found == null) {
      throw new FileNotFoundException(path.toString());
    }
    return found;
  }

  @Override
  public FileStatus[] listStatus(Path folder) throws IOException {
    if (!holds(top, folder)) {
      return bucket.children(folder).toArray(FileStatus[]::new);
    }
    objects();
    return children.get(folder).toArray(FileStatus[]::new);
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    byte[] text = manifests.get(file);
    return text == null ? fs.open(file, bufferSize) : new FSDataInputStream(new HeldBytes(text));
  }

  @Override
  public void close() {}

  /** A stream that Hadoop takes for a file's. */
  private static final class HeldBytes extends FSInputStream {
    private final ByteBuffer bytes;

    HeldBytes(byte[] bytes) {
      this.bytes = ByteBuffer.wrap(bytes);
    }

    @Override
    public void seek(long position) {
      bytes.position(Math.toIntExact(position));
    }

    @Override
    public long getPos() {
      return bytes.position();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public int read() {
      return bytes.hasRemaining() ? Byte.toUnsignedInt(bytes.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      int count = Math.min(length, bytes.remaining());
      bytes.get(into, offset, count);
      return count == 0 && length > 0 ? -1 : count;
    }
  }
}
