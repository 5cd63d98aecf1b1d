package io.ladle.internal.kerberos;

import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Date;
import java.util.Objects;
import java.util.Optional;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/**
 * A login to Kerberos, which Hadoop has made from the ticket cache or from a keytab.
 *
 * @param user whom the process acts as
 * @param owner who has the ticket: the user, or one who may act for others
 */
public record Login(UserGroupInformation user, UserGroupInformation owner) {
  /** Whether a configuration asks for Kerberos. Unlike Hadoop's own test, it loads no class. */
  public static boolean isWanted(Configuration hadoop) {
    return "kerberos"
        .equalsIgnoreCase(
            hadoop.getTrimmed(CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHENTICATION));
  }

  /** That of this thread's user, if it has ever had a ticket. */
  public static Optional<Login> current() throws IOException {
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    UserGroupInformation owner = Objects.requireNonNullElse(user.getRealUser(), user);
    return owner.hasKerberosCredentials() ? Optional.of(new Login(user, owner)) : Optional.empty();
  }

  /** How long the ticket lasts from now; zero if it has expired. */
  public Duration timeLeft() {
    Instant now = Instant.now();
    return subjectOf(owner).getPrivateCredentials(KerberosTicket.class).stream()
        .map(KerberosTicket::getEndTime)
        .filter(Objects::nonNull)
        .map(Date::toInstant)
        .filter(now::isBefore)
        .max(Comparator.naturalOrder())
        .map(end -> Duration.between(now, end))
        .orElse(Duration.ZERO);
  }

  /**
   * Gets a new ticket if it is time: from the keytab, or from the cache, which someone may have
   * filled again. Hadoop drops the old one first, so the cache is left alone while that is valid.
   */
  public void refresh() throws IOException {
    if (owner.isFromKeytab()) {
      owner.checkTGTAndReloginFromKeytab();
    } else if (timeLeft().isZero()) {
      owner.forceReloginFromTicketCache();
    }
  }

  /** Takes some tokens away from the user. */
  void remove(Collection<? extends Token<?>> tokens) {
    Subject subject = subjectOf(user);
    // Hadoop guards a user's tokens with this lock.
    synchronized (subject) {
      for (Credentials held : subject.getPrivateCredentials(Credentials.class)) {
        held.getAllTokens().removeAll(tokens);
      }
    }
  }

  /** Hadoop has no public way to a user's tickets, and the JDK's way ends with Java 23. */
  private static Subject subjectOf(UserGroupInformation user) {
    try {
      Method subject = UserGroupInformation.class.getDeclaredMethod("getSubject");
      subject.setAccessible(true);
      return (Subject) subject.invoke(user);
    } catch (ReflectiveOperationException changed) {
      throw new LinkageError("this release of Hadoop hides a user's tickets", changed);
    }
  }
}
