package io.ladle.api.connector;

import java.io.IOException;

/** What the engine gives to one attempt at a task. */
public interface TaskContext extends Context {
  /** The task's number, from 0. */
  int task();

  /** The attempt's number. No two attempts at one task share it, and they may run at once. */
  int attempt();

  /** Adds to the count of a warning in the job's report. The text is the same in every call. */
  void warn(String text, long count);

  /**
   * Sets a row of this task's split aside, and leaves it to the caller to skip it.
   *
   * @throws io.ladle.api.LadleException that says where the row is, if the job allows no more
   */
  void reject(BadRow row) throws IOException;
}
