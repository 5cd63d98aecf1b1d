package io.ladle;

import io.ladle.api.LadleException;

/** The job was cancelled, or its caller was interrupted, and it published nothing. */
public final class JobCancelledException extends LadleException {
  private static final long serialVersionUID = 1L;

  JobCancelledException(LadleException stopped) {
    super(String.valueOf(stopped.getMessage()), stopped.getCause());
  }
}
