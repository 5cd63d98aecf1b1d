package io.ladle.api.connector;

import java.io.Closeable;

/**
 * A context that leaves to another one all that concerns the whole run. A wrapper that extends it
 * also passes on the methods that {@link Context} gains later.
 */
public abstract class ForwardingContext implements Context {
  private final Context run;

  protected ForwardingContext(Context run) {
    this.run = run;
  }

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
  public void limitRetry(Retry most) {
    run.limitRetry(most);
  }

  @Override
  public Closeable onCancel(Closeable action) {
    return run.onCancel(action);
  }
}
