package io.ladle.internal.cli;

import com.google.common.base.Throwables;
import io.ladle.internal.message.Secrets;
import java.io.PrintWriter;
import java.time.temporal.ChronoUnit;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** The log of Hadoop, PF4J and the drivers: silent, or with {@code --verbose} free of secrets. */
final class Log extends Handler {

  private final PrintWriter err;
  private volatile Secrets secrets = Secrets.NONE;

  Log(PrintWriter err) {
    this.err = err;
  }

  /** Makes this the process's only log. */
  void install(boolean verbose) {
    LogManager.getLogManager().reset();
    Logger root = Logger.getLogger("");
    root.setLevel(verbose ? Level.INFO : Level.OFF);
    if (verbose) {
      root.addHandler(this);
    }
  }

  void hide(Secrets more) {
    secrets = more;
  }

  Secrets secrets() {
    return secrets;
  }

  @Override
  public void publish(LogRecord entry) {
    Throwable thrown = entry.getThrown();
    err.println(
        secrets.redact(
            "%s %s %s: %s%s"
                .formatted(
                    entry.getInstant().truncatedTo(ChronoUnit.MILLIS),
                    entry.getLevel(),
                    entry.getLoggerName(),
                    new SimpleFormatter().formatMessage(entry),
                    thrown == null ? "" : "\n" + Throwables.getStackTraceAsString(thrown))));
  }

  @Override
  public void flush() {
    err.flush();
  }

  @Override
  public void close() {
    flush();
  }
}
