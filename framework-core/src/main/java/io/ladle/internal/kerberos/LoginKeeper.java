package io.ladle.internal.kerberos;

import io.ladle.api.connector.Lease;
import java.io.IOException;
import java.security.PrivilegedAction;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.security.Credentials;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a client follow its job, and settle it, for longer than its ticket lasts.
 *
 * <p>A keytab gives new tickets. Without one, the client gets delegation tokens shortly before the
 * ticket expires, and goes on with those. It cannot share the job's own, which YARN cancels when
 * the job ends. Nor does it use them early: Hadoop prefers a token to a ticket, and gives no
 * further token to one who shows it, so no other job of the process could start.
 */
public final class LoginKeeper implements Lease {
  /** Gets the tokens of one server, or of a few. */
  @FunctionalInterface
  public interface TokenRequest {
    /** Adds those that the credentials lack. */
    void addTo(Credentials tokens) throws IOException, InterruptedException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(LoginKeeper.class);

  private static final Duration GET_TOKENS_AT = Duration.ofMinutes(5);
  private static final Duration USE_TOKENS_AT = Duration.ofSeconds(3);
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final Duration PAUSE_WITHOUT_TICKET = Duration.ofMinutes(1);

  private final Login login;
  private final List<TokenRequest> requests;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Optional<Credentials> tokens = Optional.empty();

  private LoginKeeper(Login login, List<TokenRequest> requests) {
    this.login = login;
    this.requests = requests;
  }

  /** Keeps this thread's login, if it has one, until the lease is closed. */
  public static Lease start(List<TokenRequest> requests) throws IOException {
    Optional<Login> login = Login.current();
    if (login.isEmpty()) {
      return Lease.NONE;
    }
    LoginKeeper keeper = new LoginKeeper(login.get(), requests);
    PrivilegedAction<Boolean> keep = keeper::keep;
    Thread thread = new Thread(() -> login.get().user().doAs(keep), "ladle-login");
    thread.setDaemon(true);
    thread.start();
    return keeper;
  }

  private boolean keep() {
    try {
      Duration pause;
      do {
        boolean hadTicket = !login.timeLeft().isZero();
        if (!login.owner().isFromKeytab()) {
          standIn();
        }
        pause = refresh() || hadTicket ? PAUSE : PAUSE_WITHOUT_TICKET;
      } while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS));
      return true;
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void standIn() throws InterruptedException {
    if (login.timeLeft().compareTo(GET_TOKENS_AT) > 0) {
      dropTokens();
      return;
    }
    Credentials spare = tokens.orElse(null);
    if (spare == null) {
      spare = getTokens();
    }
    synchronized (this) {
      tokens = Optional.of(spare);
      if (closed.getCount() > 0 && login.timeLeft().compareTo(USE_TOKENS_AT) <= 0) {
        login.user().addCredentials(spare);
      }
    }
  }

  private Credentials getTokens() throws InterruptedException {
    Credentials spare = new Credentials();
    for (TokenRequest request : requests) {
      try {
        request.addTo(spare);
      } catch (IOException | RuntimeException refused) {
        LOG.warn("A server gave no token for the time after the Kerberos ticket", refused);
      }
    }
    return spare;
  }

  private synchronized void dropTokens() {
    tokens.ifPresent(held -> login.remove(held.getAllTokens()));
    tokens = Optional.empty();
  }

  /** Says whether there is a ticket now. */
  private boolean refresh() {
    try {
      login.refresh();
    } catch (IOException none) {
      LOG.info("There is no new Kerberos ticket: {}", none.getMessage());
    }
    return !login.timeLeft().isZero();
  }

  @Override
  public void close() {
    closed.countDown();
    dropTokens();
  }
}
