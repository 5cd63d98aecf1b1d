package io.ladle.internal.plan;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Retry;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The signal that stops a run, the actions that end its blocked calls, and what may be tried again
 * afterwards. Safe for threads.
 */
public final class Cancellation {

  private static final Logger LOG = LoggerFactory.getLogger(Cancellation.class);

  private final Map<Object, Closeable> actions = new LinkedHashMap<>();
  private volatile @Nullable Throwable reason;
  private final List<Cancellation> children = new ArrayList<>();
  private final CountDownLatch given = new CountDownLatch(1);
  private Retry retry = Retry.TASK;

  /** The signal of one of a job's runs: this one sets it off, but not the other way round. */
  public Cancellation child() {
    Cancellation child = new Cancellation();
    synchronized (actions) {
      child.reason = reason;
      children.add(child);
    }
    return child;
  }

  /** Lets go of a child whose run has ended. */
  public void forget(Cancellation child) {
    synchronized (actions) {
      children.remove(child);
    }
  }

  /** Waits until a time has passed, or the signal is given. An interrupt gives it. */
  public void await(Duration time) {
    try {
      if (reason == null && !given.await(time.toMillis(), TimeUnit.MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    cancel();
  }

  /** Stops the run at the user's wish. */
  public void cancel() {
    cancel(new LadleException("the job was stopped"));
  }

  /** Stops the run. Only the first reason counts, since the later ones follow from it. */
  public void cancel(Throwable why) {
    List<Closeable> due;
    synchronized (actions) {
      if (reason != null) {
        return;
      }
      reason = why;
      given.countDown();
      due = List.copyOf(actions.values());
      children.forEach(child -> child.cancel(why));
    }
    due.forEach(Cancellation::start);
  }

  public Optional<Throwable> reason() {
    return Optional.ofNullable(reason);
  }

  /** See {@link Context#limitRetry}. */
  public synchronized void limitRetry(Retry most) {
    retry = most.compareTo(retry) > 0 ? most : retry;
  }

  public synchronized Retry retry() {
    return retry;
  }

  /** Throws if the run has been stopped. */
  public void check() throws InterruptedIOException {
    if (reason != null) {
      throw new InterruptedIOException("the job was stopped");
    }
  }

  /** See {@link Context#onCancel}. */
  public Closeable onCancel(Closeable action) {
    Object key = new Object();
    synchronized (actions) {
      if (reason == null) {
        actions.put(key, action);
      } else {
        start(action);
      }
    }
    return () -> {
      synchronized (actions) {
        actions.remove(key);
      }
    };
  }

  /** Each action has its own thread, so one that hangs on a dead server holds nothing up. */
  private static void start(Closeable action) {
    Thread thread =
        new Thread(
            () -> {
              try {
                action.close();
              } catch (IOException | RuntimeException failed) {
                LOG.debug("A call could not be cancelled: {}", failed.getClass().getName());
              }
            },
            "ladle-cancel");
    thread.setDaemon(true);
    thread.start();
  }
}
