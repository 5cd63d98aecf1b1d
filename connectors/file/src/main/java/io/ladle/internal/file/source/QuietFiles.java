package io.ladle.internal.file.source;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.api.connector.Context;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.source.Listing.Entry;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LeaseRecoverable;

/**
 * Tells the files that are complete from those that are still being written.
 *
 * <p>Text that ends in the middle of a line may be complete, or its writer may have paused inside a
 * value. Its bytes cannot tell, so such a file must also have no writer and be quiet for longer.
 *
 * @param quiet how long a file must have been unchanged
 * @param plainText whether a file is of a kind that shows no damage when it is cut short
 */
record QuietFiles(FileSystem fs, Duration quiet, Listing.Trait plainText, Context context) {

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  /** How long text with no last line break must have been unchanged. A run waits for all of it. */
  private static final Duration MID_LINE_QUIET = Duration.ofSeconds(30);

  /** What copying tools add to a name until they have finished. */
  private static final Pattern UNFINISHED =
      Pattern.compile("(?is).*\\.(tmp|temp|part|partial|filepart|crdownload|inprogress|_COPYING_)");

  static boolean isNamedUnfinished(Entry entry) {
    return UNFINISHED.matcher(entry.file().getPath().getName()).matches();
  }

  /**
   * Those of some files that may still be written. It watches fresh ones until they are quiet, so
   * that a file which was finished just before the run is loaded by it.
   */
  Set<Entry> busy(List<Entry> entries) throws IOException {
    Set<Entry> busy = Sets.newIdentityHashSet();
    IdentityHashMap<Entry, Duration> watched = new IdentityHashMap<>();
    List<Entry> midLine = new ArrayList<>();
    for (Entry entry : entries.stream().filter(each -> each.rows() < 0).toList()) {
      Duration wait = until(quiet, entry);
      if (wait.compareTo(LONGEST_WAIT) > 0 || isOpenOnHdfs(entry)) {
        busy.add(entry);
      } else if (endsMidLine(entry)) {
        midLine.add(entry);
      } else if (!wait.isZero()) {
        watched.put(entry, wait);
      }
    }
    busy.addAll(withWriter(midLine));
    for (Entry entry : midLine) {
      Duration wait = until(quiet, entry);
      if (!busy.contains(entry)) {
        Duration longer = quiet.isZero() ? wait : until(MID_LINE_QUIET, entry);
        watched.put(entry, longer.compareTo(wait) > 0 && plainText.test(entry) ? longer : wait);
      }
    }
    busy.addAll(changing(watched));
    return busy;
  }

  /** HDFS changes neither the time nor the length of an open file as it grows. */
  private boolean isOpenOnHdfs(Entry entry) throws IOException {
    return fs instanceof LeaseRecoverable hdfs && !hdfs.isFileClosed(entry.file().getPath());
  }

  /** Only a local file is in doubt: HDFS knows its writers, and an object appears whole. */
  private boolean endsMidLine(Entry entry) throws IOException {
    long length = entry.file().getLen();
    if (length == 0 || !Locations.isLocal(entry.file().getPath())) {
      return false;
    }
    try (FSDataInputStream in = fs.open(entry.file().getPath())) {
      in.seek(length - 1);
      int last = in.read();
      return last != '\n' && last != '\r';
    } catch (FileNotFoundException moved) {
      // Watching it then shows the change.
      return true;
    }
  }

  private static List<Entry> withWriter(List<Entry> entries) throws IOException {
    Map<Path, Entry> byPath = new HashMap<>();
    for (Entry entry : entries) {
      byPath.put(
          Locations.local(entry.file().getPath()).toFile().getCanonicalFile().toPath(), entry);
    }
    return OpenFiles.among(byPath.keySet()).stream().map(byPath::get).toList();
  }

  /** Those that change before their wait is over. */
  private List<Entry> changing(IdentityHashMap<Entry, Duration> waits) throws IOException {
    List<Entry> changed = new ArrayList<>();
    List<Map.Entry<Entry, Duration>> left = new ArrayList<>(waits.entrySet());
    CountDownLatch stopped = new CountDownLatch(1);
    long started = System.nanoTime();
    Closeable stoppable = context.onCancel(stopped::countDown);
    try (stoppable) {
      while (!left.isEmpty()) {
        Duration waited = Duration.ofNanos(System.nanoTime() - started);
        List<Map.Entry<Entry, Duration>> undecided = new ArrayList<>();
        Duration pause = Duration.ZERO;
        for (Map.Entry<Entry, Duration> file : left) {
          if (hasChanged(file.getKey())) {
            changed.add(file.getKey());
          } else if (file.getValue().compareTo(waited) > 0) {
            undecided.add(file);
            pause = Comparators.max(pause, file.getValue().minus(waited));
          }
        }
        left = undecided;
        if (!left.isEmpty()
            && Uninterruptibles.awaitUninterruptibly(
                stopped, Comparators.min(pause, LONGEST_WAIT))) {
          throw new InterruptedIOException("the job was stopped");
        }
      }
    }
    return changed;
  }

  private boolean hasChanged(Entry entry) throws IOException {
    LoadedFile listed = LoadedFile.of(entry.file(), LoadedFile.UNREAD);
    return Locations.status(fs, entry.file().getPath()).filter(listed::hasStampOf).isEmpty();
  }

  /** A file that is dated ahead never gets old, so it counts as written just now. */
  private static Duration until(Duration age, Entry entry) {
    long since = Math.max(0, System.currentTimeMillis() - entry.file().getModificationTime());
    return Comparators.max(Duration.ZERO, age.minusMillis(since));
  }
}
