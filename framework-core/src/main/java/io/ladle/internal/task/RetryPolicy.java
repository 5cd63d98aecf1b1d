package io.ladle.internal.task;

import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.connector.Retry;
import io.ladle.internal.message.Failures;
import io.ladle.internal.message.Secrets;
import io.ladle.internal.plan.Cancellation;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * When a job in one process tries again, and how long it waits first. Tasks and whole runs draw on
 * one allowance, so no row is read more than once plus the job's {@code retries}. Tasks that fail
 * side by side use up one try between them. Safe for threads.
 */
public final class RetryPolicy {

  private static final int GROWTH = 5;
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);

  /** A task that waits for the client's leave to try again. */
  public record Request(String notice, CountDownLatch granted) {
    public void grant() {
      log(notice);
      granted.countDown();
    }
  }

  private final int retries;
  private final Duration firstPause;
  private final Secrets secrets;
  private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
  private final AtomicInteger tries = new AtomicInteger(1);
  private volatile int tryOfRun = 1;

  public RetryPolicy(int retries, Duration firstPause, Secrets secrets) {
    this.retries = retries;
    this.firstPause = firstPause;
    this.secrets = secrets;
  }

  /** Allows no retry. */
  public static RetryPolicy none() {
    return new RetryPolicy(0, Duration.ZERO, Secrets.NONE);
  }

  /** The most tries that any part of the job has begun. */
  public int tries() {
    return tries.get();
  }

  /** Whether a task that has been retried so often in this run may be again. */
  public boolean allowsTask(Exception fault, int retried, Cancellation run) {
    return tryOfRun + retried <= retries
        && run.retry() == Retry.TASK
        && run.reason().isEmpty()
        && !(fault instanceof LadleException)
        && TransientException.isBehind(fault);
  }

  /**
   * On a task's thread: waits until it is due again.
   *
   * @throws InterruptedIOException if the run ends first, as when its snapshot is lost too
   */
  public void awaitTask(String task, Exception fault, int retried, Cancellation run)
      throws IOException {
    int failed = tryOfRun + retried;
    Request request = new Request(notice(task, fault, failed), new CountDownLatch(1));
    requests.add(request);
    await(request.granted(), Long.MAX_VALUE, run);
    await(new CountDownLatch(1), pause(failed).toMillis(), run);
    tries.accumulateAndGet(failed + 1, Math::max);
  }

  /** On the client's thread: the tasks that have failed since it last asked. */
  public List<Request> takeRequests() {
    List<Request> taken = new ArrayList<>();
    requests.drainTo(taken);
    return taken;
  }

  /** Whether a run that failed may be followed by another. */
  public boolean allowsRun(LadleException fault, Cancellation run) {
    return tries() <= retries
        && run.retry().compareTo(Retry.RUN) <= 0
        && TransientException.isBehind(fault);
  }

  /**
   * Waits until the next run is due.
   *
   * @throws InterruptedIOException if the job is stopped first
   */
  public void awaitRun(LadleException fault, Cancellation job, Consumer<String> notices)
      throws IOException {
    job.check();
    requests.clear();
    String notice = notice("the run", fault, tries());
    log(notice);
    notices.accept(notice);
    await(new CountDownLatch(1), pause(tries()).toMillis(), job);
    tryOfRun = tries.incrementAndGet();
  }

  /** The pause after the try with this number, from 1. */
  Duration pause(int failed) {
    long grown = (long) (firstPause.toMillis() * Math.pow(GROWTH, failed - 1));
    return Duration.ofMillis(
        Math.min(grown, Math.max(firstPause.toMillis(), LONGEST_PAUSE.toMillis())));
  }

  private String notice(String what, Exception fault, int failed) {
    return "%s failed, and is tried again in %s s (try %s of %s): %s"
        .formatted(
            what,
            BigDecimal.valueOf(pause(failed).toMillis(), 3).stripTrailingZeros().toPlainString(),
            failed + 1,
            retries + 1,
            secrets.redact(Failures.describe(fault)).lines().findFirst().orElse(""));
  }

  private static void log(String notice) {
    LoggerFactory.getLogger(RetryPolicy.class).warn(notice);
  }

  private static void await(CountDownLatch latch, long millis, Cancellation cancellation)
      throws IOException {
    Closeable watch = cancellation.onCancel(latch::countDown);
    try (watch) {
      if (latch.await(millis, TimeUnit.MILLISECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the job was stopped");
    }
  }
}
