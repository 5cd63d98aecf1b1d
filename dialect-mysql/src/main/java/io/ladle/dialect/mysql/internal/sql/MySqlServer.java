package io.ladle.dialect.mysql.internal.sql;

import io.ladle.api.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/** Tells which server a connection has reached. */
public final class MySqlServer {
  private MySqlServer() {}

  /** What tells one server from another, which a URL of several hosts or a proxy may reach. */
  public static String identity(Connection connection) throws SQLException {
    return Sql.texts(
            connection, "SELECT CONCAT_WS(' ', @@hostname, @@port, @@server_id, @@datadir)")
        .get(0);
  }

  public static boolean isMariaDb(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
  }
}
