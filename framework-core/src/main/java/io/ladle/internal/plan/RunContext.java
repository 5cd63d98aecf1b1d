package io.ladle.internal.plan;

import io.ladle.api.connector.Context;
import io.ladle.api.connector.Retry;
import io.ladle.api.connector.Risk;
import io.ladle.api.connector.RunIds;
import java.io.Closeable;
import java.util.Set;

/**
 * What every call of one run's extensions is given.
 *
 * @param runId the run's id
 * @param allowsRejects whether the job sets bad rows aside
 * @param allow the risks that the job takes
 * @param cancellation what stops the call
 */
public record RunContext(
    String runId, boolean allowsRejects, Set<Risk> allow, Cancellation cancellation)
    implements Context {

  /** The context of a new run. */
  public static RunContext start(
      boolean allowsRejects, Set<Risk> allow, Cancellation cancellation) {
    return new RunContext(RunIds.next(), allowsRejects, allow, cancellation);
  }

  /** The context of one of the job's many tables, which is a run of its own. */
  RunContext sibling() {
    return start(allowsRejects, allow, cancellation);
  }

  /** This context, for work that must go on after the run has been stopped. */
  public RunContext unstoppable() {
    return new RunContext(runId, allowsRejects, allow, new Cancellation());
  }

  @Override
  public boolean allows(Risk risk) {
    return allow.contains(risk);
  }

  @Override
  public void limitRetry(Retry most) {
    cancellation.limitRetry(most);
  }

  @Override
  public Closeable onCancel(Closeable action) {
    return cancellation.onCancel(action);
  }
}
