package io.ladle.internal.mapreduce;

import io.ladle.api.LadleException;
import io.ladle.internal.message.Failures;
import io.ladle.internal.plan.Run;
import io.ladle.internal.task.RetryPolicy;
import io.ladle.internal.task.WorkFolder;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.mapreduce.JobContext;

/** The process in which a task or a committer runs: the client's own, or a container. */
public sealed interface Host permits LocalHost, ContainerHost {

  /** A step of a task or of publishing. */
  @FunctionalInterface
  interface Step<T> {
    T run() throws IOException;
  }

  /** A step that gives nothing, such as one of Hadoop's calls. */
  @FunctionalInterface
  interface Call {
    void run() throws IOException;
  }

  /** The host of a task or of a job's committer. */
  static Host of(JobContext context) throws IOException {
    return context.getConfiguration().getClassLoader() instanceof LocalHost local
        ? local
        : new ContainerHost(context);
  }

  /** The run of each of the job's tables. */
  List<Run> runs();

  /** The first of them, for what they all share. */
  default Run run() {
    return runs().get(0);
  }

  WorkFolder work();

  /** When a task tries again by itself. In a container it leaves that to YARN. */
  default RetryPolicy policy() {
    return RetryPolicy.none();
  }

  /** Lets the client know why a step failed. */
  void report(Throwable error);

  /** Passes a task's failure on to Hadoop, unless this host has a better way to end the job. */
  default void fail(IOException failure) throws IOException {
    throw failure;
  }

  /**
   * Runs a step. Its failure goes to the client, and to Hadoop's log without its secrets. That
   * includes errors: Hadoop throws one for a full disk.
   */
  default <T> T guard(Step<T> step) throws IOException {
    try {
      return step.run();
    } catch (IOException | RuntimeException | Error error) {
      report(error);
      LadleException safe = Failures.forUser(error, run().secrets().redaction());
      throw new IOException(safe.getMessage(), safe.getCause());
    }
  }

  /** As {@link #guard}, for a step that gives nothing. */
  default void guardCall(Call call) throws IOException {
    guard(
        () -> {
          call.run();
          return this;
        });
  }
}
