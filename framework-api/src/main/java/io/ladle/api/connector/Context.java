package io.ladle.api.connector;

import java.io.Closeable;

/** What the engine gives to every call of a source or sink. */
public interface Context {
  /** The run's id: 16 lower-case letters and digits, the same in every process of the run. */
  String runId();

  /** Whether the job sets bad rows aside, where otherwise the first one fails it. */
  boolean allowsRejects();

  /** Whether the job's {@code allow} names a risk, where otherwise the run stops before it. */
  default boolean allows(Risk risk) {
    return false;
  }

  /**
   * Narrows what a job in one process may try again, from now until this run ends. The narrowest
   * limit of any call counts, on any thread. Call it while planning, or at the latest before the
   * step that cannot be repeated. A context that wraps another must {@linkplain ForwardingContext
   * pass it on}. On a cluster, where YARN retries tasks, it has no effect.
   */
  default void limitRetry(Retry most) {}

  /**
   * Has an action run, on another thread, if the job is stopped: one that ends a blocked call, such
   * as cancelling a query. It runs at once if the job is stopped already.
   *
   * @return closing it withdraws the action
   */
  Closeable onCancel(Closeable action);
}
