package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.Context;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;

/** Counts the tries at one piece of work, and waits between them for longer each time. */
final class Retries {
  private static final int MOST_TRIES = 8;
  private static final long FIRST_PAUSE_MILLIS = 25;

  private int failures;

  /** Work that is safe to repeat. */
  @FunctionalInterface
  interface Try {
    void run() throws IOException;
  }

  /** Repeats work until it succeeds, the job is stopped, or there have been enough tries. */
  static void repeat(Context context, Try work) throws IOException {
    Retries retries = new Retries();
    AtomicBoolean stopped = new AtomicBoolean();
    Closeable watch = context.onCancel(() -> stopped.set(true));
    try (watch) {
      while (true) {
        try {
          work.run();
          return;
        } catch (IOException e) {
          if (stopped.get() || !retries.again()) {
            throw e;
          }
        }
      }
    }
  }

  /** After a failure: waits and says to try again, unless there have been enough tries. */
  boolean again() throws InterruptedIOException {
    if (++failures >= MOST_TRIES) {
      return false;
    }
    long pause = FIRST_PAUSE_MILLIS << failures;
    // Two sides of a deadlock must not come back in step.
    pause(ThreadLocalRandom.current().nextLong(pause / 2, pause));
    return true;
  }

  static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while waiting to try again");
    }
  }
}
