package io.ladle.internal.engine;

import com.google.common.collect.Comparators;
import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.TransientException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.connector.Retry;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.RunOutcome;
import io.ladle.internal.message.NetworkFaults;
import io.ladle.internal.plan.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job again and again. Each run has connectors of its own, so nothing outlives it but its
 * position.
 */
public final class Schedule {

  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  private final BiFunction<JobSpec, Cancellation, JobReport> once;
  private final Duration interval;
  private final Consumer<RunOutcome> listener;
  private @Nullable RunOutcome last;
  private boolean hasSucceeded;
  private boolean hasReachedServers;

  /**
   * A schedule that has not begun.
   *
   * @param once runs a job to its end
   * @param interval from the start of one run to that of the next
   * @param listener told of each run that ends by itself
   */
  public Schedule(
      BiFunction<JobSpec, Cancellation, JobReport> once,
      Duration interval,
      Consumer<RunOutcome> listener) {
    this.once = once;
    this.interval = interval;
    this.listener = listener;
  }

  /**
   * Runs until it is stopped, or until a failure that will not pass.
   *
   * @return the report of the last run that ended by itself, unless that failed
   */
  public JobReport run(JobSpec job, Cancellation stop) {
    Duration pause = FIRST_PAUSE;
    do {
      long began = System.nanoTime();
      Optional<RunOutcome> ended = attempt(hasSucceeded ? job.withFullRefresh(false) : job, stop);
      if (ended.isEmpty()) {
        break;
      }
      last = ended.get();
      listener.accept(last);
      Duration left = interval.minusNanos(System.nanoTime() - began);
      Optional<LadleException> failure = ended.get().failure();
      if (failure.isEmpty()) {
        hasSucceeded = true;
        hasReachedServers = true;
        pause = FIRST_PAUSE;
      } else if (!ended.get().last()) {
        hasReachedServers = true;
        left = Comparators.max(left, pause);
        pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE);
      } else {
        throw failure.get();
      }
      stop.await(left);
    } while (stop.reason().isEmpty());
    if (last == null) {
      throw new LadleException("the job was stopped");
    }
    Optional<LadleException> failure = last.failure();
    return last.report().orElseThrow(failure::orElseThrow);
  }

  /** Gives nothing for a run that the stop has ended, and that has left its target as it was. */
  private Optional<RunOutcome> attempt(JobSpec job, Cancellation stop) {
    Instant started = Instant.now();
    Cancellation own = stop.child();
    try {
      return Optional.of(RunOutcome.of(started, once.apply(job, own)));
    } catch (PartialLoadException | UnknownOutcomeException changed) {
      return Optional.of(
          RunOutcome.of(
              job.name(), started, changed, stop.reason().isPresent() || !mayPass(changed, own)));
    } catch (LadleException failed) {
      return stop.reason().isPresent()
          ? Optional.empty()
          : Optional.of(RunOutcome.of(job.name(), started, failed, !mayPass(failed, own)));
    } finally {
      stop.forget(own);
    }
  }

  /**
   * A position tells the next run what came of a commit in doubt, and a job with none delivers all
   * its rows each time. In the first run, a server that cannot be reached may be a wrong address.
   */
  private boolean mayPass(LadleException failure, Cancellation run) {
    if (run.retry() == Retry.END) {
      // The next run would miss the rows that this one read, or repeat those that it wrote.
      return false;
    }
    return TransientException.isBehind(failure)
        || failure instanceof UnknownOutcomeException
        || (hasReachedServers && NetworkFaults.isBehind(failure));
  }
}
