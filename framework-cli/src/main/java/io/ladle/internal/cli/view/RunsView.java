package io.ladle.internal.cli.view;

import io.ladle.api.job.JobReport;
import io.ladle.api.job.Progress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The runs of a job that repeats. As text: the first success in full, and then a line for each run
 * that moves rows, fails or recovers. As JSON: each run on one line.
 */
public final class RunsView implements Consumer<Progress> {

  private final Terminal terminal;
  private final boolean json;
  private @Nullable ProgressDisplay progress;
  private List<String> warnings = List.of();
  private boolean hasSucceeded;
  private boolean isFailing;

  public RunsView(Terminal terminal, boolean json) {
    this.terminal = terminal;
    this.json = json;
  }

  @Override
  public void accept(Progress now) {
    if (progress == null) {
      progress = new ProgressDisplay(terminal, System::nanoTime);
    }
    progress.accept(now);
  }

  /** Takes the progress bar away. */
  public void endProgress() {
    if (progress != null) {
      progress.close();
      progress = null;
    }
  }

  public void succeeded(Instant started, JobReport report) {
    if (json) {
      terminal.jsonLine(ReportView.json(report));
    } else if (!hasSucceeded) {
      ReportView.print(report, terminal);
    } else {
      if (isFailing || report.rowsRead() > 0) {
        terminal
            .out()
            .println(
                time(started)
                    + " "
                    + ReportView.headline(report)
                    + (report.rowsRejected() == 0
                        ? ""
                        : "; " + Words.number(report.rowsRejected()) + " rejected"));
      }
      terminal.warn(report.warnings().stream().filter(text -> !warnings.contains(text)).toList());
    }
    warnings = report.warnings();
    hasSucceeded = true;
    isFailing = false;
  }

  /** Says that a run has failed, and that another will follow. */
  public void failed(Instant started, String message) {
    terminal.warn(
        List.of("the run of " + time(started) + " failed, and the job goes on: " + message));
    isFailing = true;
  }

  private static String time(Instant started) {
    return started.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
