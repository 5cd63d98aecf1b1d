package io.ladle.internal.kerberos;

import com.google.common.base.Throwables;
import io.ladle.api.LadleException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import javax.security.sasl.SaslException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.KerberosAuthException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.SecretManager;
import org.ietf.jgss.GSSException;
import org.slf4j.LoggerFactory;

/** Finds out whether the client is logged in to Kerberos, and says how to if it is not. */
public final class LoginCheck {
  private static final String PRINCIPAL = "KRB5PRINCIPAL";
  private static final String KEYTAB = "KRB5KEYTAB";
  private static final String WAY_ON =
      " Run kinit, or set " + PRINCIPAL + " and " + KEYTAB + " to log in from a keytab.";

  private LoginCheck() {}

  /** Stops a job whose servers would not let it in. Their clients would try for minutes. */
  public static void require() {
    if (!UserGroupInformation.isSecurityEnabled()) {
      throw new LadleException(
          "the job needs Kerberos, which is on only if core-site.xml sets"
              + " hadoop.security.authentication to kerberos. Point HADOOP_CONF_DIR at the"
              + " cluster's configuration, and run kinit.");
    }
    Optional<String> fault = fault();
    if (fault.isPresent()) {
      throw new LadleException(fault.get());
    }
  }

  /** Gets a new ticket if it is time, for a job that may well need none. */
  public static void refresh() {
    fault().ifPresent(LoggerFactory.getLogger(LoginCheck.class)::info);
  }

  /** What to tell the user in place of a failure, if it comes from having no valid ticket. */
  public static Optional<String> explain(Throwable failure) {
    List<Throwable> chain = Throwables.getCausalChain(failure);
    try {
      // A user who has logged in gets this one too, for a file that is not theirs.
      if (chain.stream().anyMatch(AccessControlException.class::isInstance)
          && Login.current().isEmpty()) {
        return fault();
      }
    } catch (IOException refused) {
      return fault();
    }
    return chain.stream().anyMatch(LoginCheck::isOfLogin) ? fault() : Optional.empty();
  }

  private static boolean isOfLogin(Throwable link) {
    return link instanceof KerberosAuthException
        || link instanceof SaslException
        || link instanceof GSSException
        || link instanceof SecretManager.InvalidToken;
  }

  private static Optional<String> fault() {
    if (!UserGroupInformation.isSecurityEnabled()) {
      return Optional.empty();
    }
    Optional<Login> login;
    try {
      login = Login.current();
      // A scheduler such as Oozie hands over tokens, as YARN does to a container.
      if (login.isEmpty() && !UserGroupInformation.getCurrentUser().getTokens().isEmpty()) {
        return Optional.empty();
      }
    } catch (IOException refused) {
      return Optional.of(System.getenv(KEYTAB) == null ? noTicket() : badKeytab(refused));
    }
    return login.isPresent() ? faultOf(login.get()) : Optional.of(noTicket());
  }

  private static Optional<String> faultOf(Login login) {
    try {
      login.refresh();
    } catch (IOException refused) {
      if (login.owner().isFromKeytab() && System.getenv(KEYTAB) != null) {
        return Optional.of(badKeytab(refused));
      }
    }
    return login.timeLeft().isZero()
        ? Optional.of(
            "the Kerberos ticket of " + login.owner().getUserName() + " has expired." + WAY_ON)
        : Optional.empty();
  }

  private static String noTicket() {
    if (System.getenv(KEYTAB) != null) {
      return KEYTAB + " is set, but not " + PRINCIPAL + ", which says whom to log in as.";
    }
    String cache = System.getenv("KRB5CCNAME");
    String lack =
        "the cluster requires Kerberos, and %s holds no ticket, or one that has expired.%s"
            .formatted(cache == null ? "the default cache" : "the cache " + cache, WAY_ON);
    return cache != null && cache.matches("FILE:.*|[^:]*")
        ? lack
        : lack
            + " Java reads only a cache that is a file: if klist shows another kind, export"
            + " KRB5CCNAME=FILE:$HOME/.krb5cc before kinit.";
  }

  private static String badKeytab(IOException refused) {
    return "cannot log in to Kerberos from the keytab (%s). To see why, run: kinit -kt %s %s"
        .formatted(
            String.valueOf(Throwables.getRootCause(refused).getMessage()).strip(),
            System.getenv(KEYTAB),
            System.getenv(PRINCIPAL));
  }
}
