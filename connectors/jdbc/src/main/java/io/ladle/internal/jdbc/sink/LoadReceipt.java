package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.table.JointSink.Staged;
import java.io.IOException;
import java.util.List;

/**
 * What one attempt wrote.
 *
 * @param mark what its staged rows are marked with. Marks of different tasks are in their order
 * @param rows how many there are
 * @param skipped how many changed nothing, if they went straight to the target
 * @param rising the span of their keys if those {@linkplain RisingKeys rose}, or else none
 */
record LoadReceipt(long mark, long rows, long skipped, List<RisingKeys.Span> rising) {
  private static final long MARKS_PER_TASK = 1_000_000;

  LoadReceipt(long mark, long rows, long skipped) {
    this(mark, rows, skipped, List.of());
  }

  /** Tells the engine of the rows that the tasks themselves saw a table skip. */
  static void reportSkipped(Staged<LoadPlan, LoadReceipt> table) throws IOException {
    List<Long> byTask = table.receipts().stream().map(LoadReceipt::skipped).toList();
    table.context().skipped(byTask.stream().mapToLong(Long::longValue).sum(), byTask);
  }

  /**
   * What an attempt's deletes are marked with, so that they are never taken for its rows. A mirror
   * of all rows has no deletes, and marks the keys of its bad rows so.
   */
  static long ofDeletes(long mark) {
    return ~mark;
  }

  static long mark(TaskContext context) {
    if (context.attempt() >= MARKS_PER_TASK) {
      throw new LadleException("a task has had more attempts than a load can tell apart");
    }
    return context.task() * MARKS_PER_TASK + context.attempt();
  }
}
