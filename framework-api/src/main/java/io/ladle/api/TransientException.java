package io.ladle.api;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A fault that may pass, such as a lost connection or a deadlock. It is the only kind, as itself or
 * as the cause of another {@link IOException}, after which a job in one process is tried again, as
 * far as {@link io.ladle.api.connector.Context#limitRetry} allows. A server that has never answered
 * is not one: its address may simply be wrong.
 */
public final class TransientException extends IOException {
  private static final long serialVersionUID = 1L;

  public TransientException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
