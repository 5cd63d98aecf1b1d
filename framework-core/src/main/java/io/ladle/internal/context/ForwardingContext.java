package io.ladle.internal.context;

import io.ladle.api.connector.Context;
import io.ladle.api.connector.Retry;
import io.ladle.api.connector.Risk;
import java.io.Closeable;

/** A context that leaves to another one all that concerns the whole run. */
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
