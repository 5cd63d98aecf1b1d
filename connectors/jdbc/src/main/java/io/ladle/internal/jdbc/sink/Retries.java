package io.ladle.internal.jdbc.sink;

import java.io.InterruptedIOException;
import java.util.concurrent.ThreadLocalRandom;

/** Counts the tries at one piece of work, and waits between them for longer each time. */
final class Retries {
  private static final int MOST_TRIES = 8;
  private static final long FIRST_PAUSE_MILLIS = 25;

  private int failures;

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
