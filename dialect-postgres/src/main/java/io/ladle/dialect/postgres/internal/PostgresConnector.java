package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Connector;
import io.ladle.api.dialect.DatabaseUri;
import io.ladle.api.dialect.ServerSession;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.WireSockets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.postgresql.PGConnection;
import org.postgresql.core.Parser;

/** Opens sessions whose values depend on neither the JVM's nor the role's settings. */
final class PostgresConnector implements Connector {
  /**
   * The plain path parses text results, the catalogue needs the extended protocol, and a batch of
   * upserts may repeat a key. The engine times the login, which must stay on its thread. The last
   * of a URL's repeated keys wins, also over the properties.
   */
  private static final String FIXED_KEYS =
      "binaryTransfer=false&binaryTransferEnable=&prepareThreshold=0"
          + "&preferQueryMode=extended&autosave=never&reWriteBatchedInserts=false&loginTimeout=0";

  /** Each is set only if the server is new enough to know it. */
  private static final String SETTINGS =
      """
      SELECT set_config(name, value, false) FROM (VALUES
        ('TimeZone', 'UTC'), ('DateStyle', 'ISO'), ('IntervalStyle', 'postgres'),
        ('extra_float_digits', '3'), ('bytea_output', 'hex'), ('array_nulls', 'on'),
        ('xmloption', 'content'), ('standard_conforming_strings', 'on'),
        ('quote_all_identifiers', 'off'), ('client_min_messages', 'warning'),
        ('statement_timeout', '0'), ('transaction_timeout', '0'), ('idle_session_timeout', '0'),
        ('idle_in_transaction_session_timeout', '0'),
        ('enable_tidscan', 'on'), ('synchronize_seqscans', 'off'), ('jit', 'off')
      ) AS setting(name, value) WHERE current_setting(name, true) IS NOT NULL""";

  private static final int FETCH_BYTES = 4 << 20;
  private static final int FETCH_ROWS = 4096;
  private static final int FIXED_WIDTH = 64;
  private static final int UNBOUNDED_FETCH_ROWS = 4;

  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    properties.putIfAbsent("ApplicationName", "ladle");
    properties.putIfAbsent("tcpKeepAlive", "true");
    properties.putIfAbsent("assumeMinServerVersion", "10");
    properties.putIfAbsent("maxResultBuffer", Long.toString(Runtime.getRuntime().maxMemory() / 3));
    WireSockets.offer(WireSockets.class, PGConnection.class, url, properties);
    String fixed = url + (url.contains("?") ? "&" : "?") + FIXED_KEYS;
    if (org.postgresql.Driver.parseURL(fixed, properties) == null) {
      throw new SQLException(
          "the URL is not of the form jdbc:postgresql://host:port/database?key=value", "22023");
    }
    Connection connection =
        Objects.requireNonNull(new org.postgresql.Driver().connect(fixed, properties));
    try {
      Sql.execute(connection, SETTINGS);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public Optional<String> jdbcUrl(DatabaseUri uri) {
    return Libpq.jdbcUrl(uri);
  }

  @Override
  public Optional<String> password(String url, Properties login, Map<String, String> environment) {
    return Libpq.password(url, login, environment);
  }

  @Override
  public void refuseRowSecurity(Connection connection) throws SQLException {
    Sql.execute(connection, "SET row_security = off");
  }

  @Override
  public PreparedStatement stream(Connection connection, String sql, Schema schema)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(withoutParameters(sql));
    statement.setFetchSize(fetchSize(schema));
    return statement;
  }

  /** The driver holds a whole fetch, and one value of no declared length may be very large. */
  private static int fetchSize(Schema schema) {
    long width = 1;
    for (Column column : schema.columns()) {
      DataType type = column.type();
      boolean sized =
          switch (type.kind()) {
            case STRING, BINARY, BITS, JSON -> type.precision() > 0;
            default -> true;
          };
      if (!sized) {
        return UNBOUNDED_FETCH_ROWS;
      }
      width += FIXED_WIDTH + 4L * type.precision();
    }
    return (int) Math.max(1, Math.min(FETCH_ROWS, FETCH_BYTES / width));
  }

