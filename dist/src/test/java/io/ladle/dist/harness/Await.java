package io.ladle.dist.harness;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Waits for something that another process does. */
public final class Await {
  /** Only a hang takes this long, even on a busy machine. */
  static final Duration PATIENCE = Duration.ofMinutes(5);

  private Await() {}

  /** Returns once the condition holds. */
  public static void until(String what, Callable<Boolean> condition) throws Exception {
    Instant limit = Instant.now().plus(PATIENCE);
    while (!condition.call()) {
      if (Instant.now().isAfter(limit)) {
        throw new AssertionError("Gave up waiting until " + what);
      }
      Thread.sleep(100);
    }
  }
}
