package io.ladle.internal.program;

import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.task.Coordinator;
import io.ladle.internal.task.WorkFolder;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * The run of a program's sink, as a task or the committer sees it. Its work folder lies in the
 * job's own, which Hadoop keeps across application masters and removes at the very end.
 */
record OutputRun(EndpointJob endpointJob, Run run, WorkFolder work) {

  static OutputRun of(JobContext job) throws IOException {
    Configuration hadoop = job.getConfiguration();
    EndpointJob endpointJob = new EndpointJob(ProgramOutput.of(hadoop), job, session(job));
    return endpointJob.inWorker(
        () -> {
          int reduces = job.getNumReduceTasks();
          int tasks = reduces > 0 ? reduces : hadoop.getInt(MRJobConfig.NUM_MAPS, 0);
          TablePlan plan =
              endpointJob.json.read(hadoop.getRaw(ProgramOutput.PLAN), TablePlan.class);
          Run run = endpointJob.thaw(plan.withTasks(tasks));
          Path folder = new Path(JobSession.folder(hadoop).orElseThrow(), "ladle-work");
          return new OutputRun(
              endpointJob, run, new WorkFolder(folder, run.setting().hadoop(), endpointJob.json));
        });
  }

  Coordinator coordinator() {
    return new Coordinator(List.of(run), work, true);
  }

  static JobSession session(JobContext job) throws IOException {
    Configuration hadoop = job.getConfiguration();
    if (hadoop.getRaw(ProgramOutput.PLAN) == null || JobSession.folder(hadoop).isEmpty()) {
      throw new IOException(
          "Ladle's OutputFormat works only as the main output of a job that Hadoop's own client"
              + " submits, and with its own committer");
    }
    return JobSession.ofWorker(hadoop);
  }

  /** Whether an attempt is at one of the tasks that write the job's output. */
  static boolean writes(JobContext job, TaskAttemptID attempt) {
    return attempt.getTaskType() == (job.getNumReduceTasks() > 0 ? TaskType.REDUCE : TaskType.MAP);
  }
}
