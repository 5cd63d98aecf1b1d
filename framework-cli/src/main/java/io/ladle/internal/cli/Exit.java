package io.ladle.internal.cli;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.UnknownOutcomeException;

/** How a command can end. */
enum Exit {
  DONE(0),
  FAILED(1),
  INVALID(2),
  UNKNOWN(4);

  private final int code;

  Exit(int code) {
    this.code = code;
  }

  static Exit of(LadleException failure) {
    if (failure instanceof InvalidJobException) {
      return INVALID;
    }
    return failure instanceof UnknownOutcomeException ? UNKNOWN : FAILED;
  }

  int code() {
    return code;
  }
}
