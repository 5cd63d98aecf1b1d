package io.ladle.api.connector;

/**
 * What a job in one process may do again after a {@link io.ladle.api.TransientException}. Each
 * allows less than the one before it.
 */
public enum Retry {
  /** The task that failed, as a new attempt under the same plan; or else the whole run. */
  TASK,
  /**
   * Only the whole run, from a new plan, once the sink has settled the failed one as not published:
   * for tasks that share something which cannot be replaced, such as one transaction.
   */
  RUN,
  /** Nothing: for rows that may have landed. A job that repeats still goes on to its next run. */
  NEVER,
  /** Nothing, and a job that repeats ends: for a pipe, which gives or takes each row once. */
  END
}
