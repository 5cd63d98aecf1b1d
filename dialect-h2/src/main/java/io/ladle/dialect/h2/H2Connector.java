package io.ladle.dialect.h2;

import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import org.h2.Driver;
import org.h2.api.ErrorCode;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;

/** Opens H2 sessions. */
final class H2Connector implements Connector {
  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    Connection connection = new Driver().connect(url, properties);
    try {
      Sql.execute(connection, "SET TIME ZONE 'UTC'");
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }

  @Override
  public void prepareToRead(Connection connection) throws SQLException {
    connection.setReadOnly(true);
    // REPEATABLE READ would take each table as it is when first read.
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    // Otherwise H2 copies a whole result before it gives the first row.
    Sql.execute(connection, "SET LAZY_QUERY_EXECUTION TRUE");
  }

  /** H2's {@code abort} does nothing. A server's session ends at its next batch of rows. */
  @Override
  public void cancel(Connection connection) throws SQLException {
    if (connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal embedded) {
      embedded.cancel();
    }
  }

  @Override
  public Optional<String> advice(SQLException error) {
    return error.getErrorCode() == ErrorCode.DATABASE_ALREADY_OPEN_1
        ? Optional.of(
            "Close the program that has the file open, or add ;AUTO_SERVER=TRUE to both URLs.")
        : Optional.empty();
  }

  @Override
  public boolean passesWithRun(SQLException error) {
    return error.getErrorCode() == ErrorCode.LOCK_TIMEOUT_1;
  }

  @Override
  public boolean isTransient(SQLException error) {
    return error.getErrorCode() == ErrorCode.CONNECTION_BROKEN_1
        || Connector.super.isTransient(error);
  }
}
