package io.ladle.internal.plan;

import io.ladle.api.connector.Context;
import java.io.Closeable;
import java.security.SecureRandom;

/**
 * What every call of one run's extensions is given.
 *
 * @param runId the run's id
 * @param allowsRejects whether the job sets bad rows aside
 * @param cancellation what stops the call
 */
public record RunContext(String runId, boolean allowsRejects, Cancellation cancellation)
    implements Context {

  private static final int RADIX = 36;
  private static final int HALF_ID = 8;

  /** The context of a new run. Its id sorts after those of earlier runs. */
  public static RunContext start(boolean allowsRejects, Cancellation cancellation) {
    StringBuilder id = new StringBuilder(Long.toString(System.currentTimeMillis(), RADIX));
    new SecureRandom()
        .ints(2 * HALF_ID - id.length(), 0, RADIX)
        .forEach(digit -> id.append(Character.forDigit(digit, RADIX)));
    return new RunContext(id.toString(), allowsRejects, cancellation);
  }

  /** The context of one of the job's many tables, which is a run of its own. */
  RunContext sibling() {
    return start(allowsRejects, cancellation);
  }

  /** This context, for work that must go on after the run has been stopped. */
  public RunContext unstoppable() {
    return new RunContext(runId, allowsRejects, new Cancellation());
  }

  @Override
  public Closeable onCancel(Closeable action) {
    return cancellation.onCancel(action);
  }
}
