package io.ladle.dialect.mysql.internal.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.dialect.mysql.internal.driver.Client;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run's use of the binlog. */
final class BinlogReader implements ChangeLog.Reader {
  /** The server sends a transaction only once it is on disk, a moment after it tells of it. */
  private static final int TRIES = 20;

  private final BinlogServer server;
  private final List<Table> tables;
  private final Duration patience;
  private final Map<TableName, LoggedTable> described = new HashMap<>();
  private BinlogServer.@Nullable Horizon horizon;

  BinlogReader(BinlogServer server, List<Table> tables, Duration patience) {
    this.server = server;
    this.tables = tables;
    this.patience = patience;
  }

  @Override
  public List<String> lacks() throws SQLException {
    return server.lacks(
        tables.stream()
            .map(table -> String.valueOf(table.name().schema()))
            .collect(Collectors.toSet()));
  }

  @Override
  public Optional<String> loss(String position) throws SQLException {
    BinlogPosition at = BinlogPosition.parse(position);
    return server.files().getOrDefault(at.file(), -1L) < at.offset()
        ? Optional.of("the server has purged or reset its binary log " + at.file())
        : Optional.empty();
  }

  @Override
  public Optional<String> obstacle(Table table) throws SQLException {
    if (table.primaryKey().isEmpty()) {
      return Optional.of("the table has no primary key");
    }
    if (new Cascades(server, List.of(table.name())).hidden().contains(table.name())) {
      return Optional.of("this account may read only some of the table's columns");
    }
    return describe(table).hasReadableKey()
        ? Optional.empty()
        : Optional.of("a key of this type or character set cannot be read from the log");
  }

  /** The log has every statement that alters a table, unless its session turned the log off. */
  @Override
  public String stamp(Table table) throws SQLException {
    return UUID.nameUUIDFromBytes(describe(table).columns().toString().getBytes(UTF_8)).toString();
  }

  private LoggedTable describe(Table table) throws SQLException {
    LoggedTable found =
        new LoggedTable(table.name(), LoggedColumn.of(server, table.name()), table.primaryKey());
    described.put(table.name(), found);
    return found;
  }

  @Override
  public String describe() throws SQLException {
    return "the binary log, now at " + server.end().file();
  }

  @Override
  public void beforeSnapshot() throws SQLException {
    horizon = server.horizon();
  }

  @Override
  public String read(
      Connection snapshot, Map<TableName, String> positions, ChangeLog.Listener listener)
      throws SQLException {
    BinlogServer.Horizon visible = Objects.requireNonNull(horizon);
    BinlogPosition end = server.end();
    Client driver = Client.of(snapshot);
    if (!driver.endpoint(snapshot).equals(driver.endpoint(server.connection()))) {
      throw new SQLException(
          "the URL leads to several servers, and a binary log is one server's; name just one",
          "HY000");
    }
    Map<TableName, BinlogPosition> from = new HashMap<>();
    positions.forEach((table, at) -> from.put(table, BinlogPosition.parse(at)));
    // The server begins a new file only once all of the last one's transactions are visible.
    BinlogPosition start =
        from.values().stream()
            .reduce((one, other) -> one.isBefore(other) ? one : other)
            .orElse(
                visible.doubtful() == 0
                    ? visible.end()
                    : new BinlogPosition(visible.end().file(), BinlogPosition.START, ""));
    Cascades cascades = new Cascades(server, from.keySet());
    Map<TableName, LoggedTable> watched = watched(from.keySet(), cascades);
    for (int tries = 0; tries < TRIES; tries++) {
      BinlogChanges changes =
          new BinlogChanges(from, watched, cascades, visible, server.foldsNames(), listener);
      BinlogStream stream = new BinlogStream(start, end, changes);
      if (stream.read(server.connection(), patience)) {
        for (BinlogPosition at : from.values()) {
          if (!at.origin().equals(stream.origins().get(at.file()))) {
            throw new ChangeLog.LostException(
                "the binary log " + at.file() + " was reset, or is another server's");
          }
        }
        BinlogPosition next = changes.next().isBefore(start) ? start : changes.next();
        return new BinlogPosition(
                next.file(),
                next.offset(),
                Objects.requireNonNull(stream.origins().get(next.file())))
            .toString();
      }
      server.rows("SELECT SLEEP(0.1)");
    }
    throw new SQLException("the server did not send the end of its binary log", "08S01");
  }

  private Map<TableName, LoggedTable> watched(Set<TableName> followed, Cascades cascades)
      throws SQLException {
    Map<TableName, LoggedTable> watched = new HashMap<>(described);
    watched.keySet().retainAll(followed);
    for (TableName parent : cascades.parents()) {
      if (!watched.containsKey(parent) && !cascades.hidden().contains(parent)) {
        watched.put(parent, new LoggedTable(parent, LoggedColumn.of(server, parent), List.of()));
      }
    }
    return watched;
  }
}
