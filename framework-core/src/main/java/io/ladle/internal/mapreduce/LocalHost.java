package io.ladle.internal.mapreduce;

import io.ladle.internal.plan.Run;
import io.ladle.internal.task.RetryPolicy;
import io.ladle.internal.task.WorkFolder;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Hands the client's run to the local runner's threads. They inherit the submitting thread's
 * context class loader, and it is the one thing that does not pass through a file: the runner gives
 * a job its credentials only after starting it, so they cannot be relied on.
 */
public final class LocalHost extends ClassLoader implements Host, Closeable {

  private volatile @Nullable List<Run> runs;
  private volatile @Nullable WorkFolder work;
  private volatile RetryPolicy policy;

  public LocalHost(List<Run> runs, WorkFolder work, RetryPolicy policy) {
    super(LocalHost.class.getClassLoader());
    this.runs = runs;
    this.work = work;
    this.policy = policy;
  }

  @Override
  public List<Run> runs() {
    return Objects.requireNonNull(runs, "the run has ended");
  }

  @Override
  public WorkFolder work() {
    return Objects.requireNonNull(work, "the run has ended");
  }

  @Override
  public RetryPolicy policy() {
    return policy;
  }

  /**
   * Hadoop's local runner never retries, so a failure that comes this far stops the other tasks.
   */
  @Override
  public void report(Throwable error) {
    run().context().cancellation().cancel(error);
  }

  /**
   * The task ends quietly, and the job fails when it comes to publish: Hadoop never stops the
   * reporting thread of a task that throws.
   */
  @Override
  public void fail(IOException failure) {
    report(failure);
  }

  /** Lets go of the run: one of Hadoop's long-lived threads may have inherited this loader. */
  @Override
  public void close() {
    runs = null;
    work = null;
    policy = RetryPolicy.none();
  }
}
