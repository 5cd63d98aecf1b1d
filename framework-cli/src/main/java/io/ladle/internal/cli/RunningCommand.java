package io.ladle.internal.cli;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.RunOutcome;
import io.ladle.api.job.Verdict;
import io.ladle.api.job.VerifiedRun;
import io.ladle.internal.cli.view.ProgressDisplay;
import io.ladle.internal.cli.view.ReportPage;
import io.ladle.internal.cli.view.ReportView;
import io.ladle.internal.cli.view.RunsView;
import io.ladle.internal.cli.view.Terminal;
import io.ladle.internal.cli.view.VerdictView;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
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

  @Option(
      names = "--every",
      paramLabel = "TIME",
      description = "Run again at this interval, such as 30s or 5m, until stopped.")
  private @Nullable String every;

  @Mixin private RefreshFlag refresh = new RefreshFlag();
  @Mixin private MetricsFlag metrics = new MetricsFlag();

  private List<Verdict> verdicts = List.of();

  /** The job to run. */
  abstract JobSpec job(Workbench bench, RefreshFlag refresh) throws IOException;

  @Override
  final void run(Workbench bench) throws IOException {
    Optional<PageFile> file = Optional.ofNullable(page).map(PageFile::new);
    Optional<Duration> interval = Optional.ofNullable(every).map(Interval::parse);
    if (verify && interval.isPresent()) {
      throw new InvalidJobException(
          "--verify", "does not go with --every; run ladle verify once the source is at rest");
    }
    metrics.open();
    Instant started = Instant.now();
    JobSpec spec;
    try {
      spec = job(bench, refresh).withFullRefresh(refresh.isGiven());
    } catch (LadleException unread) {
      metrics.record(RunOutcome.of("job", started, unread, true), false, bench.terminal());
      throw unread;
    }
    if (interval.isPresent()) {
      repeat(bench, spec, interval.get(), file);
      return;
    }
    JobReport report;
    try {
      report = verify ? runAndVerify(bench, spec) : bench.run(spec);
    } catch (LadleException failure) {
      keep(RunOutcome.of(spec.name(), started, failure, true), file, bench.terminal());
      throw failure;
    }
    keep(RunOutcome.of(started, report), file, bench.terminal());
    bench.show(
        report,
        this::json,
        (shown, terminal) -> {
          ReportView.print(shown, terminal);
          VerdictView.print(verdicts, terminal);
        });
  }

  /** The failure that ends the job is shown as any other command's. */
  private void repeat(Workbench bench, JobSpec spec, Duration interval, Optional<PageFile> file) {
    Terminal terminal = bench.terminal();
    RunsView view = new RunsView(terminal, bench.json());
    Consumer<RunOutcome> outcomes =
        run -> {
          view.endProgress();
          keep(run, file, terminal);
          run.report().ifPresent(report -> view.succeeded(run.started(), report));
          run.failure()
              .filter(failure -> !run.last())
              .ifPresent(
                  failure -> {
                    view.failed(run.started(), String.valueOf(failure.getMessage()));
                    if (bench.json()) {
                      terminal.jsonLine(
                          new FailureReport(failure, Exit.of(failure)).document(terminal));
                    }
                  });
        };
    try {
      bench.ladle().repeat(spec, interval, outcomes, view).await();
    } finally {
      view.endProgress();
    }
  }

  /** Writes the page and the metrics, in which a target that differs is no success. */
  private void keep(RunOutcome run, Optional<PageFile> file, Terminal terminal) {
    file.ifPresent(
        to ->
            to.write(
                run.report()
                    .map(report -> ReportPage.of(report, run.started(), verdicts))
                    .orElseGet(
                        () ->
                            ReportPage.ofFailure(
                                run.name(),
                                run.started(),
                                terminal
                                    .advice()
                                    .apply(
                                        String.valueOf(run.failure().orElseThrow().getMessage())))),
                terminal));
    metrics.record(
        exit() == Exit.DONE
            ? run
            : RunOutcome.of(
                run.name(), run.started(), new LadleException("the target differs"), true),
        true,
        terminal);
  }

  @Override
  boolean printsLines() {
    return every != null;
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
