package io.ladle.api.job;

import io.ladle.api.connector.Explanation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a job that succeeded did. It holds no secret.
 *
 * @param name the job's name
 * @param runId the run's id
 * @param source what was read, and the guarantee that held
 * @param sink what was written, and the guarantee that held
 * @param tasks the attempt that counted at each task, in the tasks' order
 * @param warnings what the user may not expect, from the plan and from the tasks
 * @param rejectsFile the file that holds the rejected rows, if there were any
 * @param elapsed the time from the start of planning to the end of the commit
 * @param tables for a job of many tables, the report of each under its name; or else none
 * @param rowsSkipped the rows that reached the target and changed nothing there: a trigger dropped
 *     them, or an update found no row with their key
 * @param tries 1, or more if a task or the whole run was tried again in this process. All else is
 *     of the attempts that counted
 * @param rowsDeleted the rows that a mirror deleted, if its sink counts them, as a database does
 */
public record JobReport(
    String name,
    String runId,
    Explanation source,
    Explanation sink,
    List<Task> tasks,
    List<String> warnings,
    Optional<String> rejectsFile,
    Duration elapsed,
    List<JobReport> tables,
    long rowsSkipped,
    int tries,
    OptionalLong rowsDeleted) {

  public JobReport {
    tasks = List.copyOf(tasks);
    warnings = List.copyOf(warnings);
    tables = List.copyOf(tables);
  }

  /** The rows in the source, rejected ones included. */
  public long rowsRead() {
    return tasks.stream().mapToLong(Task::rows).sum();
  }

  /** The rows that the target took: neither rejected nor skipped. */
  public long rowsWritten() {
    return tasks.stream().mapToLong(task -> task.rowsWritten() + task.rowsSkipped()).sum()
        - rowsSkipped;
  }

  /** The rows that were set aside. */
  public long rowsRejected() {
    return tasks.stream().mapToLong(Task::rowsRejected).sum();
  }

  /** The largest task's rows over the mean: 1 if the splits are perfectly even. */
  public double skew() {
    long largest = tasks.stream().mapToLong(Task::rows).max().orElse(0);
    return largest == 0 ? 1 : (double) largest * tasks.size() / rowsRead();
  }

  /**
   * One task's share.
   *
   * @param rows the rows in its split
   * @param rowsWritten those that the target took: neither rejected nor in {@code rowsSkipped}
   * @param rowsRejected those that were set aside
   * @param elapsed how long its attempt took
   * @param rowsSkipped those that changed nothing in the target. It is 0 in every task where the
   *     sink can count them only for the whole table
   */
  public record Task(
      long rows, long rowsWritten, long rowsRejected, Duration elapsed, long rowsSkipped) {}
}
