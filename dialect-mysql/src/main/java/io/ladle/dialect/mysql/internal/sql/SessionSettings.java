package io.ladle.dialect.mysql.internal.sql;

import io.ladle.api.LadleException;
import io.ladle.dialect.mysql.internal.driver.Client;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** The session variables under which values are exact, whatever the server's own settings are. */
public final class SessionSettings {
  /** The most that every platform takes, in seconds: 24 days. */
  private static final int FOREVER = 2_147_483;

  /**
   * The modes that say how the user's own SQL is to be read. All others are dropped, since some
   * change values: PAD_CHAR_TO_FULL_LENGTH, EMPTY_STRING_IS_NULL, ORACLE.
   */
  private static final Set<String> KEPT_MODES =
      Set.of(
          "ANSI_QUOTES",
          "HIGH_NOT_PRECEDENCE",
          "IGNORE_SPACE",
          "NO_BACKSLASH_ESCAPES",
          "NO_UNSIGNED_SUBTRACTION",
          "PIPES_AS_CONCAT");

  /**
   * A stored zero date, or 30th of February, must be able to serve as a cut point and load back.
   */
  private static final List<String> OWN_MODES =
      List.of(
          "ALLOW_INVALID_DATES",
          "STRICT_ALL_TABLES",
          "NO_AUTO_VALUE_ON_ZERO",
          "NO_ENGINE_SUBSTITUTION");

  private static final List<String> COMMON =
      List.of(
          "time_zone = '+00:00'",
          "character_set_results = utf8mb4",
          "sql_select_limit = 18446744073709551615",
          "sql_big_selects = 1",
          "sql_safe_updates = 0",
          "sql_auto_is_null = 0",
          "completion_type = 0",
          // Enough for 768 characters, the longest key, under any collation.
          "max_sort_length = 65536",
          "sort_buffer_size = CAST(GREATEST(@@sort_buffer_size, 8388608) AS UNSIGNED)",
          "wait_timeout = " + FOREVER,
          "net_read_timeout = " + FOREVER,
          "net_write_timeout = " + FOREVER);

  private static final List<String> MYSQL =
      List.of("max_execution_time = 0", "information_schema_stats_expiry = 0");

  private static final List<String> MARIADB =
      List.of(
          "max_statement_time = 0",
          "idle_transaction_timeout = 0",
          "idle_readonly_transaction_timeout = 0",
          "idle_write_transaction_timeout = 0");

  private SessionSettings() {}

  public static void apply(Connection connection) throws SQLException {
    List<String> settings = new ArrayList<>(COMMON);
    List<String> modes = new ArrayList<>(OWN_MODES);
    try (Statement statement = connection.createStatement()) {
      try (ResultSet now =
          statement.executeQuery(
              "SELECT @@sql_mode, @@version, @@character_set_client, @@character_set_connection LIMIT 1")) {
        now.next();
        Arrays.stream(now.getString(1).split(",")).filter(KEPT_MODES::contains).forEach(modes::add);
        settings.addAll(now.getString(2).contains("MariaDB") ? MARIADB : MYSQL);
        widen("character_set_client", now.getString(3), settings);
        widen("character_set_connection", now.getString(4), settings);
      }
      settings.add("sql_mode = '" + String.join(",", modes) + "'");
      statement.execute("SET SESSION " + String.join(", ", settings));
    }
  }

  /**
   * For a session that runs none of the user's SQL. Without these escapes Connector/J sends text
   * that holds a quote as bytes, which the server stores in any character set unconverted.
   */
  public static void allowBackslashEscapes(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      String mode;
      try (ResultSet now = statement.executeQuery("SELECT @@sql_mode")) {
        now.next();
        mode = now.getString(1);
      }
      List<String> modes = new ArrayList<>(List.of(mode.split(",")));
      if (modes.remove("NO_BACKSLASH_ESCAPES")) {
        mode = String.join(",", modes);
        statement.execute("SET SESSION sql_mode = '" + mode + "'");
        Client.of(connection).noteSqlMode(connection, mode);
      }
    }
  }

  /** The drivers send all of UTF-8, of which the server's {@code utf8} lacks the emoji. */
  private static void widen(String variable, String charset, List<String> settings) {
    if (!charset.startsWith("utf8")) {
      throw new LadleException(
          "the connection's character set is "
              + charset
              + ", which cannot carry all text; remove connectionCollation, and any character set"
              + " in sessionVariables, from the URL and the properties");
    }
    if (!charset.equals("utf8mb4")) {
      settings.add(variable + " = utf8mb4");
    }
  }
}
