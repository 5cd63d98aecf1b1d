package io.ladle.internal.engine;

import io.ladle.api.PartialLoadException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.connector.Retry;
import io.ladle.api.job.JobReport;
import io.ladle.internal.message.Failures;
import io.ladle.internal.plan.Leases;
import io.ladle.internal.plan.MergePlan;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.task.Coordinator;
import io.ladle.internal.task.RejectsFolder;
import io.ladle.internal.task.TaskReceipt;
import io.ladle.internal.task.WorkFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FSError;

/** The client's part in one table's run: its rejects, its outcome and its report. */
final class TableRun {
  private final Run run;
  private final TablePlan plan;
  private final Coordinator coordinator;
  private final RepeatedRun job;
  private final Optional<RejectsFolder> rejects;
  private final List<String> warnings;

  TableRun(Run run, Coordinator coordinator, RepeatedRun job) throws IOException {
    this.job = job;
    this.run = run;
    this.coordinator = coordinator;
    plan = run.plan();
    rejects = RejectsFolder.of(run);
    warnings = new ArrayList<>(plan.warnings());
  }

  void prepareRejects() throws IOException {
    if (rejects.isPresent()) {
      rejects.get().prepare();
    }
  }

  /** Removes what was prepared for tasks that never started. */
  void abandon() {
    try {
      coordinator.tidy(run);
    } catch (IOException | RuntimeException unreachable) {
      job.settleFirst(() -> coordinator.tidy(run));
    }
    rejects.ifPresent(folder -> Leases.release(folder::clear));
  }

  /**
   * Learns what came of the run.
   *
   * @param failure why the MapReduce job failed, if it did
   * @return nothing if the rows have landed, or else the reason
   */
  Optional<Throwable> settle(Optional<Throwable> failure) throws IOException {
    Coordinator.Outcome settled = coordinator.settle(run, failure);
    Optional<Throwable> outcome = settled.failure();
    if (outcome.map(TableRun::mayHaveLanded).orElse(true)) {
      run.context().limitRetry(Retry.NEVER);
    } else if (settled.untidy().isPresent()) {
      job.settleFirst(() -> coordinator.tidy(run));
    }
    settled
        .untidy()
        .ifPresent(
            why ->
                warnings.add(
                    "the rows were published, but tidying up failed ("
                        + why
                        + "); run ladle cleanup"));
    if (outcome.isPresent()
        && rejects.isPresent()
        && (plan.direct() || !(outcome.get() instanceof UnknownOutcomeException))) {
      Leases.release(
          () -> {
            // The bad rows of the tasks that have landed must be kept.
            if (plan.direct()) {
              rejects.get().join(coordinator.winners(run));
            }
            rejects.get().clear();
          });
    }
    return outcome;
  }

  private static boolean mayHaveLanded(Throwable failure) {
    return failure instanceof UnknownOutcomeException
        || (failure instanceof PartialLoadException partial && !partial.tasks().isEmpty());
  }

  /** Ends a run whose rows have landed. */
  JobReport report(WorkFolder work) throws IOException {
    List<TaskReceipt> winners = coordinator.winners(run);
    RejectsFolder.Joined joined = joinRejects(winners);
    WorkFolder.Skipped skipped = work.skipped(plan.runId());
    List<JobReport.Task> tasks = new ArrayList<>();
    Map<String, Long> counted = new LinkedHashMap<>();
    MergePlan merge = plan.merge();
    for (TaskReceipt winner : winners) {
      winner.warnings().forEach((text, count) -> counted.merge(text, count, Long::sum));
    }
    for (TaskReceipt winner : merge == null ? winners : winners.subList(0, merge.readers())) {
      long refused = joined.refused().getOrDefault(winner.task(), 0L);
      tasks.add(
          new JobReport.Task(
              winner.read(),
              winner.written() - refused - skipped.of(winner.task()),
              winner.rejected() + refused,
              Duration.ofMillis(winner.millis()),
              skipped.of(winner.task())));
    }
    warnings.addAll(work.warnings(plan.runId()));
    counted.forEach((text, count) -> warnings.add(text + ": " + count));
    return new JobReport(
        plan.name(),
        plan.runId(),
        plan.source(),
        plan.sink(),
        tasks,
        warnings,
        joined.file(),
        Duration.ofNanos(System.nanoTime() - job.started()),
        List.of(),
        skipped.rows(),
        job.policy().tries(),
        work.deleted(plan.runId()));
  }

  private RejectsFolder.Joined joinRejects(List<TaskReceipt> winners) {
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
    return joined;
  }
}
