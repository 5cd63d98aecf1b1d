package io.ladle.internal.engine;

import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.job.Progress;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.task.RetryPolicy;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The runs of one job: after a fault that may pass, each is followed by one from a new plan. */
final class RepeatedRun {

  private final RetryPolicy policy;
  private final Consumer<Progress> listener;
  private final long started;
  private final Deque<Closeable> unsettled = new ArrayDeque<>();

  /**
   * A job that has not begun.
   *
   * @param started the {@link System#nanoTime} from which its time is counted
   */
  RepeatedRun(RetryPolicy policy, Consumer<Progress> listener, long started) {
    this.policy = policy;
    this.listener = listener;
    this.started = started;
  }

  RetryPolicy policy() {
    return policy;
  }

  Consumer<Progress> listener() {
    return listener;
  }

  long started() {
    return started;
  }

  /** Notes how to settle a run that cannot have published, but whose sink did not answer. */
  void settleFirst(Closeable settling) {
    unsettled.add(settling);
  }

  /** Gives each run a cancellation of its own, which the job's also sets off. */
  <T> T run(Cancellation job, Function<Cancellation, T> once) {
    boolean touched = false;
    while (true) {
      Cancellation own = job.child();
      try {
        return once.apply(own);
      } catch (LadleException failed) {
        job.limitRetry(own.retry());
        // A direct run may have emptied the target, although none of its tasks landed.
        touched |= failed instanceof PartialLoadException;
        Optional<LadleException> last = recover(failed, own, job);
        if (last.isPresent()) {
          throw touched ? asPartial(last.get()) : last.get();
        }
      }
    }
  }

  /** Waits until the next run can begin, or else gives the failure with which the job ends. */
  private Optional<LadleException> recover(
      LadleException failed, Cancellation run, Cancellation job) {
    while (policy.allowsRun(failed, run)) {
      try {
        policy.awaitRun(
            failed, job, line -> listener.accept(new Progress(0, -1, false, Optional.of(line))));
      } catch (IOException stopped) {
        return Optional.of(
            new LadleException("the job was stopped\nBefore that: " + failed.getMessage(), failed));
      }
      if (settle()) {
        return Optional.empty();
      }
    }
    return Optional.of(failed);
  }

  /** The failure of the run already tells the user what is left if this never succeeds. */
  private boolean settle() {
    try {
      for (; !unsettled.isEmpty(); unsettled.remove()) {
        unsettled.element().close();
      }
      return true;
    } catch (IOException | RuntimeException stillAway) {
      return false;
    }
  }

  private static LadleException asPartial(LadleException last) {
    return last instanceof PartialLoadException || last instanceof UnknownOutcomeException
        ? last
        : new PartialLoadException(
            last.getMessage() + "\nAn earlier try had begun to load, and none of its tasks landed.",
            List.of(),
            0,
            last);
  }
}
