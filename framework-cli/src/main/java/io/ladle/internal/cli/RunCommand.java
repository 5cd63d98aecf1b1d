package io.ladle.internal.cli;

import io.ladle.api.job.JobSpec;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Run a job.")
final class RunCommand extends RunningCommand {
  @Mixin private JobFile job = new JobFile();

  @Override
  JobSpec job(Workbench bench, RefreshFlag refresh) {
    JobSpec spec = job.parse(bench, refresh::setUp);
    bench.leaveOutputTo(spec.sink().options().asMap());
    return spec;
  }
}
