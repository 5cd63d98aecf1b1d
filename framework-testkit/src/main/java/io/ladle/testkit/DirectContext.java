package io.ladle.testkit;

import io.ladle.api.InvalidJobException;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;

/** The engine's side of a source that a test calls directly. */
final class DirectContext implements PlainContext {
  private final int tasks;
  private final OptionalInt rowLimit;
  private final List<Closeable> actions = new CopyOnWriteArrayList<>();

  DirectContext(int tasks, OptionalInt rowLimit) {
    this.tasks = tasks;
    this.rowLimit = rowLimit;
  }

  void stop() throws IOException {
    for (Closeable action : actions) {
      action.close();
    }
  }

  @Override
  public Closeable onCancel(Closeable action) {
    actions.add(action);
    return () -> actions.remove(action);
  }

  @Override
  public String runId() {
    return "directsourcerun0";
  }

  @Override
  public int tasks(long estimatedBytes) {
    return tasks;
  }

  @Override
  public int threads() {
    return 2;
  }

  @Override
  public boolean tasksAreExplicit() {
    return true;
  }

  @Override
  public OptionalInt rowLimit() {
    return rowLimit;
  }

  @Override
  public InvalidJobException invalid(String key, String message) {
    return new InvalidJobException("$.source." + key, message);
  }

  @Override
  public int task() {
    return 0;
  }

  @Override
  public int attempt() {
    return 0;
  }

  @Override
  public void warn(String text, long count) {
    throw new AssertionError("a warning needs a whole job to report it: " + text);
  }
}
