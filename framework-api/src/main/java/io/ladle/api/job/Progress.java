package io.ladle.api.job;

import java.util.Optional;

/**
 * How far a running job has come.
 *
 * @param rows the rows read so far, which may fall when an attempt is lost
 * @param estimatedRows a guess at the total, or -1 for none
 * @param publishing whether all rows have been read, and the commit is under way
 * @param retry a line for the user, given once, if a task or the run failed and is tried again
 */
public record Progress(long rows, long estimatedRows, boolean publishing, Optional<String> retry) {

  /** Progress with no retry to tell of. */
  public Progress(long rows, long estimatedRows, boolean publishing) {
    this(rows, estimatedRows, publishing, Optional.empty());
  }
}
