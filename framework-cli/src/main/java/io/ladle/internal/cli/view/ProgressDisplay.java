package io.ladle.internal.cli.view;

import io.ladle.api.job.Progress;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Shows a job's progress: a bar on a terminal, and elsewhere a plain line now and then. */
public final class ProgressDisplay implements Consumer<Progress>, AutoCloseable {

  private static final String ERASE_LINE = "\r\u001b[K";
  private static final int BAR = 20;
  private static final Duration FIRST_LINE = Duration.ofSeconds(2);
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);

  private final Terminal terminal;
  private final LongSupplier nanoClock;
  private final long started;
  private Duration nextLine = FIRST_LINE;
  private boolean drawn;

  public ProgressDisplay(Terminal terminal, LongSupplier nanoClock) {
    this.terminal = terminal;
    this.nanoClock = nanoClock;
    started = nanoClock.getAsLong();
  }

  @Override
  public void accept(Progress progress) {
    Duration elapsed = Duration.ofNanos(nanoClock.getAsLong() - started);
    if (progress.retry().isPresent()) {
      close();
      terminal.warn(List.of(progress.retry().get()));
      terminal.err().flush();
    } else if (terminal.interactive()) {
      terminal.err().print(ERASE_LINE + bar(progress) + describe(progress, elapsed));
      terminal.err().flush();
      drawn = true;
    } else if (elapsed.compareTo(nextLine) >= 0) {
      nextLine = elapsed.plus(BETWEEN_LINES);
      terminal.err().println(describe(progress, elapsed));
    }
  }

  /** The total is a guess, so the bar is full only when the rows are really in. */
  private static String bar(Progress progress) {
    if (progress.estimatedRows() <= 0 && !progress.publishing()) {
      return "";
    }
    long percent =
        progress.publishing()
            ? 100
            : Math.min(99, 100 * progress.rows() / progress.estimatedRows());
    int filled = (int) (percent * BAR / 100);
    return "[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " + percent + "% ";
  }

  private static String describe(Progress progress, Duration elapsed) {
    String rows = Words.count(progress.rows(), "row");
    if (progress.publishing()) {
      return rows + ", publishing";
    }
    if (progress.rows() == 0) {
      return "waiting for the first rows, " + Words.time(elapsed);
    }
    double perSecond = progress.rows() * 1000.0 / Math.max(1, elapsed.toMillis());
    long left = progress.estimatedRows() - progress.rows();
    return rows
        + ", "
        + Words.number(Math.round(perSecond))
        + "/s"
        + (left > 0
            ? ", " + Words.time(Duration.ofMillis(Math.round(left * 1000.0 / perSecond))) + " left"
            : "");
  }

  @Override
  public void close() {
    if (drawn) {
      terminal.err().print(ERASE_LINE);
      terminal.err().flush();
    }
  }
}
