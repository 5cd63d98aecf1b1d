package io.ladle.internal.cli;

import io.ladle.internal.cli.view.PlanView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Show a job's columns, splits and guarantees, and move nothing.")
final class PlanCommand extends Subcommand {

  @Mixin private JobFile job = new JobFile();

  @Override
  void run(Workbench bench) {
    bench.show(
        bench.engine().plan(job.parse(bench), bench.cancellation()),
        PlanView::json,
        PlanView::print);
  }
}
