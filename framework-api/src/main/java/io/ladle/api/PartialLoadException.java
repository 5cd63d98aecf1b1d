package io.ladle.api;

import java.util.Arrays;
import java.util.List;

/**
 * A job whose tasks or tables commit one by one has failed, and the rows of some stay in the
 * target.
 */
public final class PartialLoadException extends LadleException {
  private static final long serialVersionUID = 1L;

  private final int[] tasks;
  private final long rows;

  public PartialLoadException(String message, List<Integer> tasks, long rows, Throwable cause) {
    super(message, cause);
    this.tasks = tasks.stream().mapToInt(Integer::intValue).toArray();
    this.rows = rows;
  }

  /**
   * The numbers of the tasks that landed. For a job of many tables there are none, and the message
   * names the tables.
   */
  public List<Integer> tasks() {
    return Arrays.stream(tasks).boxed().toList();
  }

  /** The rows that they wrote. */
  public long rows() {
    return rows;
  }
}
