package io.ladle.internal.jdbc.source;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Retry;
import io.ladle.api.dialect.SnapshotSync;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * One state of a database that cannot hand a snapshot to another connection. Tasks in this process
 * borrow connections whose transactions began at one point, or take turns on one. Where they run
 * elsewhere, one task reads everything.
 */
final class PooledSnapshot implements Snapshot {
  /** The most connections that a dialect gets beside the readers. */
  private static final int MOST_SPARES = 4;

  /**
   * What a job reads.
   *
   * @param sources its tables, or for a query one entry with none
   * @param query its query, or an empty text
   * @param filters the filter of each source that has one, in parentheses
   * @param divided the sources that may have several splits, largest first
   * @param tasks the number of tasks that all of it is worth
   */
  record Demand(
      List<Optional<Table>> sources,
      String query,
      Map<Optional<Table>, String> filters,
      List<Optional<Table>> divided,
      int tasks) {}

  private final JdbcDatabase database;
  private final ReadSessions sessions;
  private final PlanContext context;
  private final JdbcSession first;
  private final Demand demand;
  private final String token = UUID.randomUUID().toString();
  private final Map<Optional<Table>, String> obstacles = new HashMap<>();
  private final Map<Optional<Table>, String> checksums = new HashMap<>();
  private final SnapshotSync.Agreement agreement;
  private final SessionPool pool;
  private final int size;

  /**
   * Begins the transactions.
   *
   * @param first the planner's connection, prepared to read
   * @param unshared why no snapshot can be shared, as a clause
   */
  PooledSnapshot(
      JdbcDatabase database,
      ReadSessions sessions,
      PlanContext context,
      JdbcSession first,
      Demand demand,
      String unshared)
      throws SQLException, IOException {
    this.database = database;
    this.sessions = sessions;
    this.context = context;
    this.first = first;
    this.demand = demand;
    // No connection can take the place of one that is lost.
    context.limitRetry(Retry.RUN);
    Optional<SnapshotSync> sync = database.dialect().snapshotSync();
    findObstacles(sync, unshared);
    List<JdbcSession> readers = new ArrayList<>(List.of(first));
    int kept = 1;
    try {
      agreement =
          sync.isPresent() ? begin(sync.get(), readers) : SnapshotSync.Agreement.none(unshared);
      kept = agreement.everything() || !agreement.tables().isEmpty() ? readers.size() : 1;
    } finally {
      for (JdbcSession unused : readers.subList(kept, readers.size())) {
        unused.close();
      }
    }
    size = kept;
    pool = new SessionPool(readers.subList(0, size));
    sessions.add(token, pool);
  }

  private void findObstacles(Optional<SnapshotSync> sync, String unshared) throws SQLException {
    Connection connection = first.connection();
    boolean repeatable =
        sync.isPresent()
            || connection.getTransactionIsolation() >= Connection.TRANSACTION_REPEATABLE_READ;
    if (!repeatable && demand.sources().size() > 1) {
      throw context.invalid(
          JdbcSourceKeys.CONSISTENCY.name(),
          "many tables cannot be read from one snapshot, as "
              + unshared
              + "; if they need not fit each other, use \"per-task\"");
    }
    for (Optional<Table> source : demand.sources()) {
      String sql = demand.query() + demand.filters().getOrDefault(source, "");
      Optional<String> uncovered =
          sync.isPresent() ? sync.get().uncovered(connection, source, sql) : Optional.empty();
      if (uncovered.isPresent()) {
        obstacles.put(source, uncovered.get());
        if (demand.sources().size() > 1) {
          sync.orElseThrow()
              .checksum(connection, source.orElseThrow())
              .ifPresent(checksum -> checksums.put(source, checksum));
        }
      } else if (!repeatable) {
        obstacles.put(source, unshared);
      } else if (isElsewhere()) {
        obstacles.put(source, "the tasks run in processes of their own, and " + unshared);
      }
    }
  }

