package io.ladle.dist.harness;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * A cluster of two nodes with 8 GB each, which requires Kerberos, encrypts blocks on the wire and
 * has the timeline service. Its logs stay in {@code dist/target/secure-cluster}.
 */
public final class SecureCluster extends Cluster {
  private final UserGroupInformation superuser = UserGroupInformation.createRemoteUser("hadoop");

  SecureCluster() throws Exception {
    super("secure-cluster", Neighbour.program("kdc"));
    File tokens = folder.resolve("superuser.tokens").toFile();
    superuser.addCredentials(Credentials.readTokenStorageFile(tokens, new Configuration()));
  }

  /** Kerberos is for a whole JVM, so this one does without, and shows tokens. */
  @Override
  UserGroupInformation administrator() {
    return superuser;
  }

  /** The realm's {@code krb5.conf}. */
  public Path realm() {
    return folder.resolve("kdc/krb5.conf");
  }

  /** The keytab of {@code etl}, {@code brief} or {@code daemons}. */
  public Path keytab(String account) {
    return folder.resolve("kdc/" + account + ".keytab");
  }

  /** A command on this cluster, whose user has not logged in. */
  public Command withoutLogin(Command command) {
    return command
        .with("HADOOP_CONF_DIR", confDir())
        .with("KRB5_CONFIG", realm())
        .with("KRB5CCNAME", "FILE:" + folder.resolve("no-ticket"));
  }

  /** A command for {@code etl}, who has just run {@code kinit}. The ticket cannot be renewed. */
  public Command withTicket(Command command, Duration life) throws Exception {
    String cache = "FILE:" + Files.createTempFile(folder, "ticket", "");
    new Command(folder, "kinit", "-l", life.toSeconds() + "s", "-kt", "kdc/etl.keytab", "etl")
        .under("sh", "kdc/run")
        .with("KRB5CCNAME", cache)
        .run()
        .succeeded();
    return withoutLogin(command).with("KRB5CCNAME", cache);
  }

  /** A command for {@code etl}, from a keytab whose tickets last 20 seconds. */
  public Command withKeytab(Command command) {
    return withoutLogin(command)
        .with("KRB5PRINCIPAL", "etl/brief")
        .with("KRB5KEYTAB", keytab("brief"));
  }
}
