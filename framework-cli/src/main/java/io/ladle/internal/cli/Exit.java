package io.ladle.internal.cli;

import io.ladle.api.ClosedPipeException;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.job.Verdict;
import java.util.List;

/** How a command can end. */
public enum Exit {
  DONE(0),
  FAILED(1),
  INVALID(2),
  DIFFERENT(3),
  UNKNOWN(4),
  /** As a shell reports a process that SIGPIPE has ended. */
  CLOSED(141);

  private final int code;

  Exit(int code) {
    this.code = code;
  }

  static Exit of(LadleException failure) {
    if (failure instanceof InvalidJobException) {
      return INVALID;
    }
    if (failure instanceof ClosedPipeException) {
      return CLOSED;
    }
    return failure instanceof UnknownOutcomeException ? UNKNOWN : FAILED;
  }

  static Exit of(List<Verdict> verdicts) {
    return verdicts.stream().allMatch(Verdict::equal) ? DONE : DIFFERENT;
  }

  public int code() {
    return code;
  }
}
