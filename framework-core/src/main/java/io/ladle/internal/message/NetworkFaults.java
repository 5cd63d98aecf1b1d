package io.ladle.internal.message;

import com.google.common.base.Throwables;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.concurrent.TimeoutException;

/**
 * Tells the failures that come of a server which could not be reached, also once they are redacted.
 */
public final class NetworkFaults {

  private NetworkFaults() {}

  /** Whether a failure is one, or has one among its causes. */
  public static boolean isBehind(Throwable failure) {
    return Throwables.getCausalChain(failure).stream().anyMatch(NetworkFaults::is);
  }

  static boolean is(Throwable link) {
    return link instanceof SocketException
        || link instanceof SocketTimeoutException
        || link instanceof UnknownHostException
        || link instanceof TimeoutException
        || (link instanceof SQLException error
            && String.valueOf(error.getSQLState()).startsWith("08"))
        || (link instanceof Secrets.Redacted copy && copy.ofNetwork);
  }
}
