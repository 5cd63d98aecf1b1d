package io.ladle.dialect.mysql.internal.driver;

import com.mysql.cj.NativeSession;
import com.mysql.cj.Session;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.ConnectionImpl;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.JdbcStatement;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import com.mysql.cj.jdbc.result.ResultSetMetaData;
import com.mysql.cj.protocol.ServerSession;
import com.mysql.cj.protocol.a.NativeProtocol;
import io.ladle.api.dialect.WireSockets;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** MySQL's own driver. */
final class ConnectorJ implements Client {
  private static final int BINARY_COLLATION = 63;

  /** These win over the URL's. */
  private static final Map<String, String> FIXED =
      Map.ofEntries(
          Map.entry("characterEncoding", "UTF-8"),
          Map.entry("characterSetResults", "UTF-8"),
          Map.entry("useServerPrepStmts", "false"),
          Map.entry("useCursorFetch", "false"),
          Map.entry("maxRows", "-1"),
          Map.entry("autoReconnect", "false"),
          Map.entry("autoReconnectForPools", "false"),
          Map.entry("useOldAliasMetadataBehavior", "false"),
          Map.entry("useAffectedRows", "false"),
          Map.entry("rewriteBatchedStatements", "true"),
          Map.entry("continueBatchOnError", "false"),
          Map.entry("processEscapeCodesForPrepStmts", "false"),
          // These spare a look at the clock and at the socket for each row.
          Map.entry("maintainTimeStats", "false"),
          Map.entry("useReadAheadInput", "false"),
          Map.entry("useUnbufferedInput", "false"),
          // Otherwise the driver puts its own limit in place of the session's.
          Map.entry("netTimeoutForStreamingResults", "0"),
          // Otherwise it turns some warnings into errors that hide their row.
          Map.entry("jdbcCompliantTruncation", "false"),
          // With a folder named, the driver offers LOAD DATA LOCAL; with this one, it opens no
          // file.
          Map.entry("allowLoadLocalInfile", "false"),
          Map.entry("allowLoadLocalInfileInPath", ""),
          Map.entry("allowUrlInLocalInfile", "false"));

  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    Properties all = new Properties();
    all.putAll(properties);
    // The driver matches names in any letter case.
    all.keySet()
        .removeIf(key -> FIXED.keySet().stream().anyMatch(key.toString()::equalsIgnoreCase));
    all.putAll(FIXED);
    WireSockets.offer(ConnectorJSockets.class, NonRegisteringDriver.class, url, all);
    Connection connection = new NonRegisteringDriver().connect(url, all);
    if (connection == null) {
      throw new SQLException("the URL must look like jdbc:mysql://HOST:PORT/DATABASE");
    }
    return connection instanceof ConnectionImpl ? connection : pin(connection);
  }

  /** A URL with several hosts gives a proxy, which changes sessions after errors and commits. */
  private static Connection pin(Connection proxy) throws SQLException {
    HostInfo host;
    boolean readOnly;
    try (proxy) {
      host = proxy.unwrap(JdbcConnection.class).getSession().getHostInfo();
      // It is, on a host that the URL allows only for reading.
      readOnly = proxy.isReadOnly();
    }
    Connection pinned = ConnectionImpl.getInstance(host);
    pinned.setReadOnly(readOnly);
    return pinned;
  }

  /** The driver asks for the mode only as it connects, and may share the answer among sessions. */
  @Override
  public void noteSqlMode(Connection connection, String mode) throws SQLException {
    ServerSession session = connection.unwrap(JdbcConnection.class).getSession().getServerSession();
    Map<String, String> variables = new HashMap<>(session.getServerVariables());
    variables.put("sql_mode", mode);
    session.setServerVariables(variables);
  }

  @Override
  public Endpoint endpoint(Connection connection) throws SQLException {
    JdbcConnection own = connection.unwrap(JdbcConnection.class);
    HostInfo host = own.getSession().getHostInfo();
    return new Endpoint(
        host.getHost(),
        host.getPort(),
        own.getUser(),
        Objects.requireNonNullElse(host.getPassword(), ""),
        own.getPropertySet().getEnumProperty(PropertyKey.sslMode).getValue().name());
  }

  @Override
  public void stream(Statement statement) throws SQLException {
    statement.setFetchSize(Integer.MIN_VALUE);
  }

  /** Even under LIMIT 0, MySQL runs a subquery that gives one row, so this only prepares it. */
  @Override
  public List<ColumnDefinition> describe(Connection connection, String select) throws SQLException {
    try (PreparedStatement prepared =
        connection.unwrap(JdbcConnection.class).serverPrepareStatement(select)) {
      return fields(prepared.getMetaData().unwrap(ResultSetMetaData.class));
    }
  }

  private static List<ColumnDefinition> fields(ResultSetMetaData columns) {
    return Arrays.stream(columns.getFields())
        .map(
            field ->
                new ColumnDefinition(
                    field.getColumnLabel(),
                    field.getMysqlTypeId(),
                    field.getFlags(),
                    field.getLength(),
                    field.getDecimals(),
                    field.getCollationIndex() == BINARY_COLLATION,
                    ""))
        .toList();
  }

  @Override
  public RawRows rows(Connection connection, ResultSet result) throws SQLException {
    return new PacketRows(connection, result);
  }

  @Override
  public byte @Nullable [] cell(ResultSet result, int column) throws SQLException {
    return result.getBytes(column);
  }

  @Override
  public Optional<String> obstacleToLoad(Connection connection) {
    return Optional.empty();
  }

  @Override
  public long load(Statement statement, String sql, InputStream data) throws SQLException {
    JdbcStatement own = statement.unwrap(JdbcStatement.class);
    var allowed =
        statement
            .getConnection()
            .unwrap(JdbcConnection.class)
            .getPropertySet()
            .getBooleanProperty(PropertyKey.allowLoadLocalInfile);
    // While it has a stream, the driver answers every request with that.
    own.setLocalInfileInputStream(data);
    allowed.setValue(true);
    try {
      return statement.executeLargeUpdate(sql);
    } finally {
      allowed.setValue(false);
      if (!statement.isClosed()) {
        own.setLocalInfileInputStream(null);
      }
    }
  }

  @Override
  public void cancel(Connection connection) throws SQLException {
    if (connection.isClosed()) {
      return;
    }
    Session session = connection.unwrap(JdbcConnection.class).getSession();
    HostInfo host = session.getHostInfo();
    long thread = session.getThreadId();
    // A server that is sorting or waiting for a lock does not notice a closed socket.
    try (Connection other = ConnectionImpl.getInstance(host);
        Statement kill = other.createStatement()) {
      kill.execute("KILL CONNECTION " + thread);
    } finally {
      connection.abort(Runnable::run);
    }
  }

  /** The driver reads each row of a streaming result into one packet that it keeps. */
  private final class PacketRows implements RawRows {
    private final Connection connection;
    private final ResultSet result;
    private @Nullable NativeProtocol protocol;
    private boolean checked;

    PacketRows(Connection connection, ResultSet result) {
      this.connection = connection;
      this.result = result;
    }

    @Override
    public byte @Nullable [] next() throws SQLException {
      if (!result.next()) {
        return null;
      }
      if (!checked) {
        protocol = holderOfRow();
        checked = true;
      }
      return protocol == null
          ? RowCursor.pack(ConnectorJ.this, result)
          : protocol.getReusablePacket().getByteBuffer();
    }

    /** The driver's protocol, if this release has the current row in that one's packet. */
    private @Nullable NativeProtocol holderOfRow() throws SQLException {
      try {
        NativeProtocol found =
            ((NativeSession) connection.unwrap(JdbcConnection.class).getSession()).getProtocol();
        byte[] first = RowCursor.copy(found.getReusablePacket().getByteBuffer(), 1);
        return Arrays.equals(first, result.getBytes(1)) ? found : null;
      } catch (RuntimeException | LinkageError e) {
        return null;
      }
    }
  }
}
