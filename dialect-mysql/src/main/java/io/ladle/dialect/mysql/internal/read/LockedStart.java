package io.ladle.dialect.mysql.internal.read;

import io.ladle.api.dialect.SnapshotSync;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.dialect.mysql.internal.sql.MySqlServer;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Begins snapshots while {@code LOCK TABLES ... READ} keeps writers off some tables. Such a lock
 * waits only for the table's open writes, never for a query, and it is given up after a moment.
 *
 * <p>Each table is locked on a connection of its own. One that held a lock and awaited the next
 * could deadlock with a writer, and the server would roll the writer back.
 */
final class LockedStart {
  private static final int TRIES = 3;
  private static final Duration PATIENCE = Duration.ofMillis(150);

  /** A lock's timeout, a deadlock, and a statement that was killed. */
  private static final Set<Integer> BUSY = Set.of(1205, 1213, 1317);

  private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);
  private static final int NOT_LOCKED = 1100;

  /**
   * Without auto-commit InnoDB locks the table too, which on MariaDB is what waits for open writes.
   * The timeouts free the writers if this process should freeze.
   */
  private static final String SETTINGS =
      "SET SESSION autocommit = 0, innodb_table_locks = 1, lock_wait_timeout = 1,"
          + " innodb_lock_wait_timeout = 1, wait_timeout = 2";

  private record Locker(Connection connection, long id) {}

  private final MySqlSyntax syntax = new MySqlSyntax();
  private final List<Connection> readers;
  private final SnapshotSync.Scope scope;
  private final List<Locker> lockers = new ArrayList<>();

  LockedStart(List<Connection> readers, SnapshotSync.Scope scope) {
    this.readers = readers;
    this.scope = scope;
  }

  /** Begins the snapshots, unless it says that they agree on nothing. */
  SnapshotSync.Agreement begin(String server) throws SQLException {
    List<Table> tables = new ArrayList<>();
    for (Table table : scope.divided()) {
      Optional<Connection> spare = table.isView() ? Optional.empty() : scope.spares().open();
      if (spare.isPresent() && MySqlServer.identity(spare.get()).equals(server)) {
        long id = Long.parseLong(Sql.texts(spare.get(), "SELECT CONNECTION_ID()").get(0));
        lockers.add(new Locker(spare.get(), id));
        tables.add(table);
      }
    }
    if (tables.isEmpty()) {
      return refused("there is no table to lock, or no connection to spare for it");
    }
    try {
      for (Locker locker : lockers) {
        Sql.execute(locker.connection(), SETTINGS);
      }
      for (int i = 0; i < TRIES; i++) {
        if (beginLocked(tables)) {
          return new SnapshotSync.Agreement(
              false,
              tables.stream().map(Table::name).collect(Collectors.toSet()),
              "a brief lock kept writers off the largest tables while they began");
        }
      }
      return refused("open writes kept the tables from being locked");
    } catch (SQLException e) {
      if (DENIED.contains(e.getErrorCode())) {
        return refused("the account lacks the LOCK TABLES privilege");
      }
      return refused(
          e.getErrorCode() == NOT_LOCKED
              ? "\"where\" reads further tables"
              : "the tables could not be locked (" + e.getMessage() + ")");
    }
  }

  private static SnapshotSync.Agreement refused(String reason) {
    return SnapshotSync.Agreement.none("the server is busy, and " + reason);
  }

  /** A table that is busy moves to the front, which in time gives the writers' own order. */
  private boolean beginLocked(List<Table> tables) throws SQLException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      for (int i = 0; i < tables.size(); i++) {
        if (!lock(lockers.get(i), tables.get(i).name(), deadline)) {
          tables.add(0, tables.remove(i));
          return false;
        }
      }
      MySqlSnapshotSync.beginSnapshots(readers);
      return true;
    } finally {
      // This fails if a connection, and so its lock, was lost before now.
      for (Locker locker : lockers) {
        Sql.execute(locker.connection(), "UNLOCK TABLES");
      }
    }
  }

  private boolean lock(Locker locker, TableName name, long deadline) throws SQLException {
    String table = syntax.quote(name);
    CountDownLatch answered = new CountDownLatch(1);
    CompletableFuture<Boolean> killed =
        CompletableFuture.supplyAsync(
            () -> killUnless(answered, locker, deadline),
            watch -> new Thread(watch, "ladle-lock-timeout").start());
    boolean inTime;
    try {
      Sql.execute(locker.connection(), "LOCK TABLES " + table + " READ");
    } catch (SQLException e) {
      if (BUSY.contains(e.getErrorCode())) {
        return false;
      }
      throw e;
    } finally {
      answered.countDown();
      inTime = !killed.join();
    }
    if (inTime && scope.filters().containsKey(name)) {
      // The server refuses this if the filter reads any table that is not locked.
      Sql.execute(
          locker.connection(),
          "SELECT 1 FROM " + table + " WHERE " + scope.filters().get(name) + " LIMIT 0");
    }
    return inTime;
  }

  /** The server's own timeouts are whole seconds. An account may always kill its own queries. */
  private boolean killUnless(CountDownLatch answered, Locker locker, long deadline) {
    try {
      if (answered.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        return false;
      }
      Sql.execute(readers.get(0), "KILL QUERY " + locker.id());
    } catch (InterruptedException | SQLException e) {
      // The wait then ends after the server's second.
      return true;
    }
    return true;
  }
}
