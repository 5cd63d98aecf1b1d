package io.ladle.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * MIT's key distribution centre, on loopback, as a child of this process.
 *
 * <p>Its folder holds {@code krb5.conf}, a keytab for each account, and a script {@code run} that
 * starts one of MIT's programs, such as {@code kinit}, in this realm.
 */
final class Kdc {
  static final String REALM = "LADLE.TEST";

  private final Path folder;

  private Kdc(Path folder) {
    this.folder = folder;
  }

  /** Starts the given {@code krb5kdc}, which may lie in any prefix, and has this JVM use it. */
  static Kdc start(Path program, Path folder) throws IOException, InterruptedException {
    Kdc kdc = new Kdc(Files.createDirectory(folder));
    kdc.configure(program.getParent().getParent());
    kdc.run("kdb5_util", "create", "-s", "-P", "throwaway");
    kdc.addAccount("daemons", "1d", "hadoop/localhost", "HTTP/localhost", "hive/localhost");
    kdc.addAccount("etl", "1d", "etl");
    kdc.addAccount("brief", "20s", "etl/brief");
    Process server = kdc.command("krb5kdc", "-n").start();
    Path log = folder.resolve("kdc.log");
    while (!Files.exists(log) || !Files.readString(log).contains("commencing operation")) {
      if (!server.isAlive()) {
        throw new IOException("The KDC has ended; see " + log);
      }
      Thread.sleep(20);
    }
    System.setProperty("java.security.krb5.conf", kdc.realm().toString());
    return kdc;
  }

  Path realm() {
    return folder.resolve("krb5.conf");
  }

  Path keytab(String account) {
    return folder.resolve(account + ".keytab");
  }

  private void configure(Path prefix) throws IOException {
    Path libraries;
    try (Stream<Path> inLib = Files.list(prefix.resolve("lib"))) {
      libraries =
          inLib
              .filter(place -> Files.exists(place.resolve("krb5/plugins/kdb")))
              .findFirst()
              .orElse(prefix.resolve("lib"));
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Files.writeString(
        realm(),
        """
        [libdefaults]
          default_realm = %1$s
          dns_lookup_kdc = false
          dns_lookup_realm = false
          udp_preference_limit = 1
        [realms]
          %1$s = {
            kdc = 127.0.0.1:%2$s
          }
        """
            .formatted(REALM, port));
    Files.writeString(
        folder.resolve("kdc.conf"),
        """
        [realms]
          %1$s = {
            kdc_listen = 127.0.0.1:%2$s
            kdc_tcp_listen = 127.0.0.1:%2$s
            database_name = %3$s/principals
            key_stash_file = %3$s/stash
          }
        [dbmodules]
          db_module_dir = %4$s/krb5/plugins/kdb
        [logging]
          default = FILE:%3$s/kdc.log
        """
            .formatted(REALM, port, folder, libraries));
    Files.writeString(
        folder.resolve("run"),
        """
        export KRB5_CONFIG='%1$s/krb5.conf' KRB5_KDC_PROFILE='%1$s/kdc.conf'
        export PATH='%2$s/sbin:%2$s/bin':$PATH LD_LIBRARY_PATH='%3$s'
        exec "$@"
        """
            .formatted(folder, prefix, libraries));
  }

  private void addAccount(String name, String ticketLife, String... principals)
      throws IOException, InterruptedException {
    for (String principal : principals) {
      run("kadmin.local", "addprinc", "-randkey", "-maxlife", ticketLife, principal);
      run("kadmin.local", "ktadd", "-k", keytab(name).toString(), principal);
    }
  }

  private void run(String... words) throws IOException, InterruptedException {
    if (command(words).start().waitFor() != 0) {
      throw new IOException(String.join(" ", words) + " failed");
    }
  }

  private ProcessBuilder command(String... words) {
    List<String> line = new ArrayList<>(List.of("sh", folder.resolve("run").toString()));
    line.addAll(List.of(words));
    return new ProcessBuilder(line)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.INHERIT);
  }
}
