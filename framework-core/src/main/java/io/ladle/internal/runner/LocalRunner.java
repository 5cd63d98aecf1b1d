package io.ladle.internal.runner;

import io.ladle.internal.mapreduce.LocalHost;
import io.ladle.internal.plan.Parallelism;
import io.ladle.internal.plan.Run;
import io.ladle.internal.s3.S3Shipment;
import io.ladle.internal.scratch.ScratchFolders;
import io.ladle.internal.task.RetryPolicy;
import io.ladle.internal.task.WorkFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Runs a job on Hadoop's local runner, on every core, with its files in a temporary folder. */
public final class LocalRunner implements Runner {

  private static final String LOCAL_MAPS = "mapreduce.local.map.tasks.maximum";

  private static final Set<String> DEFAULTS =
      Set.of("core-default.xml", "mapred-default.xml", "yarn-default.xml");
  private static final Pattern READ_ON_SUBMIT =
      Pattern.compile(
          "mapreduce\\.(job|client|framework)\\.|fs\\.(default|Abstract)|hadoop\\.tmp|io\\.");

  private final Path scratch;
  private final LocalHost host;
  private final WorkFolder work;
  private final int slots;

  public LocalRunner(List<Run> runs, RetryPolicy policy) throws IOException {
    Run run = runs.get(0);
    scratch = ScratchFolders.create();
    Path folder = Files.createDirectory(scratch.resolve("work"));
    work =
        new WorkFolder(
            new org.apache.hadoop.fs.Path(folder.toUri()), run.setting().hadoop(), run.json());
    host = new LocalHost(runs, work, policy);
    slots = Parallelism.of(run.setting().hadoop()).slots();
  }

  /** Makes {@code file:} paths plain files, unless the configuration says what they are. */
  public static void usePlainFiles(Configuration hadoop) {
    if (hadoop.get("fs.file.impl") == null) {
      hadoop.set("fs.file.impl", PlainLocalFileSystem.class.getName());
      // The JVM-wide cache may hold another kind, and must not be given this one.
      hadoop.setBoolean("fs.file.impl.disable.cache", true);
    }
  }

  @Override
  public WorkFolder work() {
    return work;
  }

  @Override
  public void submit(Job job) throws IOException, InterruptedException, ClassNotFoundException {
    Configuration hadoop = job.getConfiguration();
    hadoop.set("mapreduce.jobtracker.staging.root.dir", scratch.resolve("staging").toString());
    hadoop.set("mapreduce.cluster.local.dir", scratch.resolve("local").toString());
    int chosen = hadoop.getInt(LOCAL_MAPS, slots);
    int limit = hadoop.getInt(MRJobConfig.JOB_RUNNING_MAP_LIMIT, 0);
    hadoop.setInt(LOCAL_MAPS, limit > 0 ? Math.min(limit, chosen) : chosen);
    hadoop.setIfUnset("mapreduce.local.reduce.tasks.maximum", Integer.toString(slots));
    hadoop.setLong(MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, 200);
    hadoop.setBoolean(Job.USED_GENERIC_PARSER, true);
    // With Kerberos, Hadoop wants a renewer for tokens even where there are none.
    hadoop.setIfUnset(YarnConfiguration.RM_PRINCIPAL, "local");
    dropIdleDefaults(hadoop);
    S3Shipment.takeSecrets(hadoop);
    hadoop.setClassLoader(host);
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(host);
    RunnerMetrics metrics = new RunnerMetrics();
    try (metrics) {
      job.submit();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  /**
   * Submitting writes the configuration out twice and parses it again, which takes a small job a
   * sixth of its time. The tasks load Hadoop's defaults afresh, so only those that submitting reads
   * need go along.
   */
  private static void dropIdleDefaults(Configuration hadoop) {
    for (String key : hadoop.getPropsWithPrefix("").keySet()) {
      String[] sources = hadoop.getPropertySources(key);
      if (sources != null
          && sources.length == 1
          && DEFAULTS.contains(sources[0])
          && !READ_ON_SUBMIT.matcher(key).lookingAt()) {
        hadoop.unset(key);
      }
    }
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofMillis(15);
  }

  /** The tasks see the cancellation themselves. Hadoop's kill would not wait for them to end. */
  @Override
  public void kill(Job job) {}

  @Override
  public void close() {
    host.close();
    FileUtil.fullyDelete(scratch.toFile());
  }
}
