package io.ladle.internal.file.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.ProcessId;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.S3Bucket;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.AWSServiceIOException;

/**
 * The runs of one target on S3, as objects in a folder. A run's marker {@code .ladle-RUN} stays
 * until all that it left is resolved, and is put again as a sign of life. Its permit {@code
 * .ladle-RUN.open} is put once, and names its process. Deleting that fences the run.
 *
 * <p>A publisher first shows what it is about to do, and then looks for its permit. A fence deletes
 * the permit, and then looks at what was shown. So one of the two always sees the other.
 */
record S3Runs(S3Bucket bucket, Path folder) {
  private static final String PERMIT = ".open";
  private static final Pattern OBJECT =
      Pattern.compile(Pattern.quote(DataFolder.WORKSPACE) + "([a-z0-9]{16})(\\..*)?");
  private static final int NOT_IMPLEMENTED = 501;

  /** The name of a run's marker, with which those of its other objects start. */
  static String marker(String runId) {
    return DataFolder.WORKSPACE + runId;
  }

  /** The runs that have an object in a listing. */
  static Set<String> in(Map<String, FileStatus> objects) {
    return objects.keySet().stream()
        .map(OBJECT::matcher)
        .filter(Matcher::matches)
        .map(name -> name.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Those of a listing's names that start with a run's marker and some text. */
  static Set<String> owned(String runId, String start, NavigableMap<String, FileStatus> objects) {
    String prefix = marker(runId) + start;
    return objects.subMap(prefix, prefix + Character.MAX_VALUE).keySet();
  }

  NavigableMap<String, FileStatus> list() throws IOException {
    return bucket.list(folder, DataFolder.WORKSPACE);
  }

  Path path(String runId, String suffix) {
    return new Path(folder, marker(runId) + suffix);
  }

  /** Makes a run known. The store must show that it refuses a second conditional put. */
  Lease begin(String runId) throws IOException {
    byte[] owner = ProcessId.current().getBytes(UTF_8);
    boolean ignored;
    try {
      bucket.putIfAbsent(path(runId, PERMIT), owner);
      ignored = bucket.putIfAbsent(path(runId, PERMIT), owner);
    } catch (AWSServiceIOException e) {
      if (e.statusCode() != NOT_IMPLEMENTED) {
        throw e;
      }
      ignored = true;
    }
    if (ignored) {
      fence(runId);
      throw new LadleException(
          "the store of %s does not honour conditional writes (If-None-Match), so two runs could undo each other's commits; use a version that does, or write to HDFS or a disk and copy the files"
              .formatted(new Path(folder, "/")));
    }
    bucket.put(path(runId, ""), new byte[0]);
    return new Lease() {
      private long renewed = System.nanoTime();

      @Override
      public void renew() throws IOException {
        if (System.nanoTime() - renewed > Workspace.RENEWAL.toNanos()) {
          bucket.put(path(runId, ""), new byte[0]);
          renewed = System.nanoTime();
        }
      }

      @Override
      public void close() throws IOException {
        fence(runId);
      }
    };
  }

  void fence(String runId) throws IOException {
    bucket.delete(folder, List.of(marker(runId) + PERMIT));
  }

  /** Stops a publisher that a listing shows to be fenced. */
  void checkPermit(String runId, Map<String, FileStatus> objects) {
    if (!objects.containsKey(marker(runId) + PERMIT)) {
      throw new LadleException(
          "%s is gone, so another run has taken this one for dead, or the folder was removed; run the job again"
              .formatted(path(runId, PERMIT)));
    }
  }

  /** Whether a run has ended, or has shown no sign of life for as long as it may in its turn. */
  boolean isSilent(String runId, Map<String, FileStatus> objects) throws IOException {
    return owner(runId, objects) == ProcessId.State.GONE
        || isQuiet(runId, objects, Recovery.TURN_PATIENCE);
  }

  /** Whether a run has ended, or is of another machine and has been silent for the given time. */
  boolean isDead(String runId, Map<String, FileStatus> objects, Duration patience)
      throws IOException {
    ProcessId.State state = owner(runId, objects);
    return state == ProcessId.State.UNKNOWN
        ? isQuiet(runId, objects, patience)
        : state == ProcessId.State.GONE;
  }

  private ProcessId.State owner(String runId, Map<String, FileStatus> objects) throws IOException {
    return (objects.containsKey(marker(runId) + PERMIT)
            ? bucket.get(path(runId, PERMIT))
            : Optional.<byte[]>empty())
        .map(owner -> ProcessId.state(new String(owner, UTF_8)))
        .orElse(ProcessId.State.GONE);
  }

  private static boolean isQuiet(String runId, Map<String, FileStatus> objects, Duration patience) {
    long since = System.currentTimeMillis() - patience.toMillis();
    return Stream.of(marker(runId), marker(runId) + PERMIT)
        .map(objects::get)
        .noneMatch(sign -> sign != null && sign.getModificationTime() > since);
  }
}
