package io.ladle.internal.engine;

import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.slf4j.LoggerFactory;

/**
 * The attempt that ended a job on a cluster. Only Hadoop knows why if it failed outside Ladle's
 * code, as in the shuffle or when its container was killed.
 *
 * @param id the attempt
 * @param diagnostics what Hadoop says of it, with stack traces
 */
record FailedAttempt(TaskAttemptID id, String diagnostics) {
  private static final int EVENTS_AT_ONCE = 1000;
  private static final int MOST_LINES = 8;

  /** The last attempt of a task that has used up its tries, if Hadoop can still say. */
  static Optional<FailedAttempt> of(Job job) throws InterruptedException {
    try {
      int seen = 0;
      TaskCompletionEvent[] events;
      do {
        events = job.getTaskCompletionEvents(seen, EVENTS_AT_ONCE);
        seen += events.length;
        for (TaskCompletionEvent event : events) {
          if (event.getStatus() == TaskCompletionEvent.Status.TIPFAILED) {
            TaskAttemptID id = event.getTaskAttemptId();
            return Optional.of(
                new FailedAttempt(id, String.join("\n", job.getTaskDiagnostics(id))));
          }
        }
      } while (events.length > 0);
    } catch (IOException | RuntimeException gone) {
      LoggerFactory.getLogger(FailedAttempt.class).warn("The job's history cannot be read", gone);
    }
    return Optional.empty();
  }

  /** The cause for a user, and where to find the rest. */
  String describe() {
    String causes =
        diagnostics
            .lines()
            .filter(line -> !line.isBlank() && !Character.isWhitespace(line.charAt(0)))
            .distinct()
            .limit(MOST_LINES)
            .collect(Collectors.joining("\n"));
    return "the last try of a %s task failed: %s\nFor the log of %s, run: yarn logs -applicationId %s"
        .formatted(
            id.getTaskType().name().toLowerCase(Locale.ROOT),
            causes,
            id,
            TypeConverter.toYarn(id.getJobID()).getAppId());
  }
}
