package io.ladle.api;

import org.jspecify.annotations.Nullable;

/** The reader of standard output has left, as {@code head} does. The command line says nothing. */
public final class ClosedPipeException extends LadleException {
  private static final long serialVersionUID = 1L;

  public ClosedPipeException(@Nullable Throwable cause) {
    super("standard output was closed before the last row", cause);
  }
}
