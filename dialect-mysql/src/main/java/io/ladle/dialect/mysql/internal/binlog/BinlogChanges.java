package io.ladle.dialect.mysql.internal.binlog;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.TableName;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns the events of the binlog into changed keys. Whatever it cannot read may have changed any.
 */
final class BinlogChanges implements BinlogStream.Observer {
  private static final Set<EventType> STARTS =
      Set.of(
          EventType.GTID, EventType.ANONYMOUS_GTID, EventType.GTID_TAGGED, EventType.MARIADB_GTID);

  /** More than any server has open at once, and little memory. */
  private static final int MOST_PREPARED = 100_000;

  private final Map<TableName, BinlogPosition> from;
  private final Map<TableName, LoggedTable> tables;
  private final Cascades cascades;
  private final ChangeLog.Listener changes;
  private final BinlogServer.Horizon horizon;
  private final boolean foldsNames;
  private final Map<TableName, TableName> names = new HashMap<>();
  private final Map<Long, LoggedTable> mapped = new HashMap<>();
  private final Set<String> prepared = new HashSet<>();
  private final Deque<BinlogPosition> doubtful = new ArrayDeque<>();
  private BinlogPosition at;

  /**
   * Nothing read yet.
   *
   * @param tables those that are followed, and the parents whose rules can change them
   */
  BinlogChanges(
      Map<TableName, BinlogPosition> from,
      Map<TableName, LoggedTable> tables,
      Cascades cascades,
      BinlogServer.Horizon horizon,
      boolean foldsNames,
      ChangeLog.Listener changes) {
    this.from = from;
    this.tables = tables;
    this.cascades = cascades;
    this.horizon = horizon;
    this.foldsNames = foldsNames;
    this.changes = changes;
    tables.keySet().forEach(name -> names.put(folded(name.schema(), name.name()), name));
    at = from.values().stream().reduce(horizon.end(), (a, b) -> a.isBefore(b) ? b : a);
    cascades.hidden().forEach(parent -> cascadeUpdates(cascades.from(parent)));
  }

