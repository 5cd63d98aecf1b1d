package io.ladle.internal.cli;

import io.ladle.internal.cli.view.ReportView;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Run a job.")
final class RunCommand extends Subcommand {

  @Mixin private JobFile job = new JobFile();

  @Override
  void run(Workbench bench) {
    bench.show(bench.run(job.parse(bench)), ReportView::json, ReportView::print);
  }
}
