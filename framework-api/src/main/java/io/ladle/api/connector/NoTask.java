package io.ladle.api.connector;

/**
 * Stands for a task where rows are read or written outside any, as while planning. It drops
 * warnings and bad rows, which the run itself reports.
 */
public class NoTask extends ForwardingContext implements TaskContext {

  /** A stand-in within a run. */
  public NoTask(Context run) {
    super(run);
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
