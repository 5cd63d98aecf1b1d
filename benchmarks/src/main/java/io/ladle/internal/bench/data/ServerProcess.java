package io.ladle.internal.bench.data;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.security.auth.module.UnixSystem;
import io.ladle.internal.bench.process.Command;
import io.ladle.internal.bench.process.Folders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** A database server's process on a loopback port. Its folder outlives it. */
public final class ServerProcess implements AutoCloseable {

  public static final String HOST = "127.0.0.1";

  /** The name of both the account and the database. */
  public static final String NAME = "bench";

  private static final double TICKS_PER_SECOND = 100;

  private final DatabaseKind engine;
  private final Process process;
  private final int port;
  private final String password;

  /** How one kind of server starts. */
  interface Recipe {
    /** Makes the data folder, with a superuser whose password is in the file. */
    Command initialise(Path data, Path passwordFile) throws IOException;

    Command serve(Path data, int port) throws IOException;

    /** What the log says once it takes connections. */
    String ready();
  }

  private ServerProcess(DatabaseKind engine, Process process, int port, String password) {
    this.engine = engine;
    this.process = process;
    this.port = port;
    this.password = password;
  }

  static ServerProcess start(DatabaseKind engine, Path home, Recipe recipe) throws IOException {
    Path data = home.resolve("data");
    Path passwordFile = home.resolve("password");
    Path log = home.resolve("log");
    if (!Files.exists(data)) {
      Folders.fresh(home);
      Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx------"));
      if (root()) {
        Command.of("chown", "nobody", home).run();
      }
      Files.writeString(passwordFile, UUID.randomUUID().toString());
      Path draft = home.resolve("draft");
      if (spawn(recipe.initialise(draft, passwordFile), log).onExit().join().exitValue() != 0) {
        throw new IOException(engine.title() + " could not make its data folder: see " + log);
      }
      Files.move(draft, data);
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Process process = spawn(recipe.serve(data, port), log);
    while (!Files.readString(log).contains(recipe.ready())) {
      if (!process.isAlive()) {
        throw new IOException(engine.title() + " did not start: see " + log);
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
    return new ServerProcess(engine, process, port, Files.readString(passwordFile));
  }

  public int port() {
    return port;
  }

  public String password() {
    return password;
  }

  public String jdbcUrl() {
    return "jdbc:%s://%s:%d/%s".formatted(engine.scheme(), HOST, port, NAME);
  }

  /** One of its databases, with the login, as native clients name it. */
  public String uri(String database) {
    return "%s://%s:%s@%s:%d/%s".formatted(engine.scheme(), NAME, password, HOST, port, database);
  }

  /** The CPU time so far of the server and of its children, living or ended. */
  double cpuSeconds() throws IOException {
    long ticks = ticks(process.toHandle());
    for (ProcessHandle child : process.children().toList()) {
      try {
        ticks += ticks(child);
      } catch (IOException e) {
        // It has just ended, so its time has moved to the server's count.
        return cpuSeconds();
      }
    }
    return ticks / TICKS_PER_SECOND;
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }

  /** The sum of utime, stime, cutime and cstime. */
  private static long ticks(ProcessHandle handle) throws IOException {
    String stat = Files.readString(Path.of("/proc/" + handle.pid() + "/stat"));
    List<String> fields = Splitter.on(' ').splitToList(stat.substring(stat.lastIndexOf(')') + 2));
    return fields.subList(11, 15).stream().mapToLong(Long::parseLong).sum();
  }

  /** The kernel stops the server when the calling thread ends, even if the benchmark is killed. */
  private static Process spawn(Command command, Path log) throws IOException {
    Command tied = command.under("setpriv", "--pdeathsig=TERM");
    if (root()) {
      String group = Command.of("id", "--group", "nobody").run();
      tied = tied.under("setpriv", "--reuid=nobody", "--regid=" + group, "--clear-groups");
    }
    return tied.into(log)
        .builder()
        .directory(log.resolveSibling(".").toFile())
        .redirectErrorStream(true)
        .start();
  }

  /** The servers refuse to run as root. */
  public static boolean root() {
    return new UnixSystem().getUid() == 0;
  }
}
