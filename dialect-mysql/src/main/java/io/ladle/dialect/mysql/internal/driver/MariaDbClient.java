package io.ladle.dialect.mysql.internal.driver;

import io.ladle.api.dialect.WireSockets;
import java.io.InputStream;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.DataType;
import org.mariadb.jdbc.client.result.Result;
import org.mariadb.jdbc.export.HaMode;
import org.mariadb.jdbc.message.server.ColumnDefinitionPacket;

/**
 * MariaDB's own driver. Its getters give no bytes for a number or a date, and its metadata does not
 * tell an ENUM from a CHAR, so both come from members that it keeps for its subclasses.
 */
final class MariaDbClient implements Client {
  private static final Set<Integer> BYTES =
      Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);

  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    // A factory would take the place of the driver's Unix socket.
    if (!(url + properties.keySet()).toLowerCase(Locale.ROOT).contains("localsocket")) {
      WireSockets.offer(WireSockets.class, Driver.class, url, properties);
    }
    Configuration given = Configuration.parse(url, properties);
    if (given == null) {
      throw new SQLException("the URL must look like jdbc:mariadb://HOST:PORT/DATABASE");
    }
    Configuration.Builder settings;
    try {
      settings = given.toBuilder();
    } catch (NoSuchMethodError e) {
      throw new SQLException(
          "MariaDB's driver must be release 3.4 or later; remove the older jar from the plugin folders");
    }
    // With local files allowed, the driver opens only one that the statement itself names.
    settings
        .useServerPrepStmts(false)
        .useAffectedRows(false)
        .transactionReplay(false)
        .autocommit(true)
        // Under the other term, the metadata loses the databases of foreign keys.
        .useCatalogTerm("CATALOG");
    if (given.haMode() != HaMode.NONE) {
      // The URL's mode only picks the host, since it would also replace a lost session.
      try (org.mariadb.jdbc.Connection picked = Driver.connect(settings.build())) {
        settings.haMode(HaMode.NONE).addresses(picked.getClient().getHostAddress());
      }
    }
    return Driver.connect(settings.build());
  }

  @Override
  public void noteSqlMode(Connection connection, String mode) {
    // The driver follows the flags in the server's answers.
  }

  @Override
  public Endpoint endpoint(Connection connection) throws SQLException {
    org.mariadb.jdbc.Connection own = connection.unwrap(org.mariadb.jdbc.Connection.class);
    Configuration settings = own.getContext().getConf();
    org.mariadb.jdbc.HostAddress host = own.getClient().getHostAddress();
    return new Endpoint(
        host.host,
        host.port,
        settings.user(),
        Objects.requireNonNullElse(settings.password(), ""),
        switch (settings.sslMode()) {
          case DISABLE -> "DISABLED";
          case TRUST -> "REQUIRED";
          case VERIFY_CA -> "VERIFY_CA";
          default -> "VERIFY_IDENTITY";
        });
  }

  @Override
  public void stream(Statement statement) throws SQLException {
    statement.setFetchSize(1);
  }

  @Override
  public List<ColumnDefinition> describe(Connection connection, String select) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet none = statement.executeQuery(select + " LIMIT 0")) {
        return fields(none);
      }
    }
  }

  private static List<ColumnDefinition> fields(ResultSet result) throws SQLException {
    try {
      ColumnDecoder[] columns =
          (ColumnDecoder[])
              open(Result.class.getDeclaredField("metadataList")).get(result.unwrap(Result.class));
      List<ColumnDefinition> fields = new ArrayList<>();
      for (ColumnDecoder column : columns) {
        boolean decimal =
            column.getType() == DataType.DECIMAL || column.getType() == DataType.OLDDECIMAL;
        String format = extension(column, "extTypeFormat");
        fields.add(
            new ColumnDefinition(
                column.getColumnAlias(),
                column.getType().get(),
                column.getFlags(),
                decimal ? column.getPrecision() : column.getColumnLength() & 0xFFFF_FFFFL,
                column.getDecimals(),
                column.isBinary(),
                format.isEmpty() ? extension(column, "extTypeName") : format));
      }
      return fields;
    } catch (ReflectiveOperationException e) {
      throw unknownVersion(e);
    }
  }

  private static String extension(ColumnDecoder column, String member)
      throws ReflectiveOperationException {
    Object text = open(ColumnDefinitionPacket.class.getDeclaredField(member)).get(column);
    // Older releases keep a string.
    return text instanceof byte[] bytes
        ? new String(bytes, StandardCharsets.US_ASCII)
        : Objects.toString(text, "");
  }

  @Override
  public RawRows rows(Connection connection, ResultSet result) throws SQLException {
    Method currentRow = CurrentRow.METHOD;
    if (currentRow == null) {
      return () -> result.next() ? RowCursor.pack(this, result) : null;
    }
    Result own = result.unwrap(Result.class);
    return () -> own.next() ? call(currentRow, own) : null;
  }

  @Override
  public byte @Nullable [] cell(ResultSet result, int column) throws SQLException {
    if (CurrentRow.METHOD != null) {
      return RowCursor.copy(call(CurrentRow.METHOD, result.unwrap(Result.class)), column);
    }
    int type = result.getMetaData().getColumnType(column);
    if (type == Types.TIMESTAMP) {
      // Every getter moves such a value through a calendar and a time zone.
      throw unknownVersion(null);
    }
    if (BYTES.contains(type)) {
      return result.getBytes(column);
    }
    String text = result.getString(column);
    return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public boolean needsTimesAsText() {
    return CurrentRow.METHOD == null;
  }

  /** The method that gives a result's row as the server sent it, if this release has it. */
  private static final class CurrentRow {
    static final @Nullable Method METHOD = find();

    private CurrentRow() {}

    private static @Nullable Method find() {
      try {
        Method method = Result.class.getDeclaredMethod("getCurrentRowData");
        return method.getReturnType() == byte[].class && method.trySetAccessible() ? method : null;
      } catch (NoSuchMethodException | LinkageError e) {
        return null;
      }
    }
  }

  private static byte[] call(Method currentRow, Result result) throws SQLException {
    try {
      return (byte[]) currentRow.invoke(result);
    } catch (ReflectiveOperationException e) {
      throw unknownVersion(e);
    }
  }

  private static <T extends AccessibleObject> T open(T member) {
    member.setAccessible(true);
    return member;
  }

  private static SQLException unknownVersion(@Nullable Exception cause) {
    return new SQLException(
        "this version of MariaDB's driver holds rows in a way that Ladle does not know;"
            + " use the driver that comes with the plugin",
        cause);
  }

  @Override
  public Optional<String> obstacleToLoad(Connection connection) throws SQLException {
    Configuration settings =
        connection.unwrap(org.mariadb.jdbc.Connection.class).getContext().getConf();
    if (!settings.allowLocalInfile()) {
      return Optional.of("allowLocalInfile=false");
    }
    // With it the driver's upload hangs, or the server finds its packets out of order.
    return settings.useCompression() ? Optional.of("useCompression=true") : Optional.empty();
  }

  @Override
  public long load(Statement statement, String sql, InputStream data) throws SQLException {
    statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(data);
    return statement.executeLargeUpdate(sql);
  }

  @Override
  public void cancel(Connection connection) throws SQLException {
    // If another thread is waiting on the server, the driver kills the session there.
    connection.abort(Runnable::run);
  }
}
