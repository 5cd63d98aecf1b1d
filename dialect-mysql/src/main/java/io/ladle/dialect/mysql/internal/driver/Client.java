package io.ladle.dialect.mysql.internal.driver;

import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * One of the two drivers. It reaches below JDBC for what their getters convert, guess or hide: the
 * server's own description of a column, and its own bytes for a value. A driver's classes are
 * loaded only when it is used.
 */
public sealed interface Client permits ConnectorJ, MariaDbClient {
  String MYSQL_PREFIX = "jdbc:mysql:";
  String MYSQL_SRV_PREFIX = "jdbc:mysql+srv:";
  String MARIADB_PREFIX = "jdbc:mariadb:";

  static Client forUrl(String url) {
    return url.startsWith(MARIADB_PREFIX) ? new MariaDbClient() : new ConnectorJ();
  }

  /** The driver that made a connection, statement or result. */
  static Client of(Wrapper jdbcObject) {
    return jdbcObject.getClass().getName().startsWith("org.mariadb.")
        ? new MariaDbClient()
        : new ConnectorJ();
  }

  /**
   * Connects as the URL says, except that results come as text, a lost connection is never silently
   * replaced, and the server cannot have a local file.
   */
  Connection connect(String url, Properties properties) throws SQLException;

  /** Tells the driver the session's new {@code sql_mode}, by which it escapes bound text. */
  void noteSqlMode(Connection connection, String mode) throws SQLException;

  /** Makes a statement's result arrive one row at a time. */
  void stream(Statement statement) throws SQLException;

  /** The server's description of the columns of a {@code SELECT} that has no limit of its own. */
  List<ColumnDefinition> describe(Connection connection, String select) throws SQLException;

  /**
   * The rows of a {@linkplain #stream streaming} result, with no copy made, or from its getters if
   * this release of the driver keeps them elsewhere.
   */
  RawRows rows(Connection connection, ResultSet result) throws SQLException;

  /** The server's bytes for a cell of the current row, or null for NULL. */
  byte @Nullable [] cell(ResultSet result, int column) throws SQLException;

  /** Whether a DATETIME or TIMESTAMP must be selected as text for {@link #cell} to give it. */
  default boolean needsTimesAsText() {
    return false;
  }

  /** The connection's setting that rules {@code LOAD DATA LOCAL} out, if it has one. */
  Optional<String> obstacleToLoad(Connection connection) throws SQLException;

  /**
   * Runs {@code LOAD DATA LOCAL} on a stream, whatever file the server asks for.
   *
   * @return the server's count of rows
   */
  long load(Statement statement, String sql, InputStream data) throws SQLException;

  /** Ends the connection and its query on the server, without reading the rest of a result. */
  void cancel(Connection connection) throws SQLException;

  /** A result's rows as the server sent them. */
  @FunctionalInterface
  interface RawRows {
    /** An array that starts with the next row and is valid until the next call; null at the end. */
    byte @Nullable [] next() throws SQLException;
  }

  /** Where a connection leads, and how it logged in. */
  Endpoint endpoint(Connection connection) throws SQLException;

  /**
   * What another client needs to reach the same server.
   *
   * @param sslMode as Connector/J spells it
   */
  record Endpoint(String host, int port, String user, String password, String sslMode) {
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }
}
