package io.ladle.internal.jdbc;

import java.time.Duration;
import java.util.concurrent.Semaphore;

/** What all of a job's logins to one server share in a process. Safe for threads. */
final class Logins {
  private static final Duration BRIEF = Duration.ofSeconds(1);

  private final Semaphore spare = new Semaphore(1, true);
  private boolean hasAnswered;
  private boolean silent;
  private long silentSince;
  private long lastTried;

  /** The permit for the one connection that is opened to look after the others. */
  Semaphore spare() {
    return spare;
  }

  /** Whether any login has succeeded, which shows that the URL is right. */
  synchronized boolean hasAnswered() {
    return hasAnswered;
  }

  synchronized void answered() {
    hasAnswered = true;
    silent = false;
  }

  /** Notes that a login had no answer in the time that it waited. */
  synchronized void unanswered(Duration waited) {
    lastTried = System.nanoTime();
    if (!silent) {
      silent = true;
      silentSince = lastTried - waited.toNanos();
    }
  }

  /**
   * How long the next login may take. Logins to a silent server share one stall timeout, so that
   * the tries at cleaning up do not each wait in full.
   */
  synchronized Duration patience(Duration login, Duration stall) {
    long now = System.nanoTime();
    silent &= now - lastTried < login.plus(stall).toNanos();
    if (!silent) {
      return login;
    }
    long left = stall.toNanos() - (now - silentSince);
    return Duration.ofNanos(Math.min(login.toNanos(), Math.max(BRIEF.toNanos(), left)));
  }
}
