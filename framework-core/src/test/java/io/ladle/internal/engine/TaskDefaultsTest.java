package io.ladle.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.util.MRJobConfUtil;
import org.junit.jupiter.api.Test;

class TaskDefaultsTest {
  private static final String SITE = "mapred-site.xml";

  private final Configuration job = new JobConf();

  /** The application master raises the timeout to twice the interval of reports. */
  private Duration timeout() {
    return Duration.ofMillis(
        Math.max(job.getLong(MRJobConfig.TASK_TIMEOUT, -1), 2 * interval().toMillis()));
  }

  private Duration interval() {
    return Duration.ofMillis(MRJobConfUtil.getTaskProgressReportInterval(job));
  }

  @Test
  void aTaskReportsEveryFewSecondsAndMayWaitLongForARow() {
    TaskDefaults.applyTo(job);

    assertThat(interval()).isEqualTo(Duration.ofSeconds(3));
    assertThat(timeout()).isEqualTo(Duration.ofDays(365));
  }

  @Test
  void aClustersIntervalOfReportsDoesNotBecomeTheTimeout() {
    job.set(MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, "5000", SITE);
    TaskDefaults.applyTo(job);

    assertThat(interval()).isEqualTo(Duration.ofSeconds(5));
    assertThat(timeout()).isEqualTo(Duration.ofDays(365));
  }

  @Test
  void aJobsOwnTimeoutOfZeroDoesNotSilenceItsTasks() {
    job.set(MRJobConfig.TASK_TIMEOUT, "0");
    TaskDefaults.applyTo(job);

    assertThat(interval()).isEqualTo(Duration.ofSeconds(3));
    assertThat(timeout()).isEqualTo(Duration.ofDays(365));
  }

  @Test
  void aClustersUberModeIsTurnedOff() {
    job.set(MRJobConfig.JOB_UBERTASK_ENABLE, "true", SITE);
    TaskDefaults.applyTo(job);

    assertThat(job.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, true)).isFalse();
  }

  @Test
  void whatTheJobSetsStays() {
    job.set(MRJobConfig.TASK_TIMEOUT, "60000");
    job.set(MRJobConfig.JOB_UBERTASK_ENABLE, "true");
    job.set(MRJobConfig.MAP_SPECULATIVE, "true");
    TaskDefaults.applyTo(job);

    assertThat(timeout()).isEqualTo(Duration.ofMinutes(1));
    assertThat(job.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)).isTrue();
    assertThat(job.getBoolean(MRJobConfig.MAP_SPECULATIVE, false)).isTrue();
  }
}
