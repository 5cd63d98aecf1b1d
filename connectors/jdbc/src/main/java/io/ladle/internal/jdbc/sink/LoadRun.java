package io.ladle.internal.jdbc.sink;

import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The tables that one run makes before its tasks start, and their removal when it has ended. */
final class LoadRun {
  /**
   * How long removing or altering a table waits, as for an attempt that vanished with its
   * transaction open.
   */
  private static final int LOCK_SECONDS = 60;

  private final Link link;
  private final TableName target;
  private final String id;
  private final RunTable runs;

  LoadRun(Link link, TableName target, String id) throws SQLException {
    this.link = link;
    this.target = target;
    this.id = id;
    runs = new RunTable(link, target);
  }

  /** Records the run before it makes anything, so that a cleanup finds whatever it leaves. */
  void start(LoadPlan plan) throws SQLException {
    Connection connection = link.connection();
    if (plan.mode() != LoadMode.APPEND) {
      runs.claim(runs.turn(), RunTable.Entry.TURN, RunTable.LOADS);
    }
    boolean hidden = plan.way() == LoadPlan.Way.RECORDED_RENAME;
    runs.add(
        id, RunTable.Entry.STARTED, plan.creates() && !hidden ? RunTable.CREATES : RunTable.LOADS);
    connection.commit();
    if (hidden) {
      HiddenTable.of(link, plan, id).create();
      return;
    }
    if (plan.creates()) {
      if (plan.incremental()) {
        new PositionTable(link, target).removeVoid();
        connection.commit();
      }
      link.createIfAbsent(target, plan.definitions());
    }
    alter(plan);
    if (plan.way() == LoadPlan.Way.STAGING) {
      Staging.create(link, plan, id);
    }
  }

  /** Outside a transaction: has the target's columns follow the source's. */
  void alter(LoadPlan plan) throws SQLException {
    Alterations.apply(link, plan);
    for (LoadPlan.Addition addition : plan.additions()) {
      add(addition);
    }
  }

  /** Adds a column, though another run may be adding it too. */
  private void add(LoadPlan.Addition addition) throws SQLException {

    try {
      link.execute(addition.sql(link, target), LOCK_SECONDS);
      link.connection().commit();
    } catch (SQLException e) {
      if (!link.recover()
          || link.dialect().catalog().describe(link.connection(), link.quote(target)).stream()
              .noneMatch(present -> present.name().equals(addition.column()))) {
        throw e;
      }
    }
  }

  /** Whether the run was published. If it was not, it never can be after this. */
  boolean decide() throws SQLException {
    // A run leaves its outcome before it ceases to be started, so these reads miss neither.
    if (!runs.exists()
        || (runs.read(id, RunTable.Entry.STARTED).isEmpty()
            && runs.read(id, RunTable.Entry.OUTCOME).isEmpty())) {
      return false;
    }
    Optional<RunTable.Row> earlier = runs.claim(id, RunTable.Entry.OUTCOME, RunTable.ABANDONED);
    link.connection().commit();
    if (earlier.isPresent() && earlier.get().detail().equals(RunTable.RENAMING)) {
      runs.resolve(id, wasRenamed() ? RunTable.PUBLISHED : RunTable.ABANDONED);
      link.connection().commit();
      earlier = runs.read(id, RunTable.Entry.OUTCOME);
    }
    return earlier.isPresent() && earlier.get().detail().equals(RunTable.PUBLISHED);
  }

  /** Races the run's own rename for its hidden table, so that it cannot take effect after this. */
  private boolean wasRenamed() throws SQLException {
    TableName hidden = Staging.name(link, target, id);
    TableName withdrawn = HiddenTable.withdrawn(hidden);
    try {
      link.loading().renaming().orElseThrow().rename(link.connection(), hidden, withdrawn);
    } catch (SQLException e) {
      if (!link.recover() || link.find(hidden).isPresent()) {
        throw e;
      }
    }
    return link.find(withdrawn).isEmpty() && link.find(target).isPresent();
  }

