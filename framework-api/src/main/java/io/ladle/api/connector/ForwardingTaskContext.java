package io.ladle.api.connector;

import java.io.IOException;

/** An attempt as one of its stages sees it. Override what differs, such as {@link #reject}. */
public abstract class ForwardingTaskContext extends ForwardingContext implements TaskContext {
  private final TaskContext attempt;

  protected ForwardingTaskContext(TaskContext attempt) {
    super(attempt);
    this.attempt = attempt;
  }

  @Override
  public int task() {
    return attempt.task();
  }

  @Override
  public int attempt() {
    return attempt.attempt();
  }

  @Override
  public void warn(String text, long count) {
    attempt.warn(text, count);
  }

  @Override
  public void reject(BadRow row) throws IOException {
    attempt.reject(row);
  }
}