  /** Adds as many readers as are of use and can be had, and begins them all. */
  private SnapshotSync.Agreement begin(SnapshotSync sync, List<JdbcSession> readers)
      throws SQLException, IOException {
    List<Optional<Table>> divided =
        demand.divided().stream().filter(source -> !obstacles.containsKey(source)).toList();
    boolean whole = divided.isEmpty() && demand.sources().size() == 1;
    int wanted = whole ? 1 : Math.min(context.threads(), demand.tasks());
    List<CompletableFuture<Optional<JdbcSession>>> logins = new ArrayList<>();
    for (int i = 1; i < wanted; i++) {
      logins.add(CompletableFuture.supplyAsync(this::tryToOpen, PooledSnapshot::onNewThread));
    }
    logins.forEach(login -> login.join().ifPresent(readers::add));
    for (JdbcSession reader : readers.subList(1, readers.size())) {
      reader.beginReading();
    }
    int room = Math.min(MOST_SPARES, context.connections().orElse(Integer.MAX_VALUE) - wanted);
    List<JdbcSession> spares = new ArrayList<>();
    Map<TableName, String> filters = new HashMap<>();
    demand
        .filters()
        .forEach((source, where) -> source.ifPresent(table -> filters.put(table.name(), where)));
    try {
      SnapshotSync.Agreement begun =
          sync.begin(
              readers.stream().map(JdbcSession::connection).toList(),
              new SnapshotSync.Scope(
                  tables(demand.sources()),
                  filters,
                  tables(divided),
                  () -> {
                    Optional<JdbcSession> spare =
                        spares.size() < room ? tryToOpen() : Optional.empty();
                    spare.ifPresent(spares::add);
                    return spare.map(JdbcSession::connection);
                  }));
      if (readers.size() > 1) {
        return begun;
      }
      return SnapshotSync.Agreement.none(
          wanted > 1 ? "the server gave no further connection" : "one task reads at a time");
    } finally {
      for (JdbcSession spare : spares) {
        spare.close();
      }
    }
  }

  private static void onNewThread(Runnable login) {
    new Thread(login, "ladle-reader-login").start();
  }

  /** The job can do with fewer connections, as it must where the account has a limit. */
  private Optional<JdbcSession> tryToOpen() {
    try {
      return Optional.of(ReadSessions.open(database, context));
    } catch (IOException | LadleException refused) {
      return Optional.empty();
    }
  }

  private static List<Table> tables(List<Optional<Table>> sources) {
    return sources.stream().flatMap(Optional::stream).toList();
  }

  private boolean isElsewhere() {
    return context.threads() == 0;
  }

  private boolean isAgreed(Optional<Table> table) {
    return agreement.everything()
        || table.filter(found -> agreement.tables().contains(found.name())).isPresent();
  }

  @Override
  public Optional<String> obstacle(Optional<Table> table) {
    return Optional.ofNullable(obstacles.get(table));
  }

  @Override
  public ReadPlan.Access access(Optional<Table> table) {
    ReadPlan.Way way;
    if (isElsewhere()) {
      way = demand.sources().size() > 1 ? ReadPlan.Way.KEPT : ReadPlan.Way.OWN;
    } else {
      way = isAgreed(table) ? ReadPlan.Way.ANY : ReadPlan.Way.FIRST;
    }
    return new ReadPlan.Access(way, token, checksums.get(table));
  }

  @Override
  public Optional<String> readers(Optional<Table> table) {
    if (obstacles.containsKey(table)) {
      return Optional.empty();
    }
    return Optional.of(
        (isAgreed(table) ? size + " connections at one point" : "one connection, in turn")
            + ", as "
            + agreement.reason());
  }

  @Override
  public void endPlanning(int splits) throws IOException {
    if (isElsewhere()) {
      close();
    } else {
      pool.shrink(splits);
      if (database.dialect().connector().mayBlockWriters()) {
        pool.closeAfter(splits);
      }
    }
  }

  @Override
  public void renew() throws IOException {
    pool.renew();
  }

  @Override
  public void close() throws IOException {
    sessions.remove(token);
    pool.close();
  }
}