  private TableName folded(@Nullable String schema, String name) {
    return foldsNames
        ? new TableName(
            String.valueOf(schema).toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT))
        : new TableName(schema, name);
  }

  /** Where the transactions start that the run's snapshot may not see. */
  BinlogPosition next() {
    return Objects.requireNonNullElse(doubtful.peekFirst(), horizon.end());
  }

  @Override
  public boolean wants(TableMapEventData table) {
    return mapped.containsKey(table.getTableId());
  }

  @Override
  public void accept(BinlogPosition position, EventType type, @Nullable EventData data) {
    at = position;
    if (STARTS.contains(type)) {
      mapped.clear();
      if (at.isBefore(horizon.end())) {
        doubtful.addLast(at);
        if (doubtful.size() > horizon.doubtful()) {
          doubtful.removeFirst();
        }
      }
    } else if (data instanceof TableMapEventData table) {
      map(table);
    } else if (data instanceof WriteRowsEventData rows) {
      rows.getRows()
          .forEach(
              row ->
                  key(
                      rows.getTableId(),
                      new LoggedTable.Image(rows.getIncludedColumns(), row),
                      null));
    } else if (data instanceof DeleteRowsEventData rows) {
      rows.getRows()
          .forEach(
              row ->
                  key(
                      rows.getTableId(),
                      new LoggedTable.Image(rows.getIncludedColumns(), row),
                      null));
      cascade(rulesOf(rows.getTableId()).stream().filter(Cascades.Rule::onDelete).toList());
    } else if (data instanceof UpdateRowsEventData rows) {
      update(rows);
    } else if (data instanceof QueryEventData query) {
      statement(new LoggedStatement(query.getSql()));
    } else if (data == null) {
      unread(type);
    }
  }

  private void map(TableMapEventData event) {
    TableName name = names.get(folded(event.getDatabase(), event.getTable()));
    if (name == null) {
      return;
    }
    LoggedTable table = Objects.requireNonNull(tables.get(name));
    if (event.getColumnTypes().length < table.columns().size()) {
      all(name, "the table was altered");
    } else {
      mapped.put(event.getTableId(), table);
    }
  }

  private void update(UpdateRowsEventData rows) {
    LoggedTable table = Objects.requireNonNull(mapped.get(rows.getTableId()));
    Set<Cascades.Rule> fired = new HashSet<>();
    List<Cascades.Rule> rules =
        rulesOf(rows.getTableId()).stream().filter(Cascades.Rule::onUpdate).toList();
    for (Map.Entry<Serializable[], Serializable[]> row : rows.getRows()) {
      LoggedTable.Image before =
          new LoggedTable.Image(rows.getIncludedColumnsBeforeUpdate(), row.getKey());
      LoggedTable.Image after = new LoggedTable.Image(rows.getIncludedColumns(), row.getValue());
      key(rows.getTableId(), before, null);
      key(rows.getTableId(), after, before);
      rules.stream()
          .filter(rule -> table.differs(rule.parentColumns(), before, after))
          .forEach(fired::add);
    }
    cascadeUpdates(fired);
  }

  private List<Cascades.Rule> rulesOf(long table) {
    return cascades.from(Objects.requireNonNull(mapped.get(table)).name());
  }

  private void key(long id, LoggedTable.Image row, LoggedTable.@Nullable Image earlier) {
    LoggedTable table = Objects.requireNonNull(mapped.get(id));
    if (isFollowed(table.name())) {
      table
          .key(row, earlier)
          .ifPresentOrElse(
              key -> changes.key(table.name(), key),
              () -> changes.all(table.name(), "the log has a key that cannot be read"));
    }
  }

  /** An XA transaction's rows are logged when it is prepared, which may be before the position. */
  private void statement(LoggedStatement statement) {
    if (prepared.size() < MOST_PREPARED) {
      statement.xa("END").ifPresent(prepared::add);
    }
    if (statement.xa("COMMIT").filter(id -> !prepared.remove(id)).isPresent()
        || (statement.xa("COMMIT").isPresent() && hasLaterStart())) {
      from.keySet()
          .forEach(table -> all(table, "an XA transaction was prepared before the position"));
    }
    if (!statement.isHarmless()) {
      tables.keySet().stream()
          .filter(statement::mayChange)
          .forEach(table -> all(table, "the log has a statement that may have changed the table"));
    }
  }

  /** Whether some tables pass over the first events, which may have held a transaction's rows. */
  private boolean hasLaterStart() {
    return from.values().stream().distinct().count() > 1;
  }

  private void unread(EventType type) {
    Collection<TableName> affected =
        switch (type) {
          case INCIDENT, TRANSACTION_PAYLOAD, EXECUTE_LOAD_QUERY, TABLE_MAP, QUERY, UNKNOWN ->
              tables.keySet();
          default ->
              type == EventType.PARTIAL_UPDATE_ROWS_EVENT || EventType.isRowMutation(type)
                  ? mapped.values().stream().map(LoggedTable::name).toList()
                  : List.of();
        };
    affected.forEach(
        table -> all(table, "the log has an event that Ladle does not look into (" + type + ")"));
  }

  private void all(TableName table, String reason) {
    if (isFollowed(table)) {
      changes.all(table, reason);
    }
    cascadeUpdates(cascades.from(table));
  }

  /** A row may move to the key that another has left, which no comparison of keys would show. */
  private void cascadeUpdates(Collection<Cascades.Rule> fired) {
    for (Cascades.Rule rule : cascades.following(fired)) {
      if (rule.onUpdate()
          && isFollowed(rule.child())
          && Objects.requireNonNull(tables.get(rule.child())).hasInKey(rule.columns())) {
        changes.all(rule.child(), "a foreign key's rule may have changed their primary keys");
      }
    }
    cascade(fired);
  }

  private void cascade(Collection<Cascades.Rule> fired) {
    for (Cascades.Rule rule : cascades.following(fired)) {
      if (isFollowed(rule.child())) {
        changes.cascade(
            rule.child(),
            Objects.requireNonNull(tables.get(rule.child())).dependingOn(rule.columns()));
      }
    }
  }

  private boolean isFollowed(TableName table) {
    BinlogPosition start = from.get(table);
    return start != null && !at.isBefore(start);
  }
}
