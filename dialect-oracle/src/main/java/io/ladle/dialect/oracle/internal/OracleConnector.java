package io.ladle.dialect.oracle.internal;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Sql;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import oracle.jdbc.OracleConnection;

/**
 * Opens sessions in UTC. Their formats stay as the driver and any logon trigger set them, since the
 * job's own SQL is written for those; the dialect's SQL depends on none.
 */
final class OracleConnector implements Connector {
  /** How much of each large object comes with its row, which spares small ones a round trip. */
  private static final int LOB_PREFETCH = 32 * 1024;

  private static final long FETCH_BYTES = 8L << 20;
  private static final int MAX_FETCH_ROWS = 10_000;
  private static final int FIXED_WIDTH = 22;
  private static final int CELL_OVERHEAD = 16;
  private static final int MAX_CHARACTER_BYTES = 4;

  /** The first release with long names and with collations in its dictionary. */
  private static final int FIRST_MAJOR = 12;

  private static final int FIRST_MINOR = 2;

  private static final List<String> SESSION =
      List.of(
          "ALTER SESSION SET NLS_NCHAR_CONV_EXCP = 'TRUE'",
          "ALTER SESSION SET TIME_ZONE = '+00:00'");

  private static final String COMPARISON =
      "SELECT value FROM nls_session_parameters WHERE parameter = 'NLS_COMP'";

  private final Supplier<Driver> driver;

  OracleConnector(Supplier<Driver> driver) {
    this.driver = driver;
  }

  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    // Else the login fails where the server does not know the JVM's zone by name (ORA-01882).
    properties.putIfAbsent("oracle.jdbc.timezoneAsRegion", "false");
    properties.putIfAbsent("oracle.jdbc.defaultLobPrefetchSize", Integer.toString(LOB_PREFETCH));
    properties.putIfAbsent("oracle.net.keepAlive", "true");
    properties.putIfAbsent("v$session.program", "ladle");
    // Else a double is bound as a NUMBER, which has no NaN and a narrower range.
    properties.setProperty("SetFloatAndDoubleUseBinary", "true");
    Connection connection = driver.get().connect(url, properties);
    if (connection == null) {
      throw new SQLException(
          "Oracle's driver does not accept the URL; write jdbc:oracle:thin:@//HOST:1521/SERVICE");
    }
    try (Statement statement = connection.createStatement()) {
      checkRelease(connection.getMetaData());
      for (String setting : SESSION) {
        statement.execute(setting);
      }
      // Splits need ORDER BY and comparisons to agree, as they do under any other NLS_COMP.
      if (Sql.texts(connection, COMPARISON).contains("BINARY")) {
        statement.execute("ALTER SESSION SET NLS_SORT = 'BINARY'");
      }
      return connection;
    } catch (SQLException | RuntimeException e) {
      try (connection) {
        throw e;
      }
    }
  }

  private static void checkRelease(DatabaseMetaData server) throws SQLException {
    int major = server.getDatabaseMajorVersion();
    int minor = server.getDatabaseMinorVersion();
    if (major < FIRST_MAJOR || (major == FIRST_MAJOR && minor < FIRST_MINOR)) {
      throw new SQLException(
          "the server is Oracle %s.%s, and Ladle needs %s.%s or later; upgrade it, or read it through a database link from a newer one"
              .formatted(major, minor, FIRST_MAJOR, FIRST_MINOR));
    }
  }

  /**
   * Aborting only closes the socket, which a server in a long sort or a lock's queue never sees.
   */
  @Override
  public void cancel(Connection connection) throws SQLException {
    try {
      connection.unwrap(OracleConnection.class).cancel();
    } finally {
      connection.abort(Runnable::run);
    }
  }

  /**
   * Every Oracle query sees one state, and none can write. A {@link ReadOnlyTransaction} follows
   * only where there is no SCN.
   */
  @Override
  public void prepareToRead(Connection connection) throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
  }

  @Override
  public PreparedStatement stream(Connection connection, String sql, Schema schema)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.setFetchSize(fetchSize(schema));
    return statement;
  }

  /** As many rows as fit a fixed budget at their greatest width. The driver's default is 10. */
  static int fetchSize(Schema schema) {
    long width = 1;
    for (Column column : schema.columns()) {
      width += CELL_OVERHEAD + greatestWidth(column.type());
    }
    return (int) Math.max(1, Math.min(MAX_FETCH_ROWS, FETCH_BYTES / width));
  }

  private static long greatestWidth(DataType type) {
    long length = type.precision();
    return switch (type.kind()) {
      case STRING, JSON -> length == 0 ? 2L * LOB_PREFETCH : length * MAX_CHARACTER_BYTES;
      case BINARY -> length == 0 ? LOB_PREFETCH : length;
      default -> FIXED_WIDTH;
    };
  }

  @Override
  public Optional<String> advice(SQLException error) {
    return OracleErrors.advice(error);
  }

  @Override
  public boolean passesWithRun(SQLException error) {
    return OracleErrors.isLockTimeout(error);
  }

  @Override
  public boolean isTransient(SQLException error) {
    return OracleErrors.isTransient(error);
  }
}
