package io.ladle.internal.engine;

import com.google.common.collect.ListMultimap;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.LeaseGroup;
import io.ladle.api.connector.ReadableSink;
import io.ladle.api.data.DataType;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Progress;
import io.ladle.api.job.Verdict;
import io.ladle.api.option.Options;
import io.ladle.internal.message.Failures;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.JobScope;
import io.ladle.internal.plan.Leases;
import io.ladle.internal.plan.Parallelism;
import io.ladle.internal.plan.PlannedPart;
import io.ladle.internal.plan.ReadBack;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.RunContext;
import io.ladle.internal.plan.SplitAssigner;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.plan.TransformChain;
import io.ladle.internal.runner.Runner;
import io.ladle.internal.task.RejectsFolder;
import io.ladle.internal.task.RetryPolicy;
import io.ladle.internal.task.TaskReceipt;
import io.ladle.internal.verify.Comparison;
import io.ladle.internal.verify.Digest;
import io.ladle.internal.verify.DigestRequest;
import io.ladle.internal.verify.DigestSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Compares the tables of a planned job with what its sink holds, reading both in MapReduce jobs.
 */
record Verification(JobSpec spec, JobScope scope, JobPlan planned, Consumer<Progress> listener) {

  private record Pair(TablePlan source, TablePlan sink, Comparison comparison) {}

  List<Verdict> run() throws IOException {
    try (LeaseGroup held = new LeaseGroup()) {
      List<Pair> pairs = new ArrayList<>();
      for (TablePlan table : planned.tables()) {
        TablePlan copy = ReadBack.plan(table, planned.many(), spec, scope, held);
        pairs.add(new Pair(table, copy, comparison(table, copy)));
      }
      for (List<Pair> open = pairs;
          !open.isEmpty();
          open = open.stream().filter(pair -> !pair.comparison().isDone()).toList()) {
        ask(open, held);
      }
      return pairs.stream().map(pair -> pair.comparison().verdict()).toList();
    }
  }

  private Comparison comparison(TablePlan table, TablePlan copy) throws IOException {
    List<String> key = List.of();
    Map<String, DataType> arrays = Map.of();
    if (scope.setting().sink(spec.sink().type()) instanceof ReadableSink sink) {
      Options options = scope.secrets().thaw(table.writing().sink());
      key = sink.key(options);
      arrays = sink.arrays(options, RunContext.start(false, spec.allow(), scope.cancellation()));
    }
    return new Comparison(
        table.name(), table.sinkSchema(), copy.sourceSchema(), key, masked(table), arrays);
  }

  private Set<String> masked(TablePlan table) {
    return new TransformChain(table.transforms(), table.sourceSchema(), scope).lineage().standIns();
  }

  private void ask(List<Pair> pairs, Lease held) throws IOException {
    List<TablePlan> sides = new ArrayList<>();
    for (Pair pair : pairs) {
      sides.add(pair.source().into(digesting(pair.comparison().ofSource())));
      sides.add(pair.sink().into(digesting(pair.comparison().ofSink())));
    }
    ListMultimap<String, TaskReceipt> receipts = read(sides, held);
    for (Pair pair : pairs) {
      List<TaskReceipt> ofSource = receipts.get(pair.source().runId());
      pair.comparison().rejected(ofSource.stream().mapToLong(TaskReceipt::rejected).sum());
      pair.comparison().answer(digest(ofSource), digest(receipts.get(pair.sink().runId())));
    }
  }

  private PlannedPart digesting(DigestRequest question) throws IOException {
    return new PlannedPart("", DigestSink.NAME, Map.of(), scope.json().write(question));
  }

  private Digest digest(List<TaskReceipt> receipts) throws IOException {
    List<Digest> parts = new ArrayList<>();
    for (TaskReceipt receipt : receipts) {
      parts.add(scope.json().read(receipt.sink(), Digest.class));
    }
    return Digest.of(parts);
  }

  private ListMultimap<String, TaskReceipt> read(List<TablePlan> sides, Lease held)
      throws IOException {
    List<JobPlan.Share> maps =
        SplitAssigner.assign(sides, spec.tasks(), Parallelism.of(scope.setting().hadoop()));
    JobPlan job =
        new JobPlan(
            "verify " + planned.name(), true, sides, maps, planned.concurrency(), Lease.NONE);
    List<Run> runs = scope.runs(sides);
    try (Runner runner = JobRun.openRunner(runs, job, RetryPolicy.none())) {
      Optional<Throwable> failure =
          new JobWatch(
                  scope,
                  job,
                  runner,
                  RetryPolicy.none(),
                  progress ->
                      listener.accept(
                          new Progress(progress.rows(), progress.estimatedRows(), false)))
              .run(List.of(planned.lease(), held));
      if (failure.isPresent()) {
        throw Failures.forUser(failure.get(), scope.secrets().redaction());
      }
      return runner.work().receipts();
    } finally {
      for (Run run : runs) {
        RejectsFolder.of(run).ifPresent(folder -> Leases.release(folder::clear));
      }
    }
  }
}
