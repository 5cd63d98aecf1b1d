package io.ladle.testkit;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.RunIds;
import io.ladle.api.position.Move;
import java.util.Optional;

/** The engine's side of one step of a run on a cluster, whose job allows no bad row. */
record StepContext(String runId, int task, int attempt, Optional<Move> move, int splits)
    implements PlainContext, PublishContext {
  StepContext(String runId, int task, int attempt) {
    this(runId, task, attempt, Optional.empty());
  }

  StepContext(String runId, int task, int attempt, Optional<Move> move) {
    this(runId, task, attempt, move, 1);
  }

  /** For a new run whose job sets {@code tasks}. */
  static StepContext ofTasks(int tasks) {
    return new StepContext(RunIds.next(), 0, 0, Optional.empty(), tasks);
  }

  @Override
  public int tasks(long estimatedBytes) {
    return splits;
  }

  @Override
  public boolean tasksAreExplicit() {
    return splits > 1;
  }

  @Override
  public void warn(String text, long count) {}

  @Override
  public void reject(int from, BadRow row) {
    reject(row);
  }

  @Override
  public void forgetRejects() {}
}
