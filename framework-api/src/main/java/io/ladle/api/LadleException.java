package io.ladle.api;

import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is written for the user: what went wrong, where, and what to do next. It
 * is shown as it is, with no stack trace.
 *
 * <p>Thrown from a task, it means that another attempt would fail in the same way, so the job ends
 * at once. A fault that may pass, such as a lost connection, is a {@link TransientException}.
 */
public class LadleException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public LadleException(String message) {
    super(message);
  }

  public LadleException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
