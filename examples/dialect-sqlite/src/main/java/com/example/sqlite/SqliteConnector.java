package com.example.sqlite;

import io.ladle.api.dialect.Connector;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteOpenMode;

/** Opens SQLite files. */
final class SqliteConnector implements Connector {
  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    SQLiteConfig config = new SQLiteConfig(properties);
    // A mistyped path would otherwise make an empty database.
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    return config.createConnection(url);
  }

  /** Every transaction sees one state, and the driver refuses a late {@code setReadOnly}. */
  @Override
  public void prepareToRead(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("PRAGMA query_only = true");
    }
  }

  @Override
  public void cancel(Connection connection) throws SQLException {
    connection.unwrap(SQLiteConnection.class).getDatabase().interrupt();
  }
}
