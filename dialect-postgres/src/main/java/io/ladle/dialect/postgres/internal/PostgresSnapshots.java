package io.ladle.dialect.postgres.internal;

import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.dialect.Snapshots;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Exported snapshots, with the tables locked first: a rewritten table looks empty to one. */
final class PostgresSnapshots implements Snapshots {
  /**
   * A task queues behind any DDL that waits for the client's lock, and the client waits for the
   * task. The server cannot see that deadlock, so a task does not wait for ever.
   */
  private static final String LIMIT_LOCK_WAITS =
      "SELECT set_config('lock_timeout', '60s', true) WHERE current_setting('lock_timeout') = '0'";

  /** The locked relations that are foreign, or whose file is no longer the snapshot's. */
  private static final String UNCOVERED =
      """
      SELECT c.oid::regclass::text, c.relkind = 'f'
      FROM pg_locks l JOIN pg_class c ON c.oid = l.relation
      WHERE l.pid = pg_backend_pid() AND (c.relkind = 'f' OR c.relkind IN ('r', 'm')
        AND c.relfilenode NOT IN (0, pg_relation_filenode(c.oid)))""";

  private final SqlSyntax syntax;

  PostgresSnapshots(SqlSyntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public String take(Connection connection, List<Table> tables)
      throws SQLException, UnavailableException {
    List<String> unlocked = new ArrayList<>();
    for (Table table : tables) {
      String name = syntax.quote(table.name());
      if (!tryLock(connection, name)) {
        unlocked.add(name);
      }
    }
    // Any query takes the same lock, but only after it has fixed the transaction's snapshot.
    for (String name : unlocked) {
      Sql.execute(connection, "SELECT FROM " + name + " LIMIT 0");
    }
    requireCovered(connection);
    String exportable = "SELECT has_function_privilege('pg_export_snapshot()', 'EXECUTE')";
    if (!Sql.rows(connection, exportable, row -> row.getBoolean(1)).get(0)) {
      throw new UnavailableException("this user may not call pg_export_snapshot()");
    }
    return Sql.texts(connection, "SELECT pg_export_snapshot()").get(0);
  }

  /** LOCK refuses materialized views, foreign tables and users who may read only some columns. */
  private static boolean tryLock(Connection connection, String name) throws SQLException {
    try {
      Sql.execute(
          connection,
          "SAVEPOINT ladle; LOCK TABLE " + name + " IN ACCESS SHARE MODE; RELEASE SAVEPOINT ladle");
      return true;
    } catch (SQLException e) {
      if (!"42809".equals(e.getSQLState()) && !"42501".equals(e.getSQLState())) {
        throw e;
      }
      Sql.execute(connection, "ROLLBACK TO SAVEPOINT ladle; RELEASE SAVEPOINT ladle");
      return false;
    }
  }

  private record Uncovered(String name, boolean foreign) {}

  private static void requireCovered(Connection connection)
      throws SQLException, UnavailableException {
    List<Uncovered> uncovered =
        Sql.rows(connection, UNCOVERED, row -> new Uncovered(row.getString(1), row.getBoolean(2)));
    if (uncovered.isEmpty()) {
      return;
    }
    String name = uncovered.get(0).name();
    if (uncovered.get(0).foreign()) {
      throw new UnavailableException("a snapshot does not cover the foreign table " + name);
    }
    throw new LadleException(name + " was rewritten as the job started; run the job again");
  }

  /** A query, since the driver's own check would drop the reason that the server left. */
  @Override
  public void check(Connection connection, int patience) throws SQLException {
    int before = connection.getNetworkTimeout();
    connection.setNetworkTimeout(Runnable::run, patience * 1000);
    Sql.execute(connection, "SELECT");
    connection.setNetworkTimeout(Runnable::run, before);
  }

  @Override
  public void join(Connection connection, String token, List<Table> tables) throws SQLException {
    try {
      Sql.execute(connection, "SET TRANSACTION SNAPSHOT " + syntax.literal(token));
    } catch (SQLException e) {
      if (!Set.of("22023", "42704", "55000").contains(String.valueOf(e.getSQLState()))) {
        throw e;
      }
      throw new LadleException(
          "the job's snapshot is lost: the connection that held it has ended, or this task reached"
              + " another server; run the job again. A standby ends it on a conflict with recovery: "
              + ReadErrors.AVOID_RECOVERY_CONFLICTS,
          new TransientException("the snapshot is lost", e));
    }
    Sql.execute(connection, LIMIT_LOCK_WAITS);
  }
}
