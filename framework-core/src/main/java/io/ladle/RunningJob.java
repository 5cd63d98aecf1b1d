package io.ladle;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.job.JobReport;
import io.ladle.internal.plan.Cancellation;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;

/** A job that has been started, on a thread of its own. Safe for threads. */
public final class RunningJob {

  private final Cancellation cancellation = new Cancellation();
  private final LadleException stop = new LadleException("the job was stopped");
  private final FutureTask<JobReport> outcome;
  private final Thread thread;

  RunningJob(String name, Function<Cancellation, JobReport> work) {
    outcome = new FutureTask<>(() -> run(work));
    thread = new Thread(outcome, "ladle " + name);
    thread.setDaemon(false);
    thread.start();
  }

  private JobReport run(Function<Cancellation, JobReport> work) {
    try {
      return work.apply(cancellation);
    } catch (PartialLoadException | UnknownOutcomeException | InvalidJobException typed) {
      throw typed;
    } catch (LadleException failed) {
      throw cancellation.reason().filter(stop::equals).isPresent()
          ? new JobCancelledException(failed)
          : failed;
    }
  }

  /**
   * Asks the job to stop, and returns at once. A job that has passed its commit point succeeds all
   * the same; {@link #await} tells which it was.
   */
  public void cancel() {
    cancellation.cancel(stop);
  }

  /** Whether the job has ended and let go of all that it held. */
  public boolean isDone() {
    return outcome.isDone();
  }

  /**
   * Waits for the job's end. An interrupt cancels the job; the call still waits for the outcome,
   * and leaves the thread's interrupt flag set.
   *
   * @throws InvalidJobException if the job is wrong as written, and nothing was started
   * @throws JobCancelledException if it was stopped, and published nothing
   * @throws PartialLoadException if it commits task by task, and some tasks' rows stay
   * @throws UnknownOutcomeException if it is not known whether the commit took effect
   * @throws LadleException for any other failure; the job published nothing
   */
  public JobReport await() {
    join();
    try {
      return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(outcome));
    } catch (ExecutionException failed) {
      Throwables.throwIfUnchecked(Throwables.getCausalChain(failed).get(1));
      throw new IllegalStateException(failed);
    }
  }

  void join() {
    if (Thread.currentThread().equals(thread)) {
      throw new IllegalStateException("a progress listener cannot wait for its own job");
    }
    try {
      thread.join();
    } catch (InterruptedException interrupted) {
      cancel();
      Uninterruptibles.joinUninterruptibly(thread);
      Thread.currentThread().interrupt();
    }
  }
}
