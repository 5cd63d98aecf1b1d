package io.ladle.api.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How a database that cannot hand a snapshot to another connection begins several transactions at
 * one point. The engine keeps their connections, and lends them to the tasks in its own process.
 */
public interface SnapshotSync {
  /**
   * Begins a transaction on each connection, in which all queries see one state of the database. It
   * may roll back what came before, and it leaves no lock that writers wait for.
   *
   * @param readers at least one, {@linkplain Connector#prepareToRead prepared to read}
   */
  Agreement begin(List<Connection> readers, Scope scope) throws SQLException;

  /**
   * Why a transaction may see some rows change all the same, as a clause, if it may.
   *
   * @param table the table or view, or nothing for a query
   * @param sql the job's query and filter, which may name further tables
   */
  default Optional<String> uncovered(Connection connection, Optional<Table> table, String sql)
      throws SQLException {
    return Optional.empty();
  }

  /** For a table that is {@link #uncovered}: a text that changes when its rows do. */
  default Optional<String> checksum(Connection connection, Table table) throws SQLException {
    return Optional.empty();
  }

  /**
   * What a job reads.
   *
   * @param tables its tables and views, or none for a query
   * @param filters the filter of each table that has one, in parentheses
   * @param divided the tables that are worth several connections, largest first
   * @param spares further connections
   */
  record Scope(
      List<Table> tables, Map<TableName, String> filters, List<Table> divided, Spares spares) {}

  /** Connections in auto-commit mode, which the engine closes when {@link #begin} returns. */
  @FunctionalInterface
  interface Spares {
    /** One more, unless the job's limits or the server allow no more. */
    Optional<Connection> open();
  }

  /**
   * What all the transactions see alike. The rest is read on the first connection alone.
   *
   * @param everything whether that is the whole database
   * @param tables if not, the tables of which it holds
   * @param reason why it is so, as a clause
   */
  record Agreement(boolean everything, Set<TableName> tables, String reason) {
    /** Only the first connection is of use. */
    public static Agreement none(String reason) {
      return new Agreement(false, Set.of(), reason);
    }
  }
}
