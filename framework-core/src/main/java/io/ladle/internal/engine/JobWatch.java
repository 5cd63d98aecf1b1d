package io.ladle.internal.engine;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.Retry;
import io.ladle.api.job.Progress;
import io.ladle.internal.mapreduce.BatchInputFormat;
import io.ladle.internal.mapreduce.BatchOutputFormat;
import io.ladle.internal.mapreduce.MergeShuffle;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.JobScope;
import io.ladle.internal.plan.Leases;
import io.ladle.internal.runner.Runner;
import io.ladle.internal.task.RetryPolicy;
import io.ladle.internal.task.WorkFolder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Submits a run's MapReduce job, and watches it until it ends or is stopped. */
final class JobWatch {

  private static final Logger LOG = LoggerFactory.getLogger(JobWatch.class);
  private static final long RENEW_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long PROGRESS_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long STOP_NANOS = TimeUnit.SECONDS.toNanos(20);

  private final JobScope scope;
  private final JobPlan plan;
  private final Runner runner;
  private final RetryPolicy policy;
  private final Consumer<Progress> listener;
  private final Cancellation cancellation;

  JobWatch(
      JobScope scope,
      JobPlan plan,
      Runner runner,
      RetryPolicy policy,
      Consumer<Progress> listener) {
    this.policy = policy;
    this.scope = scope;
    this.plan = plan;
    this.runner = runner;
    this.listener = listener;
    cancellation = scope.cancellation();
  }

  /**
   * Runs the job while renewing some leases.
   *
   * @return why it failed, if it did; only the sink can say whether it published all the same
   */
  Optional<Throwable> run(List<Lease> leases) {
    Job job;
    try {
      cancellation.check();
      job = define();
      runner.submit(job);
    } catch (IOException
        | InterruptedException
        | ClassNotFoundException
        | RuntimeException
        | FSError failed) {
      return Optional.of(cancellation.reason().orElse(failed));
    }
    try {
      return watch(job, leases);
    } catch (IOException | InterruptedException | RuntimeException failed) {
      cancellation.cancel(failed instanceof InterruptedException ? new Interrupted() : failed);
      stop(job);
      return cancellation.reason();
    } finally {
      Leases.release(job::close);
    }
  }

  /** The calling thread was interrupted, and must be told so again when the run has cleaned up. */
  static final class Interrupted extends LadleException {
    private static final long serialVersionUID = 1L;

    Interrupted() {
      super("the job was stopped");
    }
  }

  private Job define() throws IOException {
    Job job = Job.getInstance(scope.setting().hadoop(), "ladle " + plan.name());
    Configuration hadoop = job.getConfiguration();
    scope.secrets().hadoop().keySet().forEach(hadoop::unset);
    job.setInputFormatClass(BatchInputFormat.class);
    job.setOutputFormatClass(BatchOutputFormat.class);
    job.setNumReduceTasks(0);
    if (plan.reducers() > 0) {
      MergeShuffle.addTo(job, plan.reducers(), plan.local());
    }
    BatchInputFormat.setSplits(job, plan.maps(), scope.json());
    plan.concurrency().ifPresent(limit -> hadoop.setInt(MRJobConfig.JOB_RUNNING_MAP_LIMIT, limit));
    TaskDefaults.applyTo(hadoop);
    if (plan.direct()) {
      hadoop.setInt(MRJobConfig.MR_AM_MAX_ATTEMPTS, 1);
      job.setSpeculativeExecution(false);
      job.setMaxMapAttempts(1);
    }
    return job;
  }

  private Optional<Throwable> watch(Job job, List<Lease> leases)
      throws IOException, InterruptedException {
    WorkFolder work = runner.work();
    long renewed = System.nanoTime();
    long shown = renewed;
    // Once a cluster's job has ended, only a history server would answer for it.
    while (plan.local() || !work.isPublished()) {
      if (job.isComplete()) {
        return job.isSuccessful() ? Optional.empty() : Optional.of(failure(job));
      }
      cancellation.check();
      for (RetryPolicy.Request request : policy.takeRequests()) {
        // If the snapshot went with the task's connection, only a new run can help.
        renew(leases);
        show(job, Optional.of(request.notice()));
        request.grant();
      }
      long now = System.nanoTime();
      if (now - renewed > RENEW_NANOS) {
        renewed = now;
        renew(leases);
        for (WorkFolder.Fault fault : work.faults()) {
          if (fault.fatal()) {
            throw new LadleException(fault.message());
          }
        }
      }
      if (now - shown > PROGRESS_NANOS) {
        shown = now;
        show(job, Optional.empty());
      }
      Thread.sleep(runner.pollInterval().toMillis());
    }
    return Optional.empty();
  }

  private static void renew(List<Lease> leases) throws IOException {
    for (Lease lease : leases) {
      lease.renew();
    }
  }

  private void show(Job job, Optional<String> retry) throws IOException {
    Counters counters = job.getCounters();
    long rows = counters == null ? 0 : BatchInputFormat.rowsRead(counters);
    listener.accept(
        new Progress(rows, plan.estimatedRows(), runner.work().hasWinners(plan.pieces()), retry));
  }

  private Throwable failure(Job job) throws IOException, InterruptedException {
    Optional<Throwable> local = cancellation.reason();
    if (local.isPresent()) {
      return local.get();
    }
    List<WorkFolder.Fault> faults = runner.work().faults();
    Optional<WorkFolder.Fault> fatal = faults.stream().filter(WorkFolder.Fault::fatal).findFirst();
    if (fatal.isPresent()) {
      return new LadleException(fatal.get().message());
    }
    // A fault that an earlier attempt reported, and a later one got over, is not the cause.
    Optional<FailedAttempt> last = FailedAttempt.of(job);
    Optional<String> cause =
        Lists.reverse(faults).stream()
            .map(WorkFolder.Fault::message)
            .filter(message -> last.isEmpty() || last.get().diagnostics().contains(message))
            .findFirst()
            .or(() -> last.map(FailedAttempt::describe));
    if (cause.isPresent()) {
      // A cluster has used up its attempts on a fault that a later run may be spared.
      return new LadleException(cause.get(), new TransientException(cause.get(), null));
    }
    return new IOException(
        "Hadoop's job %s ended as %s; --verbose shows its log. %s"
            .formatted(
                job.getJobID(),
                job.getJobState(),
                job.getStatus().getFailureInfo().replaceFirst("^NA$", ""))
            .strip());
  }

  /** Ends the job, and gives its tasks a while to let go of the sink. */
  private void stop(Job job) {
    long since = System.nanoTime();
    try {
      runner.kill(job);
      while (plan.local() && !job.isComplete() && System.nanoTime() - since < STOP_NANOS) {
        Uninterruptibles.sleepUninterruptibly(runner.pollInterval());
      }
      if (plan.local() && !job.isComplete()) {
        // A task that is still there may yet land its rows.
        cancellation.limitRetry(Retry.NEVER);
      }
    } catch (IOException | RuntimeException unreachable) {
      LOG.warn("The job may still be running, but it can no longer publish", unreachable);
    }
  }
}
