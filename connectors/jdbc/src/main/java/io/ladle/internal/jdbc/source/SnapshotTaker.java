package io.ladle.internal.jdbc.source;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Risk;
import io.ladle.api.dialect.Snapshots;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.UnavailableException;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.split.Strategy;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes the best snapshot that a job, its database and the place where it runs allow. */
final class SnapshotTaker {
  /** What it costs to open and finish a table, as so many bytes of rows. */
  private static final long TABLE_OVERHEAD = 128 << 10;

  private final JdbcDatabase database;
  private final ReadSessions sessions;
  private final Options options;
  private final PlanContext context;

  SnapshotTaker(
      JdbcDatabase database, ReadSessions sessions, Options options, PlanContext context) {
    this.database = database;
    this.sessions = sessions;
    this.options = options;
    this.context = context;
  }

  /**
   * Begins the session's transaction. Closing the snapshot closes the session.
   *
   * @param keys the keys of each table, or for a query one entry with no table
   * @param light whether so few rows are likely to be read that one connection will do
   */
  Snapshot take(JdbcSession session, Map<Optional<Table>, Options> keys, boolean light)
      throws SQLException, IOException {
    List<Optional<Table>> sources = List.copyOf(keys.keySet());
    Map<Optional<Table>, String> filters = new LinkedHashMap<>();
    keys.forEach(
        (source, own) -> ReadSubject.where(own).ifPresent(where -> filters.put(source, where)));
    checkRowSecurity(session, sources, filters);
    session.beginReading();
    if (context.rowLimit().isPresent()) {
      return new Snapshot.Absent(session, "a preview needs no snapshot");
    }
    if (JdbcSource.readsPerTask(options)) {
      return new Snapshot.Absent(session, "\"consistency\" is \"per-task\"");
    }
    Optional<String> query = options.find(JdbcSourceKeys.QUERY).map(ReadSubject::enclose);
    Optional<Snapshots> snapshots = database.dialect().snapshots();
    String unshared = "this database cannot share a snapshot between connections";
    if (snapshots.isPresent()) {
      try {
        List<Table> tables = sources.stream().flatMap(Optional::stream).toList();
        String token = snapshots.get().take(session.connection(), tables);
        if (query.isPresent()) {
          snapshots.get().checkQuery(session.connection(), token, query.get());
        }
        for (Map.Entry<Optional<Table>, String> filter : filters.entrySet()) {
          String from =
              filter
                  .getKey()
                  .map(table -> database.dialect().syntax().quote(table.name()))
                  .orElseGet(() -> query.orElseThrow() + ReadSubject.QUERY_ALIAS);
          snapshots.get().checkFilter(session.connection(), token, from, filter.getValue());
        }
        return new Snapshot.Held(database, session, snapshots.get(), token);
      } catch (UnavailableException e) {
        unshared = String.valueOf(e.getMessage());
      }
    }
    return new PooledSnapshot(
        database,
        sessions,
        context,
        session,
        light
            ? new PooledSnapshot.Demand(sources, query.orElse(""), filters, List.of(), 1)
            : demand(keys, query.orElse(""), filters),
        unshared);
  }

  private void checkRowSecurity(
      JdbcSession session, List<Optional<Table>> sources, Map<Optional<Table>, String> filters)
      throws SQLException {
    if (context.allows(Risk.ROW_SECURITY)) {
      return;
    }
    String query = options.find(JdbcSourceKeys.QUERY).map(ReadSubject::enclose).orElse("");
    for (Optional<Table> source : sources) {
      String sql = query + filters.getOrDefault(source, "");
      Optional<TableName> filtered =
          database.dialect().catalog().filteredTable(session.connection(), source, sql);
      if (filtered.isPresent()) {
        throw new LadleException(
            "row security may hide rows of %s from this account. Use an account that bypasses it; or, for just the rows that this one sees, %s"
                .formatted(filtered.get(), Risk.ROW_SECURITY.consent()));
      }
    }
  }

  private PooledSnapshot.Demand demand(
      Map<Optional<Table>, Options> keys, String query, Map<Optional<Table>, String> filters) {
    List<Optional<Table>> sources = List.copyOf(keys.keySet());
    List<Optional<Table>> divided =
        sources.stream()
            .filter(
                source ->
                    canBeCut(source, keys.getOrDefault(source, options))
                        && context.tasks(bytes(source)) > 1)
            .sorted(Comparator.comparingLong(SnapshotTaker::bytes).reversed())
            .toList();
    long all =
        sources.stream().mapToLong(table -> Math.max(0, bytes(table)) + TABLE_OVERHEAD).sum();
    int tasks = context.tasks(sources.size() == 1 ? bytes(sources.get(0)) : all);
    return new PooledSnapshot.Demand(sources, query, filters, divided, tasks);
  }

  private static boolean canBeCut(Optional<Table> source, Options options) {
    return source.filter(table -> !table.primaryKey().isEmpty()).isPresent()
        || options.get(JdbcSourceKeys.SPLIT).has(JdbcSourceKeys.BY)
        || options.get(JdbcSourceKeys.SPLIT).get(JdbcSourceKeys.STRATEGY) == Strategy.PAGING
        || options.has(JdbcSourceKeys.ORDER_BY);
  }

  private static long bytes(Optional<Table> source) {
    return source.map(Table::estimatedBytes).orElse(-1L);
  }
}