  /** Doubles the question marks of operators, which the driver would take for parameters. */
  private static String withoutParameters(String sql) {
    char[] text = sql.toCharArray();
    StringBuilder escaped = new StringBuilder();
    int start = 0;
    while (start < text.length) {
      int last =
          switch (text[start]) {
            case '\'' -> Parser.parseSingleQuotes(text, start, true);
            case '"' -> Parser.parseDoubleQuotes(text, start);
            case '$' -> Parser.parseDollarQuotes(text, start);
            case '-' -> Parser.parseLineComment(text, start);
            case '/' -> Parser.parseBlockComment(text, start);
            default -> start;
          };
      int end = Math.min(last + 1, text.length);
      escaped.append(text, start, end - start).append(text[start] == '?' ? "?" : "");
      start = end;
    }
    return escaped.toString();
  }

  /** A backend notices a closed socket only when it next sends, so it is asked to stop first. */
  @Override
  public void cancel(Connection connection) throws SQLException {
    try {
      if (!connection.isClosed()) {
        connection.unwrap(PGConnection.class).cancelQuery();
      }
    } finally {
      connection.abort(Runnable::run);
    }
  }

  @Override
  public Optional<ServerSession> session(Connection connection) throws SQLException {
    return Backend.of(connection);
  }

  @Override
  public Optional<String> advice(SQLException error) {
    Optional<String> onReading = ReadErrors.advice(error);
    if (onReading.isPresent()) {
      return onReading;
    }
    if (isPastResultBuffer(error)) {
      return Optional.of(
          "These rows are too large for a result set in this heap: read them by COPY, which is"
              + " the default, or raise the heap.");
    }
    // The driver gives this the state of a missing password.
    if ("08004".equals(error.getSQLState()) && String.valueOf(error.getMessage()).contains("SSL")) {
      return Optional.of("Check the URL's sslmode, and that the server has ssl turned on.");
    }
    return Optional.ofNullable(
        switch (Objects.requireNonNullElse(error.getSQLState(), "")) {
          case "08001" -> "Check the URL's host and port, and that the server is running.";
          case "08004", "28P01" ->
              "Check \"user\" and \"password\". With none, Ladle looks in PGPASSWORD and ~/.pgpass.";
          case "28000" -> "Check \"user\", and that the server's pg_hba.conf admits it from here.";
          case "3D000" -> "Check the database's name in the URL.";
          case "42501" -> "Have the privilege granted to this user, or connect as another.";
          case "42703" -> "In SQL, a column's name that has capitals needs double quotes.";
          case "428C9" ->
              "An update cannot set such a column: leave it out of the input, or put it in \"key\".";
          case "53100" -> "Free some space on the database server.";
          case "53300" -> "Lower \"tasks\", or raise the server's limit on connections.";
          case "55P03" ->
              "Another session holds or awaits an exclusive lock on the table, as ALTER TABLE"
                  + " and TRUNCATE do. Run the job again when it has finished.";
          case "22021" -> "PostgreSQL's text holds only valid characters, and never NUL.";
          default -> null;
        });
  }

  @Override
  public boolean isTransient(SQLException error) {
    String state = Objects.requireNonNullElse(error.getSQLState(), "");
    return !isPastResultBuffer(error)
        && (Connector.super.isTransient(error)
            || state.startsWith("57P0")
            || state.equals("53300"));
  }

  /**
   * A wait for a lock may be one behind DDL, which itself waits for the run's snapshot. A slot may
   * be in the hands of a run that is ending.
   */
  @Override
  public boolean passesWithRun(SQLException error) {
    return "55P03".equals(error.getSQLState()) || Slot.IN_USE.equals(error.getSQLState());
  }

  /** The driver gives this the state of a broken connection. */
  private static boolean isPastResultBuffer(SQLException error) {
    return String.valueOf(error.getMessage()).contains("maxResultBuffer");
  }
}
