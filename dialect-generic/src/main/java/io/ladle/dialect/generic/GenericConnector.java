package io.ladle.dialect.generic;

import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Connector;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens one driver's connections, and asks no more of them than its metadata offers. */
final class GenericConnector implements Connector {
  /** An HSQLDB in this process writes its commits late, and they are lost if it ends first. */
  private static final Pattern HSQLDB_FILE =
      Pattern.compile("(?i)jdbc:hsqldb:(?!(mem|res|hsqls?|https?):).*");

  private final Driver driver;
  private volatile @Nullable SqlTraits traits;

  GenericConnector(Driver driver) {
    this.driver = driver;
  }

  SqlTraits traits() {
    return Objects.requireNonNullElse(traits, SqlTraits.UNKNOWN);
  }

  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    if (HSQLDB_FILE.matcher(url).matches()) {
      properties.putIfAbsent("shutdown", "true");
    }
    Connection connection = driver.connect(url, properties);
    if (connection == null) {
      throw new SQLException("the driver does not understand the URL");
    }
    try {
      if (traits == null) {
        traits = SqlTraits.of(connection);
      }
      return UniformConnection.around(connection);
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public void prepareToRead(Connection connection) throws SQLException {
    try {
      connection.setReadOnly(true);
    } catch (SQLException fixedAtLogin) {
      // It is only a hint, and the engine's queries write nothing.
    }
    isolate(connection);
  }

  /**
   * Asks for the strictest level. A database that has both lets new rows into a repeatable read,
   * and one that has only the latter means a snapshot by it.
   */
  static void isolate(Connection connection) throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    for (int level :
        List.of(Connection.TRANSACTION_SERIALIZABLE, Connection.TRANSACTION_REPEATABLE_READ)) {
      if (about.supportsTransactions() && about.supportsTransactionIsolationLevel(level)) {
        connection.setTransactionIsolation(level);
        return;
      }
    }
  }

  @Override
  public Optional<String> lacksIsolation(Connection connection) throws SQLException {
    return connection.getTransactionIsolation() >= Connection.TRANSACTION_REPEATABLE_READ
        ? Optional.empty()
        : Optional.of("the driver offers no transaction that sees one state of the database");
  }

  @Override
  public boolean mayBlockWriters() {
    return true;
  }

  @Override
  public PreparedStatement stream(Connection connection, String sql, Schema schema)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    try {
      statement.setFetchSize(1000);
    } catch (SQLFeatureNotSupportedException driversChoice) {
      // It is only a hint.
    }
    return statement;
  }
}
