package io.ladle.internal.engine;

import com.google.common.collect.Lists;
import io.ladle.api.LadleException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.Retry;
import io.ladle.api.job.JobReport;
import io.ladle.internal.message.Failures;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.JobScope;
import io.ladle.internal.plan.Leases;
import io.ladle.internal.plan.Run;
import io.ladle.internal.runner.ClusterRunner;
import io.ladle.internal.runner.LocalRunner;
import io.ladle.internal.runner.Runner;
import io.ladle.internal.task.Coordinator;
import io.ladle.internal.task.RetryPolicy;
import io.ladle.internal.task.WorkFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FSError;

/** One run of a planned job: it prepares the sink, runs the tasks, and learns the outcome. */
final class JobRun {

  private final JobScope scope;
  private final List<Run> runs;
  private final JobPlan planned;
  private final Optional<StateFolder> state;
  private final RepeatedRun job;
  private final List<TableRun> tables = new ArrayList<>();

  JobRun(JobScope scope, JobPlan planned, Optional<StateFolder> state, RepeatedRun job) {
    this.scope = scope;
    this.planned = planned;
    this.state = state;
    this.job = job;
    runs = scope.runs(planned.tables());
  }

  JobReport run() throws IOException {
    if (planned.direct() || planned.reducers() > 0) {
      // What a failed attempt gave to the target or to the shuffle cannot be told from the next's.
      scope.cancellation().limitRetry(Retry.RUN);
    }
    Runner runner = openRunner(runs, planned, job.policy());
    try {
      Coordinator coordinator = new Coordinator(runs, runner.work(), planned.local());
      for (Run run : runs) {
        tables.add(new TableRun(run, coordinator, job));
      }
      Lease alive = prepare(coordinator);
      Optional<Throwable> failure = Optional.empty();
      try {
        failure =
            new JobWatch(scope, planned, runner, job.policy(), job.listener())
                .run(List.of(planned.lease(), alive));
        return conclude(failure, runner.work());
      } finally {
        Leases.release(alive);
        if (failure.orElse(null) instanceof JobWatch.Interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    } finally {
      Leases.release(runner);
    }
  }

  static Runner openRunner(List<Run> runs, JobPlan planned, RetryPolicy policy) throws IOException {
    try {
      return planned.local() ? new LocalRunner(runs, policy) : new ClusterRunner(runs);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new LadleException("the job was stopped", interrupted);
    }
  }

  private Lease prepare(Coordinator coordinator) {
    Lease alive = Lease.NONE;
    try {
      for (TableRun table : tables) {
        table.prepareRejects();
      }
      alive = coordinator.prepare();
      if (state.isPresent()) {
        state.get().begin(planned.tables());
      }
      return alive;
    } catch (IOException | RuntimeException | FSError unprepared) {
      // No task has run, so the outcome is known even if the sink cannot be reached.
      tables.forEach(TableRun::abandon);
      Leases.release(alive);
      throw scope.explain(unprepared);
    }
  }

  private JobReport conclude(Optional<Throwable> failure, WorkFolder work) throws IOException {

    List<Optional<Throwable>> outcomes = new ArrayList<>();
    // Tables that were created last, which may refer to earlier ones, are given up first.
    for (TableRun table : Lists.reverse(tables)) {
      outcomes.add(0, table.settle(failure));
    }
    Map<String, Boolean> known = new HashMap<>();
    List<JobReport> landed = new ArrayList<>();
    for (int i = 0; i < tables.size(); i++) {
      if (!(outcomes.get(i).orElse(null) instanceof UnknownOutcomeException)) {
        known.put(runs.get(i).plan().runId(), outcomes.get(i).isEmpty());
      }
      if (outcomes.get(i).isEmpty()) {
        landed.add(tables.get(i).report(work));
      }
    }
    // If this fails, the next run asks the sink.
    state.ifPresent(folder -> Leases.release(() -> folder.end(known)));
    if (!landed.isEmpty() || known.size() < tables.size()) {
      planned.lease().landed(landed.size() == tables.size());
    }
    if (landed.size() < tables.size()) {
      Throwable reason =
          planned.many()
              ? TableOutcomes.failure(failure, planned.tables(), outcomes, landed)
              : outcomes.get(0).orElseThrow();
      throw Failures.forUser(reason, scope.secrets().redaction());
    }
    for (Run run : runs) {
      Optional<String> undone = work.undone(run.plan().runId());
      if (undone.isPresent()) {
        throw Failures.forUser(
            TableOutcomes.unfinished(undone.get(), failure, landed), scope.secrets().redaction());
      }
    }
    return planned.many()
        ? TableOutcomes.report(
            planned.name(), landed, Duration.ofNanos(System.nanoTime() - job.started()))
        : landed.get(0);
  }
}
