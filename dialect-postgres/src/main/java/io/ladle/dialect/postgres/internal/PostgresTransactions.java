package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Asks the server's commit log what became of a transaction.
 *
 * @param current the function that gives a transaction's id
 * @param status the function that gives its status
 */
record PostgresTransactions(SqlSyntax syntax, String current, String status)
    implements Transactions {
  static final String SESSION_SCHEMA = "pg_temp";

  private static final int FIRST_WITH_STATUS = 10;
  private static final int FIRST_WITH_XID8 = 13;
  private static final String ID_IN_THE_FUTURE = "22023";

  /** Changes with a restart, a failover, or recovery from a crash, which resets the statistics. */
  private static final String LIFE =
      "concat(pg_postmaster_start_time(), '/', (SELECT stats_reset FROM pg_stat_bgwriter))";

  static Optional<Transactions> of(SqlSyntax syntax, Connection connection) throws SQLException {
    int version = connection.getMetaData().getDatabaseMajorVersion();
    if (version < FIRST_WITH_STATUS) {
      return Optional.empty();
    }
    return Optional.of(
        version < FIRST_WITH_XID8
            ? new PostgresTransactions(syntax, "txid_current", "txid_status")
            : new PostgresTransactions(syntax, "pg_current_xact_id", "pg_xact_status"));
  }

  @Override
  public String id(Connection connection) throws SQLException {
    return text(connection, "concat(%s(), ' ', %s)".formatted(current, LIFE));
  }

  /**
   * A crash can lose all trace of a transaction, and the server then gives its id to another. So
   * only the server's word that it did not commit holds beyond a restart.
   */
  @Override
  public Outcome outcome(Connection other, String id) throws SQLException {
    String[] parts = id.split(" ", 2);
    if (holds(other, "pg_is_in_recovery()")) {
      return Outcome.UNKNOWN;
    }
    String found;
    try {
      found = text(other, "concat(%s(%s))".formatted(status, syntax.literal(parts[0])));
    } catch (SQLException e) {
      if (ID_IN_THE_FUTURE.equals(e.getSQLState())) {
        return Outcome.ROLLED_BACK;
      }
      throw e;
    }
    return switch (found) {
      case "committed" -> text(other, LIFE).equals(parts[1]) ? Outcome.COMMITTED : Outcome.UNKNOWN;
      case "aborted" -> Outcome.ROLLED_BACK;
      case "in progress" -> Outcome.OPEN;
      default -> Outcome.UNKNOWN;
    };
  }

  @Override
  public void takeTurn(Connection connection, TableName table) throws SQLException {
    Sql.execute(
        connection,
        "SELECT pg_advisory_xact_lock(hashtext('ladle'), hashtext(%s))"
            .formatted(syntax.literal(syntax.quote(table))));
  }

  @Override
  public Optional<String> sessionSchema(Connection connection) throws SQLException {
    return holds(connection, "has_database_privilege(current_database(), 'TEMPORARY')")
        ? Optional.of(SESSION_SCHEMA)
        : Optional.empty();
  }

  @Override
  public boolean mayCreateBeside(Connection connection, TableName table) throws SQLException {
    return holds(
        connection,
        "has_schema_privilege(relnamespace, 'CREATE') FROM pg_class WHERE oid = "
            + Relations.oid(syntax, table));
  }

  private static String text(Connection connection, String expression) throws SQLException {
    return Sql.texts(connection, "SELECT " + expression).get(0);
  }

  private static boolean holds(Connection connection, String condition) throws SQLException {
    return Sql.rows(connection, "SELECT " + condition, row -> row.getBoolean(1)).get(0);
  }
}
