package io.ladle.api;

import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A fault that may pass, such as a lost connection or a deadlock. It is the only kind, as itself or
 * as a cause, after which a job in one process is tried again, as far as {@link
 * io.ladle.api.connector.Context#limitRetry} allows. As the cause of a {@link LadleException}, it
 * says that a new run may succeed, though another attempt at the task would not. A server that has
 * never answered is no such fault: its address may simply be wrong.
 */
public final class TransientException extends IOException {
  private static final long serialVersionUID = 1L;

  public TransientException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** Whether a failure is one of these, or has one among its causes. */
  public static boolean isBehind(Throwable failure) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable link = failure; link != null && seen.add(link); link = link.getCause()) {
      if (link instanceof TransientException) {
        return true;
      }
    }
    return false;
  }
}
