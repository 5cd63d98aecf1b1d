package io.ladle.dist.harness;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * A Hive 4 metastore on loopback, in a process of its own. The first statement also starts a
 * HiveServer2 there, and goes to it over JDBC. Its zone is UTC, unless a test starts another.
 */
public final class Hive implements AutoCloseable {
  private static final Supplier<Hive> SHARED = Suppliers.memoize(() -> start(Map.of()));

  private final AtomicInteger databases = new AtomicInteger();
  private final Path folder;
  private final int port;
  private final SqlProcess server;

  private Hive(Map<String, String> settings, List<String> options) throws IOException {
    folder = Neighbour.newFolder("hive");
    int serverPort;
    try (ServerSocket one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = one.getLocalPort();
      serverPort = other.getLocalPort();
    }
    Configuration site = new Configuration(false);
    site.addResource(Neighbour.FOLDER.resolve("hive/hive-site.xml").toUri().toURL());
    site.set("hive.server2.thrift.port", String.valueOf(serverPort));
    settings.forEach(site::set);
    try (OutputStream out = Files.newOutputStream(folder.resolve("hive-site.xml"))) {
      site.writeXml(out);
    }
    List<String> arguments = new ArrayList<>();
    Stream.of("lang", "io", "net", "nio", "util", "util.concurrent", "util.concurrent.atomic")
        .forEach(opened -> arguments.add("--add-opens=java.base/java." + opened + "=ALL-UNNAMED"));
    Stream.of(
            "file.encoding=UTF-8",
            "user.timezone=UTC",
            "ladle.hive=" + folder,
            "log4j.configurationFile=" + Neighbour.FOLDER.resolve("hive/log4j2.properties"),
            "java.io.tmpdir=" + Files.createDirectory(folder.resolve("tmp")))
        .forEach(property -> arguments.add("-D" + property));
    arguments.addAll(options);
    arguments.add(Neighbour.FOLDER.resolve("HiveServer.java").toString());
    arguments.addAll(List.of(String.valueOf(port), String.valueOf(serverPort)));
    ProcessBuilder builder = Neighbour.java("hive", arguments);
    builder.environment().put("HIVE_CONF_DIR", folder.toString());
    builder.environment().put("LC_ALL", "C.UTF-8");
    server = new SqlProcess("hive", builder, folder);
    server.awaitLine("its start");
  }

  /** The one that all tests of this JVM share, from its first use until the JVM ends. */
  public static Hive shared() {
    return SHARED.get();
  }

  /**
   * Another one, for the caller to close.
   *
   * @param settings properties of Hive and Hadoop, laid over the usual ones
   * @param options for its JVM
   */
  public static Hive start(Map<String, String> settings, String... options) {
    try {
      return new Hive(settings, List.of(options));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The metastore's {@code thrift://} address. */
  public String metastore() {
    return "thrift://127.0.0.1:" + port;
  }

  /** The folder of the database {@code default}, in which each other has {@code NAME.db}. */
  public Path warehouse() {
    return folder.resolve("warehouse");
  }

  /** Makes an empty database, and gives its name. */
  public String newDatabase() {
    String name = "db" + databases.incrementAndGet();
    run("CREATE DATABASE " + name);
    return name;
  }

  /** Runs statements, which must succeed. */
  public void run(String... statements) {
    Stream.of(statements).forEach(this::rows);
  }

  /** A query's rows as the driver's text, with null for NULL and bytes in hexadecimal. */
  public List<List<String>> rows(String sql) {
    return server.rows(Map.of("sql", sql));
  }

  /** Runs a statement while the server's JVM has another zone. */
  public void runInZone(String zone, String sql) {
    server.rows(Map.of("zone", zone, "sql", sql));
  }

  /**
   * Makes an ACID table of one string, {@code a}.
   *
   * @param kind {@code default} or {@code insert_only}
   */
  public void createTransactional(String database, String table, String kind) {
    server.rows(Map.of("database", database, "table", table, "kind", kind));
  }

  /** The first column of a query's rows. */
  public List<String> column(String sql) {
    return rows(sql).stream().map(row -> row.get(0)).toList();
  }

  @Override
  public void close() {
    server.close();
  }
}
