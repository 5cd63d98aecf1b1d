package io.ladle.internal.cli;

import com.google.common.collect.ImmutableMap;
import io.ladle.JobReader;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.cli.view.PlanView;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Show a job's columns, splits and guarantees, and move nothing.")
final class PlanCommand extends Subcommand {

  @Mixin private JobFile job = new JobFile();
  @Mixin private RefreshFlag refresh = new RefreshFlag();

  @Option(
      names = "--ddl",
      paramLabel = "hive",
      description = "Print only the CREATE EXTERNAL TABLE for the job's files.")
  private @Nullable String ddl;

  @Override
  void run(Workbench bench) throws IOException {
    if (ddl != null) {
      printDdl(bench, ddl);
      return;
    }
    JobSpec spec = job.parse(bench, refresh::setUp).withFullRefresh(refresh.isGiven());
    bench.show(bench.ladle().plan(spec), PlanView::json, PlanView::print);
  }

  private void printDdl(Workbench bench, String language) throws IOException {
    List<String> statements =
        bench.ladle().ddl(job.parse(bench, JobReader::withoutSinkCheck), language);
    bench.show(
        statements,
        all -> ImmutableMap.of("status", "planned", "ddl", all),
        (all, terminal) -> all.forEach(terminal.out()::println));
  }
}
