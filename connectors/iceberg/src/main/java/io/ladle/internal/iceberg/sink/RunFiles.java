package io.ladle.internal.iceberg.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.ProcessId;
import io.ladle.api.connector.RunIds;
import io.ladle.internal.iceberg.catalog.TableStorage;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.LocationUtil;

/**
 * A run's files in its table's folder: its data files, which have a folder of their own, and marks
 * in {@code _ladle}. The owner's mark is the right to commit. A publisher leaves its own mark and
 * then looks for that one, and whoever settles removes that one and then looks for a publisher's.
 * So a commit is either barred or known to be under way.
 */
final class RunFiles {
  private static final String OWNER = "owner";
  private static final String ALIVE = "alive";
  private static final String IDLE = "idle";
  private static final String COMMIT = "commit-";
  private static final Pattern MARK =
      Pattern.compile("([a-z0-9]{16})\\.(owner|alive|idle|commit-.*)");
  private static final Duration BEAT = Duration.ofMinutes(1);
  private static final Duration SILENCE = Duration.ofMinutes(15);

  private final TableStorage storage;
  private final Path location;
  private final Path marks;
  private final String data;
  private final String runId;

  RunFiles(TableStorage storage, WritePlan plan, String runId) {
    this(storage, plan.location(), plan.properties(), runId);
  }

  private RunFiles(
      TableStorage storage, String location, Map<String, String> properties, String runId) {
    this.storage = storage;
    this.location = new Path(location);
    this.runId = runId;
    marks = new Path(location, "_ladle");
    data =
        LocationUtil.stripTrailingSlash(
                properties.getOrDefault(TableProperties.WRITE_DATA_LOCATION, location + "/data"))
            + "/"
            + runId;
  }

  /** The runs that have marks in a table's folder. */
  static List<RunFiles> in(TableStorage storage, String location, Map<String, String> properties)
      throws IOException {
    return list(storage, new Path(location, "_ladle")).stream()
        .map(file -> MARK.matcher(file.getPath().getName()))
        .filter(Matcher::matches)
        .map(mark -> mark.group(1))
        .distinct()
        .map(run -> new RunFiles(storage, location, properties, run))
        .toList();
  }

  String runId() {
    return runId;
  }

  /** The folder of its data files. */
  String data() {
    return data;
  }

  /** Gives the run the right to commit, and keeps showing that its client lives. */
  Lease begin() throws IOException {
    write(OWNER, ProcessId.current());
    return new Lease() {
      private long last = System.nanoTime();

      @Override
      public void renew() throws IOException {
        if (System.nanoTime() - last > BEAT.toNanos()) {
          last = System.nanoTime();
          write(ALIVE, "");
        }
      }

      @Override
      public void close() {
        storage.close();
      }
    };
  }

  /**
   * Says that a commit is about to be sent.
   *
   * @return what to call once it is known to have failed
   */
  Closeable beginCommit() throws IOException {
    String name = COMMIT + RunIds.next();
    write(name, "");
    Closeable end = () -> fs().delete(mark(name), false);
    if (!fs().exists(mark(OWNER))) {
      end.close();
      throw new LadleException("run " + runId + " has been given up, so it published nothing");
    }
    return end;
  }

  /** Says that the run is done, with nothing to commit. */
  void markIdle() throws IOException {
    write(IDLE, "");
  }

  boolean isIdle() throws IOException {
    return fs().exists(mark(IDLE));
  }

  /** Takes away the right to commit, and says whether the run still had it. */
  boolean bar() throws IOException {
    return fs().delete(mark(OWNER), false);
  }

  /** Whether a commit has been sent, or is about to be. */
  boolean mayCommit() throws IOException {
    return own().stream()
        .anyMatch(file -> file.getPath().getName().startsWith(runId + "." + COMMIT));
  }

  boolean isDead() throws IOException {
    ProcessId.State state;
    try (InputStream owner = fs().open(mark(OWNER))) {
      state = ProcessId.state(new String(owner.readAllBytes(), UTF_8));
    } catch (FileNotFoundException barred) {
      state = ProcessId.State.UNKNOWN;
    }
    long since = System.currentTimeMillis() - SILENCE.toMillis();
    return state == ProcessId.State.GONE
        || (state == ProcessId.State.UNKNOWN
            && own().stream().allMatch(file -> file.getModificationTime() < since));
  }

  /** Removes the files in its folder that pass a test of their names. */
  void removeFiles(Predicate<String> which) throws IOException {
    for (FileStatus file : list(storage, new Path(data))) {
      if (which.test(file.getPath().getName())) {
        storage.deleteFile(file.getPath().toString());
      }
    }
  }

  void removeData() throws IOException {
    Path folder = new Path(data);
    storage.fs(folder).delete(folder, true);
  }

  void removeMarks() throws IOException {
    for (FileStatus file : own()) {
      fs().delete(file.getPath(), false);
    }
  }

  /** Removes the folders of a table that never came to be, if they hold nothing. */
  void removeEmptyFolders() throws IOException {
    for (Path folder :
        List.of(marks, new Path(location, "data"), new Path(location, "metadata"), location)) {
      if (list(storage, folder).isEmpty()) {
        fs().delete(folder, false);
      }
    }
  }

  private List<FileStatus> own() throws IOException {
    return list(storage, marks).stream()
        .filter(file -> file.getPath().getName().startsWith(runId + "."))
        .toList();
  }

  private static List<FileStatus> list(TableStorage storage, Path folder) throws IOException {
    try {
      return List.of(storage.fs(folder).listStatus(folder));
    } catch (FileNotFoundException none) {
      return List.of();
    }
  }

  private void write(String name, String text) throws IOException {
    try (OutputStream out = storage.create(mark(name).toString(), false)) {
      out.write(text.getBytes(UTF_8));
    }
  }

  private Path mark(String name) {
    return new Path(marks, runId + "." + name);
  }

  private FileSystem fs() {
    return storage.fs(marks);
  }
}
