package io.ladle.dialect.mysql.internal;

import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.DatabaseUri;
import io.ladle.api.dialect.ServerSession;
import io.ladle.dialect.mysql.internal.driver.Client;
import io.ladle.dialect.mysql.internal.sql.SessionSettings;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;

/** Connects through the driver that a URL names. */
final class MySqlConnector implements Connector {
  /** Too many connections, a shutdown, a lock's timeout, and a session that the server ended. */
  private static final Set<Integer> TRANSIENT =
      Set.of(1040, 1053, 1203, 1205, 1226, 1927, 3169, 4031);

  /** It has the SQLSTATE of a broken connection, but the same row would break the next. */
  private static final int PACKET_TOO_LARGE = 1153;

  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    Connection connection = Client.forUrl(url).connect(url, properties);
    try {
      SessionSettings.apply(connection);
      return connection;
    } catch (SQLException | RuntimeException e) {
      try (connection) {
        throw e;
      }
    }
  }

  @Override
  public Optional<String> jdbcUrl(DatabaseUri uri) {
    return MySqlUris.jdbcUrl(uri);
  }

  @Override
  public Optional<String> password(String url, Properties login, Map<String, String> environment) {
    return Optional.ofNullable(environment.get("MYSQL_PWD")).filter(word -> !word.isEmpty());
  }

  @Override
  public PreparedStatement stream(Connection connection, String sql, Schema schema)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    Client.of(connection).stream(statement);
    return statement;
  }

  @Override
  public void cancel(Connection connection) throws SQLException {
    Client.of(connection).cancel(connection);
  }

  @Override
  public Optional<ServerSession> session(Connection connection) throws SQLException {
    return ServerThread.of(connection);
  }

  @Override
  public Optional<String> advice(SQLException error) {
    String message = String.valueOf(error.getMessage());
    if (message.contains("Public Key Retrieval") || message.contains("RSA public key")) {
      return Optional.of(
          "Turn TLS on with sslMode in the URL or, on a network that you trust, add"
              + " allowPublicKeyRetrieval=true.");
    }
    if (message.contains("max_allowed_packet") || message.contains("maxAllowedPacket")) {
      return Optional.of("A row is larger than the server's max_allowed_packet; raise that.");
    }
    // MariaDB's driver does not ask for the limit, and the server hangs up on a longer packet.
    if (message.contains("Socket error")) {
      return Optional.of(
          "The server may have ended the session, as it does for a row that is larger than its max_allowed_packet.");
    }
    return Optional.ofNullable(
        switch (error.getErrorCode()) {
          case 1038 -> "Order by fewer or shorter columns, or raise the server's sort_buffer_size.";
          case 1040, 1203, 1226 -> "Each task opens a connection; lower \"tasks\".";
          case 1044, 1142, 1143 -> "Grant the account that privilege, or use another account.";
          case 1045, 1698 ->
              "Check \"user\" and \"password\", and the hosts that the account has. With no password, Ladle looks in MYSQL_PWD.";
          case 1046 -> "Name a database in the URL, or write the table as database.table.";
          case 1049 -> "Check the database's name in the URL; its letter case may count.";
          case 1412 -> "The table was altered or truncated during the job; run the job again.";
          case 1665 -> "Loading needs the server's binlog_format to be ROW or MIXED.";
          case 3159 -> "The server requires TLS; set sslMode in the URL.";
          case 3750 ->
              "The server has sql_require_primary_key; create the table yourself, with a key.";
          default -> null;
        });
  }

  @Override
  public boolean isTransient(SQLException error) {
    if (error.getErrorCode() == PACKET_TOO_LARGE) {
      return false;
    }
    // Connector/J gives no telling SQLSTATE to a connection that ends in the middle of a row.
    return TRANSIENT.contains(error.getErrorCode())
        || error.getCause() instanceof IOException
        || Connector.super.isTransient(error);
  }
}
