package io.ladle.internal.engine;

import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The settings of a cluster that do not suit Ladle's tasks, and what stands in their place. */
final class TaskDefaults {

  /**
   * Stands for no timeout. Hadoop's own 0 makes a task wait for ever before its first report, for
   * which it is killed as stuck; and with an interval of reports set, 0 becomes twice that.
   */
  private static final Duration NO_TIMEOUT = Duration.ofDays(365);

  /** By default it would be a hundredth of the timeout. */
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(3);

  private TaskDefaults() {}

  static void applyTo(Configuration job) {
    // A second reader only slows the database down, and a first row may be hours away.
    setUnlessChosen(job, MRJobConfig.MAP_SPECULATIVE, "false");
    setUnlessChosen(job, MRJobConfig.TASK_TIMEOUT, "0");
    if (job.getLong(MRJobConfig.TASK_TIMEOUT, 0) <= 0) {
      job.setLong(MRJobConfig.TASK_TIMEOUT, NO_TIMEOUT.toMillis());
    }
    job.setIfUnset(
        MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, Long.toString(REPORT_INTERVAL.toMillis()));
    // Splits have no length, so any job would pass for a tiny one: run in turn, with no retries.
    setUnlessChosen(job, MRJobConfig.JOB_UBERTASK_ENABLE, "false");
  }

  /** Replaces what a file of defaults says, and keeps what the job or the program has set. */
  private static void setUnlessChosen(Configuration job, String key, String value) {
    String[] sources = job.getPropertySources(key);
    if (sources == null || sources[sources.length - 1].endsWith(".xml")) {
      job.set(key, value);
    }
  }
}
