package io.ladle.internal.cli;

import io.ladle.JobReader;
import io.ladle.api.InvalidJobException;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.cli.view.PreviewView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Show a job's first rows as the sink would get them.")
final class PreviewCommand extends Subcommand {

  private static final int MOST_ROWS = 10_000;

  @Mixin private JobFile job = new JobFile();

  @Option(
      names = {"-n", "--rows"},
      paramLabel = "N",
      description = "How many rows (default 10).")
  private int rows = 10;

  @Override
  void run(Workbench bench) {
    if (rows < 1 || rows > MOST_ROWS) {
      throw new InvalidJobException("--rows", "expected a number from 1 to " + MOST_ROWS);
    }
    JobSpec spec = job.parse(bench, JobReader::withoutSinkCheck);
    bench.show(
        bench.ladle().preview(spec, rows),
        PreviewView::json,
        (preview, terminal) -> PreviewView.print(preview, terminal, Tty.columns()));
  }
}
