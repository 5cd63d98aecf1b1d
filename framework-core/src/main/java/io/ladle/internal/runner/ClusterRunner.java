package io.ladle.internal.runner;

import io.ladle.internal.kerberos.Login;
import io.ladle.internal.kerberos.LoginCheck;
import io.ladle.internal.mapreduce.ContainerHost;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.scratch.ScratchFolders;
import io.ladle.internal.task.WorkFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;

/** Runs a job on a cluster, which needs nothing of Ladle's: the job brings its jars and plugins. */
public final class ClusterRunner implements Runner {

  private final List<Run> runs;
  private final WorkFolder work;

  public ClusterRunner(List<Run> runs) throws IOException, InterruptedException {
    this.runs = runs;
    Run run = runs.get(0);
    Configuration hadoop = run.setting().hadoop();
    if (Login.isWanted(hadoop)) {
      LoginCheck.require();
    }
    Cluster cluster = new Cluster(hadoop);
    try {
      org.apache.hadoop.fs.Path staging = JobSubmissionFiles.getStagingDir(cluster, hadoop);
      FileSystem fs = staging.getFileSystem(hadoop);
      work =
          new WorkFolder(
              ScratchFolders.create(fs, staging, run.plan().runId()), hadoop, run.json());
    } finally {
      cluster.close();
    }
  }

  @Override
  public WorkFolder work() {
    return work;
  }

  @Override
  public void submit(Job job) throws IOException, InterruptedException, ClassNotFoundException {
    ContainerHost.store(job, runs, work);
    for (Run run : runs) {
      DelegationTokens.forContainers(run, job.getCredentials(), job.getConfiguration());
    }
    Path scratch = ScratchFolders.create();
    try {
      Extensions extensions = runs.get(0).setting().extensions();
      new Shipment(scratch, extensions.usedPlugins(), extensions).addTo(job.getConfiguration());
      job.submit();
    } finally {
      FileUtil.fullyDelete(scratch.toFile());
    }
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofMillis(500);
  }

  @Override
  public void kill(Job job) throws IOException {
    job.killJob();
  }

  @Override
  public void close() throws IOException {
    work.delete();
  }
}
