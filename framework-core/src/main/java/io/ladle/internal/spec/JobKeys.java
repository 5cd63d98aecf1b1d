package io.ladle.internal.spec;

import io.ladle.api.connector.Risk;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;

/** The keys at the top of a job, beside its source, transforms and sink. */
public final class JobKeys {

  static final Option<String> NAME =
      Option.text(
          "name",
          "What the job is called in reports, in metrics and on the cluster. By default it is the name of the job's file.");
  static final Option<Integer> TASKS =
      Option.integer(
          "tasks",
          "How many parts to split the source into, each for one task. By default this follows the source's size.",
          1,
          10_000);
  static final Option<Integer> RETRIES =
      Option.integer(
              "retries",
              "How many more times a job that runs in one process tries after a temporary failure, such as a lost connection.",
              0,
              100)
          .orElse(JobSpec.DEFAULT_RETRIES);
  static final Option<Integer> REJECTS_MAX =
      Option.integer(
              "max",
              "The most bad rows to set aside. One more fails the job.",
              0,
              Integer.MAX_VALUE)
          .required();
  static final Option<String> REJECTS_PATH =
      Option.text("path", "The folder that gets a file of the bad rows, with the reason for each.")
          .where(path -> !path.isBlank(), "a path")
          .required();
  static final Option<Options> REJECTS =
      Option.group(
          "rejects",
          "Sets bad rows aside and goes on. Without it, the first bad row fails the job.",
          List.of(REJECTS_MAX, REJECTS_PATH));
  static final Option<Integer> CONNECTIONS =
      Option.integer(
          "connections",
          "The most connections to open to the source at once. The sink has the same limit.",
          2,
          10_000);
  static final Option<Integer> ROWS_PER_SECOND =
      Option.integer(
          "rowsPerSecond",
          "The most rows that all tasks together may read in a second.",
          1,
          Integer.MAX_VALUE);
  static final Option<Options> LIMITS =
      Option.group(
          "limits",
          "Limits the load that the job puts on its servers.",
          List.of(CONNECTIONS, ROWS_PER_SECOND));
  static final Option<String> STATE =
      Option.text(
              "state",
              "A folder in which an incremental job records how far it has read. By default that is stored with the target.")
          .where(path -> !path.isBlank(), "a path");
  static final Option<Map<String, String>> HADOOP =
      Option.textMap(
              "hadoop", "Hadoop properties for this job, which override those of the cluster.")
          .secret();

  static final Option<Set<Risk>> ALLOW =
      Option.choices(
          "allow",
          "The risks that the job accepts, each of which would otherwise stop it.",
          Risk.class);

  /** The Hadoop property that adds to {@code allow}, for Sqoop lines and MapReduce programs. */
  static final String ALLOW_PROPERTY = "ladle.allow";

  /** The Hadoop property that stands in for {@code retries}, for Sqoop lines and whole sites. */
  static final String RETRIES_PROPERTY = "ladle.retries";

  /** The Hadoop property for the pause before the first retry. */
  static final String PAUSE_PROPERTY = "ladle.retry.pause";

  private JobKeys() {}

  /** The pause before a job's first retry. */
  public static Duration firstPause(Configuration hadoop) {
    return Duration.ofMillis(
        hadoop.getTimeDuration(PAUSE_PROPERTY, 2, TimeUnit.SECONDS, TimeUnit.MILLISECONDS));
  }

  public static List<Option<?>> all() {
    return List.of(NAME, TASKS, RETRIES, REJECTS, LIMITS, STATE, ALLOW, HADOOP);
  }
}
