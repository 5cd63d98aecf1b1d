package io.ladle.internal.engine;

import io.ladle.api.LadleException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.connector.Lease;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Progress;
import io.ladle.internal.message.Failures;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.PlannedSink;
import io.ladle.internal.plan.Planner;
import io.ladle.internal.plugin.PluginJar;
import io.ladle.internal.runner.ClusterRunner;
import io.ladle.internal.runner.LocalRunner;
import io.ladle.internal.runner.Runner;
import io.ladle.internal.task.Receipt;
import io.ladle.internal.task.RejectsFolder;
import io.ladle.internal.task.Run;
import io.ladle.internal.task.WorkFolder;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a planned job: it prepares the sink, runs the tasks, and learns the outcome. */
final class JobRun {

  private static final Logger LOG = LoggerFactory.getLogger(JobRun.class);

  private final Run run;
  private final Planner.Planned planned;
  private final List<PluginJar> plugins;
  private final Consumer<Progress> listener;
  private final List<String> warnings = new ArrayList<>();

  JobRun(Run run, Planner.Planned planned, List<PluginJar> plugins, Consumer<Progress> listener) {
    this.run = run;
    this.planned = planned;
    this.plugins = plugins;
    this.listener = listener;
    warnings.addAll(planned.plan().warnings());
  }

  /** Lets go of something whose loss cannot change the outcome. */
  static void release(Closeable held) {
    try {
      held.close();
    } catch (IOException | RuntimeException failed) {
      LOG.warn("Something could not be released: {}", failed.getClass().getName());
    }
  }

  /**
   * Runs the job.
   *
   * @param started the {@link System#nanoTime} at which planning began
   */
  JobReport run(long started) throws IOException {
    Runner runner = openRunner();
    try {
      PlannedSink<?, ?> sink = run.sink();
      JobSpec.Rejects allowed = run.job().rejects();
      Optional<RejectsFolder> rejects =
          allowed == null ? Optional.empty() : Optional.of(new RejectsFolder(run, allowed));
      Optional<Throwable> failure;
      Lease alive = Lease.NONE;
      try {
        if (rejects.isPresent()) {
          rejects.get().prepare();
        }
        alive = sink.prepare(run.context());
        failure =
            new JobWatch(run, planned.plan(), runner, listener)
                .run(List.of(planned.lease(), alive));
      } catch (IOException | RuntimeException | FSError unprepared) {
        // No task has run, so the outcome is known even if the sink cannot be reached.
        release(() -> sink.settle(run.context().unstoppable()));
        rejects.ifPresent(folder -> release(folder::clear));
        throw Failures.forUser(
            run.context().cancellation().reason().orElse(unprepared), run.secrets().redaction());
      }
      try {
        Optional<Throwable> outcome =
            run.job().direct()
                ? settleDirect(sink, failure, runner.work())
                : settle(sink, failure, runner.work());
        return conclude(outcome, runner.work(), rejects, started);
      } finally {
        release(alive);
        if (failure.orElse(null) instanceof JobWatch.Interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    } finally {
      release(runner);
    }
  }

  private Runner openRunner() throws IOException {
    try {
      return planned.plan().local() ? new LocalRunner(run) : new ClusterRunner(run, plugins);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new LadleException("the job was stopped", interrupted);
    }
  }

  /** Asks the sink what came of the run: nothing if the rows were published, or else the reason. */
  private Optional<Throwable> settle(
      PlannedSink<?, ?> sink, Optional<Throwable> failure, WorkFolder work) {
    try {
      return sink.settle(run.context().unstoppable())
          ? Optional.empty()
          : failure.or(
              () ->
                  Optional.of(
                      new LadleException(
                          "the job ended, but the sink has no record of its commit")));
    } catch (IOException | RuntimeException | FSError unsettled) {
      String why = run.secrets().redaction().redact(Failures.describe(unsettled));
      if (failure.isEmpty()) {
        warnings.add(
            "the rows were published, but tidying up failed (" + why + "); run ladle cleanup");
        return failure;
      }
      if (cannotPublish(work)) {
        return Optional.of(
            new LadleException(
                Failures.describe(failure.get())
                    + "\nNothing was published, but tidying up failed too ("
                    + why
                    + "); run ladle cleanup.",
                failure.get()));
      }
      throw new UnknownOutcomeException(
          "it is not known whether run %s published its rows to %s: %s\nBefore that: %s\n"
                  .formatted(
                      run.job().runId(),
                      planned.plan().sink().subject(),
                      why,
                      Failures.describe(failure.get()))
              + "Nothing was cleaned up. Look at the target before you run the job again; ladle cleanup"
              + " removes what is left.",
          unsettled);
    }
  }

  /** Publishing needs every task's receipt, and stops at this process's cancellation. */
  private boolean cannotPublish(WorkFolder work) {
    try {
      return planned.plan().local() && !work.hasWinners(run.job().tasks());
    } catch (IOException unknown) {
      return false;
    }
  }

  /** With no commit point, the tasks' receipts say what came of the run. */
  private Optional<Throwable> settleDirect(
      PlannedSink<?, ?> sink, Optional<Throwable> failure, WorkFolder work) throws IOException {
    if (failure.isEmpty()) {
      return failure;
    }
    release(() -> sink.settle(run.context().unstoppable()));
    return new DirectOutcome(run.job().tasks(), work.receipts(), work.landing())
        .after(failure.get());
  }

  private JobReport conclude(
      Optional<Throwable> failure, WorkFolder work, Optional<RejectsFolder> rejects, long started)
      throws IOException {
    if (failure.isPresent()) {
      // In a direct load, the tasks that finished have landed, and their bad rows must be kept.
      rejects.ifPresent(
          folder ->
              release(
                  () -> {
                    if (run.job().direct()) {
                      folder.join(work.receipts());
                    }
                    folder.clear();
                  }));
      throw Failures.forUser(failure.get(), run.secrets().redaction());
    }
    List<Receipt> winners = work.receipts();
    RejectsFolder.Joined joined = RejectsFolder.Joined.NONE;
    if (rejects.isPresent()) {
      try {
        joined = rejects.get().join(winners);
        rejects.get().clear();
      } catch (IOException | FSError unjoined) {
        warnings.add(
            "the rejected rows are still in the run's hidden folder: "
                + Failures.describe(unjoined));
      }
    }
    return report(winners, joined, Duration.ofNanos(System.nanoTime() - started));
  }

  private JobReport report(List<Receipt> winners, RejectsFolder.Joined rejects, Duration elapsed) {
    List<JobReport.Task> tasks = new ArrayList<>();
    Map<String, Long> counted = new LinkedHashMap<>();
    for (Receipt winner : winners) {
      long refused = rejects.refused().getOrDefault(winner.task(), 0L);
      tasks.add(
          new JobReport.Task(
              winner.read(),
              winner.written() - refused,
              winner.rejected() + refused,
              Duration.ofMillis(winner.millis())));
      winner.warnings().forEach((text, count) -> counted.merge(text, count, Long::sum));
    }
    counted.forEach((text, count) -> warnings.add(text + ": " + count));
    JobPlan plan = planned.plan();
    return new JobReport(
        plan.name(),
        run.job().runId(),
        plan.source(),
        plan.sink(),
        tasks,
        warnings,
        rejects.file(),
        elapsed);
  }
}
