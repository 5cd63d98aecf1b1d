package io.ladle.testkit;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/**
 * A fresh, empty database on a real server, dropped by {@link #close}. The JDBC driver must be on
 * the test's class path.
 *
 * <p>All databases of a kind share one server, which is the first of these:
 *
 * <ol>
 *   <li>the one in {@code LADLE_TEST_POSTGRES_URL}, {@code LADLE_TEST_OLD_POSTGRES_URL}, {@code
 *       LADLE_TEST_MYSQL_URL} or {@code LADLE_TEST_MARIADB_URL}: a JDBC URL with an administrator's
 *       {@code user} and {@code password} as parameters;
 *   <li>a container, where Docker runs;
 *   <li>a throwaway server on a free loopback port, from this machine's programs.
 * </ol>
 *
 * <p>With none of them, the test fails and says what is lacking. {@code LADLE_TEST_WITHOUT} may
 * name {@code old-postgres}, {@code oracle}, and one of {@code mysql} and {@code mariadb}, to skip
 * their tests.
 */
public final class TestDatabase implements AutoCloseable {
  private static final int UNKNOWN_THREAD = 1094;

  private final String name;
  private final Server database;
  private final Runnable drop;

  private TestDatabase(String name, Server database, Runnable drop) {
    this.name = name;
    this.database = database;
    this.drop = drop;
  }

  /** A database on PostgreSQL 14 or later. */
  public static TestDatabase postgres() {
    return onPostgres(ServerKind.POSTGRES.server());
  }

  /** A database on a PostgreSQL before 14, which cannot scan a range of {@code ctid}. */
  public static TestDatabase oldPostgres() {
    return onPostgres(ServerKind.OLD_POSTGRES.server());
  }

  /** A utf8mb4 database on MySQL. */
  public static TestDatabase mysql() {
    return onMysqlFamily(ServerKind.MYSQL.server());
  }

  /**
   * The same on a second server, whose global settings a test may change. This JVM starts it, in
   * Docker or from this machine's programs, whatever {@code LADLE_TEST_MYSQL_URL} says.
   */
  public static TestDatabase privateMysql() {
    return onMysqlFamily(ServerKind.MYSQL.privateServer());
  }

  /**
   * A database on a server with logical decoding or the row binlog. This JVM starts it from this
   * machine's programs, unless {@code LADLE_TEST_KIND_LOG_URL} names one. A test may purge its log.
   *
   * @param kind {@code postgres}, {@code old-postgres}, {@code mysql} or {@code mariadb}
   */
  public static TestDatabase withLog(String kind) {
    Server server =
        ServerKind.valueOf(kind.toUpperCase(Locale.ROOT).replace('-', '_')).loggingServer();
    return kind.endsWith("postgres") ? onPostgres(server) : onMysqlFamily(server);
  }

  /** A utf8mb4 database on MariaDB. */
  public static TestDatabase mariadb() {
    return onMysqlFamily(ServerKind.MARIADB.server());
  }

  /**
   * A new user's schema on Oracle: on the server in {@code LADLE_TEST_ORACLE_URL}, written {@code
   * jdbc:oracle:thin:ADMIN/PASSWORD@//HOST:PORT/SERVICE}, or else in an Oracle Free container.
   *
   * @return nothing if that variable is unset and Docker does not run
   */
  public static Optional<TestDatabase> oracle() {
    return Optional.of(ServerKind.ORACLE)
        .filter(ServerKind::isGivenOrInDocker)
        .map(kind -> onOracle(kind.server()));
  }

  /** The JDBC URL, without credentials. */
  public String url() {
    return database.url();
  }

  /** An account that may do anything in this database. */
  public String user() {
    return database.user();
  }

  /** The password of {@link #user}. */
  public String password() {
    return database.password();
  }

  /** The database's name (on Oracle, the schema's), which needs no quoting. */
  public String name() {
    return name;
  }

  /** Opens a connection in auto-commit mode, for the caller to close. */
  public Connection connect() throws SQLException {
    return database.connect();
  }

  /**
   * Runs the statements in order on one new connection, in auto-commit mode.
   *
   * @throws IllegalStateException naming the statement that failed
   */
  public void execute(String... statements) {
    database.execute(statements);
  }

  /** Drops the database. Except on Oracle, this first ends the sessions still open in it. */
  @Override
  public void close() {
    drop.run();
  }

  @Override
  public String toString() {
    return url();
  }

  private static TestDatabase onPostgres(Server server) {
    String name = freshName();
    server.execute("CREATE DATABASE " + name + " TEMPLATE template0 ENCODING 'UTF8'");
    String endSessions =
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + name + "'";
    return new TestDatabase(
        name,
        server.inDatabase(name),
        () -> server.execute(endSessions, "DROP DATABASE IF EXISTS " + name));
  }

  private static TestDatabase onMysqlFamily(Server server) {
    String name = freshName();
    server.execute("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
    return new TestDatabase(
        name,
        server.inDatabase(name),
        () -> {
          endMysqlSessions(server, name);
          server.execute("DROP DATABASE IF EXISTS " + name);
        });
  }

  /** An open transaction would make DROP DATABASE wait for ever. */
  private static void endMysqlSessions(Server server, String name) {
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement()) {
      List<Long> sessions = new ArrayList<>();
      try (ResultSet rows =
          statement.executeQuery(
              "SELECT id FROM information_schema.processlist WHERE db = '" + name + "'")) {
        while (rows.next()) {
          sessions.add(rows.getLong(1));
        }
      }
      for (long session : sessions) {
        try {
          statement.execute("KILL " + session);
        } catch (SQLException e) {
          if (e.getErrorCode() != UNKNOWN_THREAD) {
            throw e;
          }
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException("Could not end the sessions in " + name, e);
    }
  }

  private static TestDatabase onOracle(Server server) {
    String name = freshName().toUpperCase(Locale.ROOT);
    String password = freshName();
    server.execute(
        "CREATE USER " + name + " IDENTIFIED BY \"" + password + "\"",
        "GRANT DBA, UNLIMITED TABLESPACE TO " + name);
    return new TestDatabase(
        name,
        new Server(server.url(), name, password),
        () -> server.execute("DROP USER " + name + " CASCADE"));
  }

  private static String freshName() {
    return "test_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
  }
}
