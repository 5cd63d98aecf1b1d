package io.ladle.internal.program;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.api.LadleException;
import io.ladle.api.connector.Lease;
import io.ladle.internal.mapreduce.ReceiptCommitter;
import io.ladle.internal.message.Failures;
import io.ladle.internal.plan.Leases;
import io.ladle.internal.task.Coordinator;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits a program's output. No client of Ladle's watches such a job, so this takes all of the
 * {@link Coordinator}'s steps.
 */
public final class ProgramCommitter extends ReceiptCommitter {

  private static final Logger LOG = LoggerFactory.getLogger(ProgramCommitter.class);
  private static final String PREPARED = "prepared";
  private static final String SETTLED = "settled";
  private static final Duration CREDENTIALS_POLL = Duration.ofMillis(5);
  private static final int CREDENTIALS_POLLS = 12_000;

  private Lease lease = Lease.NONE;

  @Override
  public void setupJob(JobContext job) throws IOException {
    if (!ProgramShipment.isShipped(job.getConfiguration())) {
      awaitCredentials(job);
    }
    OutputRun output = OutputRun.of(job);
    output.endpointJob().inWorker(() -> prepare(output));
  }

  /** The local runner gives a job its credentials just after it has started the job's thread. */
  private static void awaitCredentials(JobContext job) throws IOException {
    JobSession session = OutputRun.session(job);
    if (job.getConfiguration() instanceof JobConf own) {
      for (int polls = 0;
          polls < CREDENTIALS_POLLS && TokenCache.getShuffleSecretKey(own.getCredentials()) == null;
          polls++) {
        Uninterruptibles.sleepUninterruptibly(CREDENTIALS_POLL);
      }
      session.credentials.addAll(own.getCredentials());
    }
  }

  /** A second application master carries the first one's run on. */
  private Lease prepare(OutputRun output) throws IOException {
    if (!isMarked(output, PREPARED)) {

      files(output).mkdirs(output.work().path());
      lease = output.coordinator().prepare();
      output.endpointJob().session.leases.add(lease);
      mark(output, PREPARED);
    }
    return lease;
  }

  @Override
  public boolean needsTaskCommit(TaskAttemptContext task) {
    return OutputRun.writes(task, task.getTaskAttemptID());
  }

  @Override
  public void commitTask(TaskAttemptContext task) throws IOException {
    AttemptOutput.of(task).commit();
    abortTask(task);
  }

  @Override
  public void abortTask(TaskAttemptContext task) throws IOException {
    AttemptOutput open = OutputRun.session(task).attempts.remove(task.getTaskAttemptID());
    if (open != null) {
      Leases.release(open);
    }
  }

  @Override
  public void commitJob(JobContext job) throws IOException {
    OutputRun output = OutputRun.of(job);
    output.endpointJob().inWorker(() -> publish(output));
  }

  private boolean publish(OutputRun output) throws IOException {
    if (!output.work().isPublished()) {
      try {
        output.coordinator().publish();
      } catch (IOException | RuntimeException failed) {
        Optional<Throwable> failure = settle(output, Optional.of(failed)).failure();
        if (failure.isPresent()) {
          throw new IOException(Failures.describe(failure.get()), failure.get());
        }
        output.work().markPublished();
        return true;
      }
    }
    if (!output.run().plan().direct() && !isTidyAfterCommit(output)) {
      LOG.warn("The rows were published, but tidying up failed; run ladle cleanup");
    }
    return true;
  }

  private boolean isTidyAfterCommit(OutputRun output) {
    try {
      return isMarked(output, SETTLED) || settle(output, Optional.empty()).untidy().isEmpty();
    } catch (IOException | RuntimeException unmarked) {
      return false;
    }
  }

  private Coordinator.Outcome settle(OutputRun output, Optional<Throwable> failure)
      throws IOException {
    try {
      Coordinator.Outcome outcome = output.coordinator().settle(output.run(), failure);
      if (outcome.untidy().isEmpty()) {
        mark(output, SETTLED);
      }
      return outcome;
    } finally {
      output.endpointJob().session.leases.remove(lease);
      Leases.release(lease);
      lease = Lease.NONE;
    }
  }

  @Override
  public void abortJob(JobContext job, JobStatus.State state) throws IOException {
    OutputRun output = OutputRun.of(job);
    JobSession session = output.endpointJob().session;
    session.cancellation.cancel();
    session.abandonAttempts();
    output.endpointJob().inWorker(() -> isMarked(output, SETTLED) || abort(output));
  }

  /** Hadoop tells only that the job failed, so whatever it leaves at the target is logged. */
  private boolean abort(OutputRun output) throws IOException {
    Coordinator.Outcome outcome =
        settle(output, Optional.of(new LadleException("The job has failed.")));
    if (output.run().plan().direct()) {
      outcome.failure().ifPresent(partial -> LOG.error("{}", Failures.describe(partial)));
    }
    if (outcome.untidy().isPresent()) {
      throw new IOException(
          "tidying up failed (" + outcome.untidy().get() + "); run ladle cleanup");
    }
    return true;
  }

  private static boolean isMarked(OutputRun output, String step) throws IOException {
    return files(output).exists(new Path(output.work().path(), step));
  }

  private static void mark(OutputRun output, String step) throws IOException {
    files(output).create(new Path(output.work().path(), step)).close();
  }

  private static FileSystem files(OutputRun output) throws IOException {
    return output.work().path().getFileSystem(output.run().setting().hadoop());
  }
}