  /**
   * Removes what a run that has been decided left.
   *
   * @param keepsTarget whether a target that the run made stays even if it is empty
   * @param linked whether the run may have given other new tables foreign keys to that target
   * @return the tables that were dropped
   */
  List<TableName> clear(boolean keepsTarget, boolean linked) throws SQLException {
    Optional<RunTable.Row> started =
        runs.exists() ? runs.read(id, RunTable.Entry.STARTED) : Optional.empty();
    if (started.isEmpty()) {
      return List.of();
    }
    List<TableName> dropped = new ArrayList<>();
    TableName staging = Staging.name(link, target, id);
    for (TableName own : List.of(staging, HiddenTable.withdrawn(staging))) {
      if (dropIfPresent(link, own)) {
        dropped.add(own);
      }
    }
    if (!keepsTarget
        && started.get().detail().equals(RunTable.CREATES)
        && !isWantedByAnother(started.get())
        && dropIfEmpty(link, target, linked)) {
      dropped.add(target);
    }
    runs.remove(id, RunTable.Entry.STARTED);
    link.connection().commit();
    return dropped;
  }

  /** Whether another run is loading the target, or has done so since this one started. */
  private boolean isWantedByAnother(RunTable.Row started) throws SQLException {
    for (RunTable.Row row : runs.all()) {
      if (runs.isOfTarget(row) && !row.id().equals(id)) {
        boolean landed =
            row.detail().equals(RunTable.PUBLISHED)
                && row.written().compareTo(started.written()) >= 0;
        if (landed || (row.is(RunTable.Entry.STARTED) && runs.isAlive(row.id()))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Drops one of a run's own tables, which others of its job may reference. */
  static boolean dropIfPresent(Link link, TableName table) throws SQLException {
    boolean present = link.find(table).isPresent();
    if (present) {
      link.connection().commit();
      drop(link, table, ForeignKeyChecks.canBeSuspended(link));
    }
    return present;
  }

  private static void drop(Link link, TableName table, boolean despiteKeys) throws SQLException {
    String drop = link.sql().dropTable(table);
    if (despiteKeys && ForeignKeyChecks.canBeSuspended(link)) {
      new ForeignKeyChecks(link).suspend(List.of(), () -> link.execute(drop, LOCK_SECONDS));
    } else {
      for (ForeignKey key : despiteKeys ? ForeignKey.to(link, table) : List.<ForeignKey>of()) {
        link.execute(
            "ALTER TABLE " + link.quote(key.child()) + " DROP CONSTRAINT " + link.quote(key.name()),
            LOCK_SECONDS);
      }
      link.execute(drop, LOCK_SECONDS);
    }
    link.connection().commit();
  }

  /** Drops a table that a failed run made, unless someone has put rows in it or is doing so. */
  static boolean dropIfEmpty(Link link, TableName table) throws SQLException {
    return dropIfEmpty(link, table, false);
  }

  private static boolean dropIfEmpty(Link link, TableName table, boolean linked)
      throws SQLException {
    if (link.find(table).isEmpty()) {
      return false;
    }
    link.connection().commit();
    String alter = "ALTER TABLE " + link.quote(table);
    String seal = "ladle_seal_" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    try {
      // This waits for writers, fails if there is any row, and keeps out all later ones.
      link.execute(alter + " ADD CONSTRAINT " + seal + " CHECK (1 = 0)", LOCK_SECONDS);
    } catch (SQLException e) {
      if (link.recover()) {
        return false;
      }
      throw e;
    }
    try {
      drop(link, table, linked);
      return true;
    } catch (SQLException e) {
      if (!link.recover()) {
        throw e;
      }
      // Something needs the table. Where DDL commits by itself, the rollback left it sealed.
      if (!link.definesInTransactions()) {
        link.execute(alter + " DROP CONSTRAINT " + seal);
      }
      return false;
    }
  }
}
