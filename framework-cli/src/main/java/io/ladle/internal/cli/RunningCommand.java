package io.ladle.internal.cli;

import io.ladle.api.LadleException;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Verdict;
import io.ladle.api.job.VerifiedRun;
import io.ladle.internal.cli.view.ProgressDisplay;
import io.ladle.internal.cli.view.ReportPage;
import io.ladle.internal.cli.view.ReportView;
import io.ladle.internal.cli.view.VerdictView;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that runs a job and reports on it. */
abstract class RunningCommand extends Subcommand {
  @Option(
      names = "--verify",
      description = "Then compare the sink with the source, on the run's own snapshot.")
  private boolean verify;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Write the report as a web page too.")
  private @Nullable Path page;

  @Mixin private RefreshFlag refresh = new RefreshFlag();

  private List<Verdict> verdicts = List.of();

  /** The job to run. */
  abstract JobSpec job(Workbench bench, RefreshFlag refresh) throws IOException;

  @Override
  final void run(Workbench bench) throws IOException {
    Optional<PageFile> file = Optional.ofNullable(page).map(PageFile::new);
    JobSpec spec = job(bench, refresh).withFullRefresh(refresh.isGiven());
    Instant started = Instant.now();
    JobReport report;
    try {
      report = verify ? runAndVerify(bench, spec) : bench.run(spec);
    } catch (LadleException failure) {
      String message = bench.terminal().advice().apply(String.valueOf(failure.getMessage()));
      file.ifPresent(
          to -> to.write(ReportPage.ofFailure(spec.name(), started, message), bench.terminal()));
      throw failure;
    }
    file.ifPresent(to -> to.write(ReportPage.of(report, started, verdicts), bench.terminal()));
    bench.show(
        report,
        this::json,
        (shown, terminal) -> {
          ReportView.print(shown, terminal);
          VerdictView.print(verdicts, terminal);
        });
  }

  private JobReport runAndVerify(Workbench bench, JobSpec spec) {
    try (ProgressDisplay progress = bench.progress()) {
      VerifiedRun run = bench.ladle().runAndVerify(spec, progress);
      verdicts = run.verdicts();
      return run.report();
    }
  }

  private Object json(JobReport report) {
    Map<String, Object> document = ReportView.json(report);
    if (verify) {
      document.put("verify", VerdictView.json(verdicts));
      if (exit() == Exit.DIFFERENT) {
        document.put("status", "different");
      }
    }
    return document;
  }

  @Override
  Exit exit() {
    return Exit.of(verdicts);
  }
}
