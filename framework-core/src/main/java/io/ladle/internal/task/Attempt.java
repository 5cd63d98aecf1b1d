package io.ladle.internal.task;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.ForwardingContext;
import io.ladle.api.connector.TaskContext;
import io.ladle.internal.plan.Run;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FSDataOutputStream;

/** What the source, the transforms and the sink share in one attempt at a task. */
public final class Attempt extends ForwardingContext implements TaskContext, Closeable {

  private final Run run;
  private final int task;
  private final int attempt;
  private final String split;
  private final long started = System.nanoTime();
  private final Map<String, Long> warnings = new LinkedHashMap<>();
  private final RejectLog rejects;
  private Optional<BadRowKeys> badKeys = Optional.empty();
  private volatile boolean stoppable = true;
  private boolean dropsBadRows;

  /**
   * An attempt.
   *
   * @param split the JSON of its task's split
   */
  public Attempt(Run run, int task, int attempt, String split) {
    this(run, task, attempt, split, folder -> folder.createForAttempt(task, attempt));
  }

  private Attempt(Run run, int task, int attempt, String split, RejectLog.Opener rejectsFile) {
    super(run.context());
    this.run = run;
    this.task = task;
    this.attempt = attempt;
    this.split = split;
    rejects = new RejectLog(run, 0, rejectsFile);
  }

  /** An attempt that counts the bad rows that the job allows, and saves them nowhere. */
  public static Attempt forPreview(Run run, int task, String split) {
    return new Attempt(
        run,
        task,
        0,
        split,
        unused -> new FSDataOutputStream(OutputStream.nullOutputStream(), null));
  }

  /**
   * Begins an attempt that will hand in a receipt, unless an earlier one has done the task's work.
   */
  public static Optional<Attempt> begin(
      Run run, int task, int attempt, String split, WorkFolder work) throws IOException {
    if (attempt > 0 && work.hasWinner(new WorkFolder.Task(run.plan().runId(), task))) {
      return Optional.empty();
    }
    // YARN reruns a killed attempt, whatever the limit on attempts.
    if (attempt > 0 && run.plan().direct()) {
      throw new LadleException("task " + task + " was lost, and this sink cannot take it twice");
    }
    return Optional.of(new Attempt(run, task, attempt, split));
  }

  /** The bad rows that it has set aside so far. */
  public synchronized long rowsRejected() {
    return rejects.count();
  }

  /** An attempt that only looks at rows, and neither stops at bad ones nor keeps them. */
  public static Attempt ofSample(Run run, int task) {
    Attempt attempt = new Attempt(run, task, 0, run.plan().splits().get(task).data());
    attempt.dropsBadRows = true;
    return attempt;
  }

  Run run() {
    return run;
  }

  String split() {
    return split;
  }

  /** Gathers the keys of the bad rows from now on, if the sink is a mirror. */
  synchronized Optional<BadRowKeys> gatherBadKeys() throws IOException {
    badKeys = BadRowKeys.of(run);
    return badKeys;
  }

  /** Lets a commit run to its end, since one that is cut off has no known outcome. */
  void ignoreCancellation() {
    stoppable = false;
  }

  /** Ends an attempt that has had all its rows. */
  synchronized TaskReceipt finish(String sinkReceipt, long read, long written) throws IOException {
    rejects.close();
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
    return new TaskReceipt(
        runId(),
        task,
        attempt,
        split,
        sinkReceipt,
        read,
        written,
        rejects.count(),
        badKeys.map(BadRowKeys::traced).orElse(0L),
        badKeys.map(BadRowKeys::listed).orElse(List.of()),
        millis,
        warnings);
  }

  @Override
  public int task() {
    return task;
  }

  @Override
  public int attempt() {
    return attempt;
  }

  @Override
  public synchronized void warn(String text, long count) {
    if (count > 0) {
      warnings.merge(text, count, Long::sum);
    }
  }

  @Override
  public synchronized void reject(BadRow row) throws IOException {
    if (!dropsBadRows) {
      rejects.add(task, split, row);
      badKeys.ifPresent(keys -> keys.add(row));
    }
  }

  @Override
  public Closeable onCancel(Closeable action) {
    return run.context()
        .onCancel(
            () -> {
              if (stoppable) {
                action.close();
              }
            });
  }

  @Override
  public synchronized void close() throws IOException {
    rejects.close();
  }
}
