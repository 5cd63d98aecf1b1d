package io.ladle.internal.cli;

import io.ladle.Ladle;
import io.ladle.MetricsFile;
import io.ladle.api.InvalidJobException;
import io.ladle.api.job.RunOutcome;
import io.ladle.internal.cli.view.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag {@code --metrics}. A run's outcome stands whether or not its metrics can be written. */
final class MetricsFlag {

  @Option(
      names = "--metrics",
      paramLabel = "FILE",
      description = "After each run, write rows, duration and lag there, as Prometheus text.")
  private @Nullable Path path;

  private @Nullable MetricsFile file;

  /** Refuses a path that cannot take them, before the job starts. */
  void open() {
    try {
      file = path == null ? null : MetricsFile.open(path);
    } catch (IOException unfit) {
      throw new InvalidJobException(
          "--metrics", String.valueOf(Ladle.redactor().explain(unfit).getMessage()));
    }
  }

  /**
   * Records a run.
   *
   * @param named whether the job could be read, so that the outcome has its name
   */
  void record(RunOutcome run, boolean named, Terminal terminal) {
    try {
      if (file != null && named) {
        file.record(run);
      } else if (file != null) {
        file.recordUnnamed(run);
      }
    } catch (IOException failed) {
      terminal.warn(
          List.of(
              "the metrics were not written: " + Ladle.redactor().explain(failed).getMessage()));
    }
  }
}
