package io.ladle.internal.spec;

import io.ladle.api.connector.Risk;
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
      Option.text("name", "What the job is called in reports and on the cluster.");
  static final Option<Integer> TASKS =
      Option.integer(
          "tasks", "The number of splits. By default it follows the source's size.", 1, 10_000);
  static final Option<Integer> RETRIES =
      Option.integer(
          "retries",
          "How often a job in one process tries again after a fault that may pass; 2 by default.",
          0,
          100);
  static final Option<Integer> REJECTS_MAX =
      Option.integer("max", "The most bad rows that the job may have.", 0, Integer.MAX_VALUE)
          .required();
  static final Option<String> REJECTS_PATH =
      Option.text("path", "The folder for bad rows and their reasons.")
          .where(path -> !path.isBlank(), "a path")
          .required();
  static final Option<Options> REJECTS =
      Option.group(
          "rejects",
          "Sets bad rows aside. Without it, the first one fails the job.",
          List.of(REJECTS_MAX, REJECTS_PATH));
  static final Option<Integer> CONNECTIONS =
      Option.integer(
          "connections",
          "The most connections to the source at once, and as many to the sink.",
          2,
          10_000);
  static final Option<Integer> ROWS_PER_SECOND =
      Option.integer(
          "rowsPerSecond",
          "The most rows that all tasks together read in a second.",
          1,
          Integer.MAX_VALUE);
  static final Option<Options> LIMITS =
      Option.group(
          "limits", "Bounds that protect a server.", List.of(CONNECTIONS, ROWS_PER_SECOND));
  static final Option<String> STATE =
      Option.text("state", "The folder for incremental positions; by default the sink keeps them.")
          .where(path -> !path.isBlank(), "a path");
  static final Option<Map<String, String>> HADOOP =
      Option.textMap("hadoop", "Properties laid over Hadoop's configuration.").secret();

  static final Option<Set<Risk>> ALLOW =
      Option.choices("allow", "Risks that the job takes, where a run would stop.", Risk.class);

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
