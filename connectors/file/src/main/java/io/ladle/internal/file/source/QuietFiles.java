package io.ladle.internal.file.source;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.source.Listing.Entry;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LeaseRecoverable;

/** Tells the files that are complete from those that are still being written. */
final class QuietFiles {

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  /** What copying tools add to a name until they have finished. */
  private static final Pattern UNFINISHED =
      Pattern.compile("(?is).*\\.(tmp|temp|part|partial|filepart|crdownload|inprogress|_COPYING_)");

  private QuietFiles() {}

  static boolean isNamedUnfinished(Entry entry) {
    return UNFINISHED.matcher(entry.file().getPath().getName()).matches();
  }

  /**
   * Those of some files that may still be written. It watches fresh ones for a moment, so that a
   * file which was finished just before the run is loaded by it.
   */
  static Set<Entry> busy(FileSystem fs, List<Entry> entries, Duration quiet) throws IOException {
    List<Entry> foreign = entries.stream().filter(entry -> entry.rows() < 0).toList();
    List<Entry> fresh =
        foreign.stream().filter(entry -> !untilQuiet(entry, quiet).isZero()).toList();
    fresh.stream()
        .map(entry -> Comparators.min(untilQuiet(entry, quiet), quiet))
        .filter(wait -> wait.compareTo(LONGEST_WAIT) <= 0)
        .max(Comparator.naturalOrder())
        .ifPresent(wait -> Uninterruptibles.sleepUninterruptibly(wait.plusMillis(1)));
    Set<Entry> busy = Sets.newIdentityHashSet();
    for (Entry entry : fresh) {
      LoadedFile listed = LoadedFile.of(entry.file(), LoadedFile.UNREAD);
      // A file that is dated ahead never gets old, but has been watched for long enough.
      if ((quiet.compareTo(LONGEST_WAIT) > 0 && !untilQuiet(entry, quiet).isZero())
          || Locations.status(fs, entry.file().getPath()).filter(listed::hasStampOf).isEmpty()) {
        busy.add(entry);
      }
    }
    // HDFS changes neither the time nor the length of an open file as it grows.
    for (Entry entry : foreign) {
      if (!busy.contains(entry)
          && fs instanceof LeaseRecoverable hdfs
          && !hdfs.isFileClosed(entry.file().getPath())) {
        busy.add(entry);
      }
    }
    return busy;
  }

  private static Duration untilQuiet(Entry entry, Duration quiet) {
    long age = System.currentTimeMillis() - entry.file().getModificationTime();
    return Comparators.max(Duration.ZERO, quiet.minusMillis(age));
  }
}
