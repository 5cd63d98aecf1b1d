package io.ladle.internal.jdbc.sink;

import com.google.common.io.Closer;
import io.ladle.api.LadleException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Rows that wait in temporary files for those of their table's earlier tasks, so that of two rows
 * that clash the later is the bad one. A task itself must not wait: an earlier one may need its
 * thread, or its connection to the source.
 */
final class WaitingRows implements Closeable {
  private static final long MOST_BYTES = 2L << 30;

  private record Task(String runId, int number) {}

  private final Set<Task> started = new HashSet<>();
  private final Set<Task> written = new HashSet<>();
  private final Map<Task, Spool> spools = new HashMap<>();

  /** Refuses a second attempt, since the first one's rows may be in the transaction. */
  synchronized void start(String runId, int task) {
    if (!started.add(new Task(runId, task))) {
      throw new LadleException("task " + task + " was lost, and this sink cannot take it twice");
    }
  }

  /** Whether all earlier tasks' rows are in the transaction. */
  synchronized boolean isNext(String runId, int task) {
    for (int earlier = 0; earlier < task; earlier++) {
      if (!written.contains(new Task(runId, earlier))) {
        return false;
      }
    }
    return true;
  }

  synchronized void noteWritten(String runId, int task) {
    written.add(new Task(runId, task));
  }

  /** Whether the files are within their limit, and take less than half of the free space. */
  synchronized boolean hasRoom() throws IOException {
    long bytes = 0;
    for (Spool spool : spools.values()) {
      bytes += spool.size();
    }
    long free = new File(System.getProperty("java.io.tmpdir")).getUsableSpace();
    return bytes < Math.min(MOST_BYTES, free);
  }

  /** A task's file, which is made at the first call. */
  synchronized Spool of(String runId, int task) throws IOException {
    Spool spool = spools.get(new Task(runId, task));
    if (spool == null) {
      spool = new Spool(Long.MAX_VALUE);
      spools.put(new Task(runId, task), spool);
    }
    return spool;
  }

  /** A task's file, if it has one, for the caller to close. */
  synchronized Optional<Spool> take(String runId, int task) {
    return Optional.ofNullable(spools.remove(new Task(runId, task)));
  }

  @Override
  public synchronized void close() throws IOException {
    try (Closer all = Closer.create()) {
      spools.values().forEach(all::register);
      spools.clear();
    }
  }
}
