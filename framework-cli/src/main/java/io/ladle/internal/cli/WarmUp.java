package io.ladle.internal.cli;

import java.lang.management.ManagementFactory;
import java.security.Security;

/**
 * Starts slow parts of the JDK that every job needs, on another core, while the command is read.
 */
final class WarmUp {
  private WarmUp() {}

  static void start() {
    Thread thread = new Thread(WarmUp::run, "ladle-warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  private static void run() {
    // For logging in, and for Hadoop's metrics.
    Security.getAlgorithms("Mac");
    ManagementFactory.getPlatformMBeanServer();
  }
}
