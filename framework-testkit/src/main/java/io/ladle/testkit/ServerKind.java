package io.ladle.testkit;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.opentest4j.TestAbortedException;

/** The servers that tests can ask for. Each is found or started once for the whole JVM. */
enum ServerKind {
  POSTGRES,
  OLD_POSTGRES,
  MYSQL,
  MARIADB,
  ORACLE;

  private static final Map<ServerKind, Server> RUNNING = new ConcurrentHashMap<>();
  private static final Map<ServerKind, Server> LOGGING = new ConcurrentHashMap<>();
  private static final Map<ServerKind, Server> PRIVATE = new ConcurrentHashMap<>();

  /** The name in {@code test-server.sh} and {@code LADLE_TEST_WITHOUT}. */
  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String variable() {
    return "LADLE_TEST_" + name() + "_URL";
  }

  /** A second server, which this JVM starts and no other uses. */
  Server privateServer() {
    skipIfExcused();
    return PRIVATE.computeIfAbsent(this, ServerKind::start);
  }

  /** A server whose change log is on, which this JVM starts unless a variable names one. */
  Server loggingServer() {
    skipIfExcused();
    return LOGGING.computeIfAbsent(
        this,
        kind ->
            given("LADLE_TEST_" + name() + "_LOG_URL")
                .orElseGet(() -> LocalServer.start(this, true)));
  }

  private void skipIfExcused() {
    if (excusedBy(System.getenv().getOrDefault("LADLE_TEST_WITHOUT", ""))) {
      throw new TestAbortedException("LADLE_TEST_WITHOUT names " + id());
    }
  }

  Server server() {
    skipIfExcused();
    return RUNNING.computeIfAbsent(this, kind -> given(variable()).orElseGet(this::start));
  }

  /** Whether there is a server without a local one: Oracle has no package to start it from. */
  boolean isGivenOrInDocker() {
    return given(variable()).isPresent() || ContainerServer.dockerRuns();
  }

  /**
   * Whether a run may do without this server: PostgreSQL and a MySQL or MariaDB are always needed.
   */
  boolean excusedBy(String without) {
    List<String> names = List.of(without.split("[, ]+", -1));
    boolean bothOfFamily = names.contains(MYSQL.id()) && names.contains(MARIADB.id());
    return names.contains(id())
        && (this == OLD_POSTGRES || this == ORACLE || (this != POSTGRES && !bothOfFamily));
  }

  private static Optional<Server> given(String variable) {
    return Optional.ofNullable(System.getenv(variable))
        .filter(url -> !url.isBlank())
        .map(Server::parse);
  }

  private Server start() {
    return ContainerServer.dockerRuns()
        ? ContainerServer.start(this)
        : LocalServer.start(this, false);
  }
}
