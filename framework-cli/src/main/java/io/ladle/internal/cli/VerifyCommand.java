package io.ladle.internal.cli;

import io.ladle.api.job.JobSpec;
import io.ladle.internal.cli.view.ProgressDisplay;
import io.ladle.internal.cli.view.VerdictView;
import io.ladle.internal.spec.JobParser;
import io.ladle.internal.verify.Verdict;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Compare what a job's sink holds with its source.")
final class VerifyCommand extends Subcommand {
  @Mixin private JobFile job = new JobFile();

  private List<Verdict> verdicts = List.of();

  @Override
  void run(Workbench bench) {
    JobSpec spec = job.parse(bench, JobParser::withoutSinkCheck);
    try (ProgressDisplay progress = bench.progress()) {
      verdicts = bench.engine().verify(spec, progress, bench.cancellation());
    }
    bench.show(verdicts, VerdictView::json, VerdictView::print);
  }

  @Override
  Exit exit() {
    return Exit.of(verdicts);
  }
}
