package io.ladle.internal.file;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Risk;
import io.ladle.api.connector.TaskContext;
import java.io.Closeable;

/** Stands for a task where a format is used outside any. The run itself reports bad rows. */
public record NoTask(Context run) implements TaskContext {
  @Override
  public String runId() {
    return run.runId();
  }

  @Override
  public boolean allowsRejects() {
    return run.allowsRejects();
  }

  @Override
  public boolean allows(Risk risk) {
    return run.allows(risk);
  }

  @Override
  public Closeable onCancel(Closeable action) {
    return run.onCancel(action);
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
  public void warn(String text, long count) {}

  @Override
  public void reject(BadRow row) {}
}
