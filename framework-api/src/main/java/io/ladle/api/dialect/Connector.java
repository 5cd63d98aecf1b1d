package io.ladle.api.dialect;

import io.ladle.api.data.Schema;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** How a dialect talks to its driver. */
public interface Connector {
  /**
   * Opens a connection in auto-commit mode, with a session in which values are exact whatever the
   * JVM's zone and locale, and which the server does not end for being idle or slow. It calls its
   * {@link java.sql.Driver} directly: {@link java.sql.DriverManager} cannot see into a plugin. If
   * the driver takes a socket factory, {@linkplain WireSockets#offer offer} it {@link WireSockets},
   * by which the engine notices a connection that has stalled.
   *
   * @param properties a copy of the job's, with {@code user} and {@code password} if it gives them
   */
  Connection connect(String url, Properties properties) throws SQLException;

  /**
   * The JDBC URL for a URI as the database's own tools take it, if its scheme is this dialect's.
   *
   * @throws IllegalArgumentException with a message for the user, if the driver cannot follow it
   */
  default Optional<String> jdbcUrl(DatabaseUri uri) {
    return Optional.empty();
  }

  /**
   * On the client, for a job that gives no password: the one that the database's own tools would
   * use.
   *
   * @param login the job's properties, with {@code user} if it gives one
   */
  default Optional<String> password(String url, Properties login, Map<String, String> environment) {
    return Optional.empty();
  }

  /** Whether an error of {@link #connect} may mean that the password is missing or wrong. */
  default boolean isRefusedLogin(SQLException error) {
    String state = error.getSQLState();
    return state != null && (state.startsWith("28") || state.equals("08004"));
  }

  /** Whether an error says that a statement names a table or column that is not there. */
  default boolean isUnknownName(SQLException error) {
    String state = error.getSQLState();
    return state != null && state.matches("42S0[234]|42S22|42703|42P01");
  }

  /**
   * Sets a new connection up so that its next transaction only reads, and each query in it sees one
   * state of the database. The engine then turns auto-commit off.
   */
  default void prepareToRead(Connection connection) throws SQLException {
    connection.setReadOnly(true);
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
  }

  /**
   * Why even one query may see changes that are made while it runs, as a clause, if it may.
   *
   * @param connection one that was {@linkplain #prepareToRead prepared to read}
   */
  default Optional<String> lacksIsolation(Connection connection) throws SQLException {
    return Optional.empty();
  }

  /**
   * Whether a transaction that reads may keep writers waiting, the job's own sink among them. The
   * engine then ends it as soon as the tasks have read their rows.
   */
  default boolean mayBlockWriters() {
    return false;
  }

  /**
   * Has every later query of a new connection fail where row security would filter its rows for
   * this account. The {@linkplain #advice advice} on that error names the way on.
   */
  default void refuseRowSecurity(Connection connection) throws SQLException {}

  /**
   * Prepares a query whose rows arrive as they are read, in bounded memory. The SQL has no
   * parameters.
   *
   * @param schema its columns, from which the width of a row can be judged
   */
  default PreparedStatement stream(Connection connection, String sql, Schema schema)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.setFetchSize(1000);
    return statement;
  }

  /**
   * From another thread: stops whatever the connection is doing on the server, even in the middle
   * of a result. The connection is of no use afterwards.
   */
  default void cancel(Connection connection) throws SQLException {
    connection.abort(Runnable::run);
  }

  /**
   * The server's side of a new connection, by which the engine tells a stalled connection from a
   * slow query. With none, a connection counts as alive while the server answers a login.
   */
  default Optional<ServerSession> session(Connection connection) throws SQLException {
    return Optional.empty();
  }

  /** What the user can do about an error, if the dialect knows, as a sentence. */
  default Optional<String> advice(SQLException error) {
    return Optional.empty();
  }

  /** Whether another attempt may succeed, as after a lost connection or a deadlock. */
  default boolean isTransient(SQLException error) {
    String state = error.getSQLState();
    return state != null && (state.startsWith("08") || state.startsWith("40"));
  }

  /**
   * Whether a new run may succeed after an error that is not {@linkplain #isTransient transient},
   * as when a lock was not granted because its holder waits for this run to end.
   */
  default boolean passesWithRun(SQLException error) {
    return false;
  }
}
