package io.ladle.internal.mapreduce;

import io.ladle.internal.task.Coordinator;
import java.io.IOException;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.jspecify.annotations.Nullable;

/** Commits one of Ladle's jobs. Its client sets up and cleans up, as it outlives the master. */
final class SinkCommitter extends ReceiptCommitter {

  private @Nullable TaskRun task;

  /** The attempt that this committer serves. */
  TaskRun task(TaskAttemptContext context) throws IOException {
    if (task == null) {
      TaskAttemptID id = context.getTaskAttemptID();
      task = new TaskRun(Host.of(context), id.getId());
    }
    return task;
  }

  @Override
  public void setupJob(JobContext job) {}

  @Override
  public boolean needsTaskCommit(TaskAttemptContext context) {
    return true;
  }

  @Override
  public void commitTask(TaskAttemptContext context) throws IOException {
    TaskRun running = task(context);
    running.serve(running::commit);
  }

  @Override
  public void abortTask(TaskAttemptContext context) throws IOException {
    if (task != null) {
      task.abandon();
    }
  }

  @Override
  public void commitJob(JobContext job) throws IOException {
    Host host = Host.of(job);
    host.guardCall(() -> new Coordinator(host.runs(), host.work(), true).publish());
  }
}
