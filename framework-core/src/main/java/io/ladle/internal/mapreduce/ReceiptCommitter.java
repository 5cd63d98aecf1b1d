package io.ladle.internal.mapreduce;

import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Commits in two steps: a task hands in a receipt, and the job publishes one receipt for each task.
 * A receipt belongs to the run, so a new application master finds it where it is.
 */
public abstract class ReceiptCommitter extends OutputCommitter {

  @Override
  public final void setupTask(TaskAttemptContext task) {}

  @Override
  public final boolean isCommitJobRepeatable(JobContext job) {
    return true;
  }

  @Override
  public final boolean isRecoverySupported(JobContext job) {
    return true;
  }

  @Override
  public final void recoverTask(TaskAttemptContext task) {}
}
