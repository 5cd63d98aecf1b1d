package io.ladle.internal.program;

import io.ladle.api.InvalidJobException;
import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContext;
import org.apache.hadoop.mapred.OutputCommitter;
import org.apache.hadoop.mapred.TaskAttemptContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/** {@link ProgramCommitter} for the {@code mapred} API, in which the job names its committer. */
public final class MapredCommitter extends OutputCommitter {

  private final ProgramCommitter committer = new ProgramCommitter();

  /** Refuses a job that would write rows and never publish them. */
  public static void require(JobConf job) {
    String key = "mapred.output.committer.class";
    if (!MapredCommitter.class.getName().equals(job.get(key))) {
      throw new InvalidJobException(
          key,
          "is not Ladle's; call the setOutput of Ladle's format, and set no committer after it");
    }
  }

  /** The context of the attempt that a task's configuration belongs to. */
  public static org.apache.hadoop.mapreduce.TaskAttemptContext attemptOf(JobConf task) {
    return new TaskAttemptContextImpl(
        task, TaskAttemptID.forName(task.get(MRJobConfig.TASK_ATTEMPT_ID)));
  }

  @Override
  public void setupJob(JobContext job) throws IOException {
    committer.setupJob(job);
  }

  @Override
  public void setupTask(TaskAttemptContext task) {
    committer.setupTask(task);
  }

  @Override
  public boolean needsTaskCommit(TaskAttemptContext task) {
    return committer.needsTaskCommit(task);
  }

  @Override
  public void commitTask(TaskAttemptContext task) throws IOException {
    committer.commitTask(task);
  }

  @Override
  public void abortTask(TaskAttemptContext task) throws IOException {
    committer.abortTask(task);
  }

  @Override
  public void commitJob(JobContext job) throws IOException {
    committer.commitJob(job);
  }

  @Override
  public void abortJob(JobContext job, int state) throws IOException {
    committer.abortJob(job, JobStatus.State.FAILED);
  }

  @Override
  public boolean isCommitJobRepeatable(JobContext job) {
    return committer.isCommitJobRepeatable(job);
  }

  @Override
  public boolean isRecoverySupported(JobContext job) {
    return committer.isRecoverySupported(job);
  }
}
