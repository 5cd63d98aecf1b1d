package io.ladle.api.dialect;

import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a database needs in order to be loaded. The engine owns the transactions, the savepoints and
 * the table that records runs. For the last it needs {@code SELECT ... FOR UPDATE SKIP LOCKED}: a
 * row lock, which the server drops when a client dies, is what marks a run as alive.
 */
public interface Loading {
  /**
   * Sets a new connection up for writing. Each statement must see what others have committed, wait
   * for a lock as long as it is held, and fail where it would cut or change a value. The engine
   * then turns auto-commit off, and runs DDL only between transactions.
   */
  default void prepareToLoad(Connection connection) throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
  }

  /** Describes a table that the {@link Catalog} found. Every task asks, so it should be quick. */
  Target describe(Connection connection, Table table) throws SQLException;

  /**
   * How values reach a column exactly. A type with no closer match takes a string of the database's
   * own text.
   *
   * @param input the column that will fill it, if known yet. The engine converts its values to the
   *     binding's type, so it matters only where a column can take several: a source's own text for
   *     a value that the closest type cannot hold, or a boolean for a number
   * @return nothing if the column cannot be written at all
   */
  Optional<ColumnBinding> bind(TargetColumn column, Optional<Column> input);

  /**
   * The type, as SQL, that holds every value of a column in a new table. The column's {@linkplain
   * Column#origin origin} may come from a file: use it only if it matches a strict pattern, or the
   * catalogue knows it.
   *
   * @param table all the new table's columns, for a database that limits the width of a row
   * @param inKey whether the column is part of the primary key
   * @throws UnavailableException if no type holds it
   */
  String typeFor(Connection connection, Column column, List<Column> table, boolean inKey)
      throws SQLException, UnavailableException;

  /**
   * As the other {@code typeFor}, for a database that limits the width of a whole key. The engine
   * calls this one for a new target.
   *
   * @param table the new table's columns and primary key
   */
  default String typeFor(Connection connection, Column column, Schema table)
      throws SQLException, UnavailableException {
    return typeFor(connection, column, table.columns(), table.key().contains(column.name()));
  }

  /**
   * The schema for a target's staging table and table of runs: the target's own, unless the account
   * may make tables only elsewhere. Every connection of the account must get the same answer.
   */
  default @Nullable String stagingSchema(Connection connection, TableName target)
      throws SQLException {
    return target.schema();
  }

  /** Whether row security hides some of a table's rows from this account, or may. */
  default boolean filtersRows(Connection connection, Table table) throws SQLException {
    return false;
  }

  /**
   * Whether the driver's metadata shows this account every foreign key to a table. If not, and
   * {@link LoadSql#checkForeignKeys} can turn them off, {@code overwrite} does so while it deletes.
   */
  default boolean seesAllChildren(Connection connection, Table table) throws SQLException {
    return true;
  }

  /**
   * Where the account may not {@linkplain #seesAllChildren see all children}: whether some table is
   * known to reference a row whose key an overwrite does not bring back. It leaves no change.
   *
   * @param key the columns of a unique key
   * @param kept a query that has those columns, for the rows to come; nothing if they get new keys
   */
  default boolean leavesOrphans(
      Connection connection, TableName table, List<String> key, Optional<String> kept)
      throws SQLException {
    return false;
  }

  /**
   * As {@link #leavesOrphans}, for the rows that a mirror is about to delete.
   *
   * @param lost a query for their keys, from the table as {@code t}
   */
  default boolean areReferenced(
      Connection connection, TableName table, List<String> key, String lost) throws SQLException {
    return false;
  }

  /** A table's columns with a counter that this account may not move past the loaded values. */
  default List<String> fixedCounters(Connection connection, TableName table) throws SQLException {
    return List.of();
  }

  /**
   * The other tables that emptying a table would change by a foreign key that is not to the table
   * itself, but to one of its partitions, or to the table behind a view.
   */
  default List<TableName> indirectChildren(Connection connection, Table table) throws SQLException {
    return List.of();
  }

  /** Why {@link LoadSql#upsert} cannot match rows by one of a table's unique keys, if it cannot. */
  default Optional<String> obstacleToUpsert(Connection connection, Table table, List<String> key)
      throws SQLException {
    return Optional.empty();
  }

  /**
   * What would send a new table's rows to replicas that lack the table, and so halt them.
   *
   * @return a few words for the user, such as {@code the publication "p"}
   */
  default Optional<String> replicator(Connection connection, TableName newTable)
      throws SQLException {
    return Optional.empty();
  }

  /** How to tell whether a source in this dialect reads a target. */
  default Lineage lineage() {
    return new Lineage() {};
  }

  /**
   * Whether an identity column's counter ends up past the values that a load gives it, by itself or
   * through {@link LoadSql#afterInserts}. If not, the plan warns of it.
   */
  default boolean movesCounters() {
    return true;
  }

  /** As {@link #movesCounters()}, where the answer depends on the account's grants on a table. */
  default boolean movesCounters(Connection connection, TableName table) throws SQLException {
    return movesCounters();
  }

  /**
   * The statement that gives a column a type which holds all its values, and keeps all else about
   * it.
   *
   * @param type from {@link #typeFor}
   */
  default String retype(Connection connection, TableName table, TargetColumn column, String type)
      throws SQLException {
    return alter(table, column) + "SET DATA TYPE " + type;
  }

  /**
   * The statement that lets a column hold NULL.
   *
   * @param type the one that {@link #retype} gives it just before, if it does
   */
  default String allowNull(
      Connection connection, TableName table, TargetColumn column, Optional<String> type)
      throws SQLException {
    return alter(table, column) + "DROP NOT NULL";
  }

  private String alter(TableName table, TargetColumn column) {
    SqlSyntax syntax = sql().syntax();
    return "ALTER TABLE "
        + syntax.quote(table)
        + " ALTER COLUMN "
        + syntax.quote(column.name())
        + " ";
  }

  /** Whether a new table can declare NOT NULL for a column whose input holds no NULL. */
  default boolean keepsNotNull(Column column) {
    return true;
  }

  /** What to change in a target once a load's values are known, if anything. */
  default Optional<TableFitting> fitting() {
    return Optional.empty();
  }

  /**
   * Whether a rule on a table's rows may be checked only at the commit. Its loads are then staged,
   * so that the row which breaks it can still be found.
   */
  default boolean defersChecks(Connection connection, Table table) throws SQLException {
    return sql().checkConstraintsAtOnce().isPresent();
  }

  /**
   * Whether the database has the row locks that the table of runs needs. If not, a job's rows wait
   * in local files and land in one transaction, and the engine uses only {@link LoadSql}'s
   * statements to create, drop and empty a table and to insert and update a row.
   */
  default boolean canRecordRuns() {
    return true;
  }

  /** What the server offers in the place of the table of runs, if anything. */
  default Optional<Transactions> transactions(Connection connection) throws SQLException {
    return Optional.empty();
  }

  /** How a table that was loaded under another name becomes the target, if that is offered. */
  default Optional<Renaming> renaming() {
    return Optional.empty();
  }

  /** The SQL of a load. */
  LoadSql sql();

  /** A faster way to insert than batches of {@link LoadSql#insertRow}, if there is one. */
  default Optional<BulkLoader> bulkLoader() {
    return Optional.empty();
  }

  /**
   * What a load's rows must pass before they are written in any way, if its bindings do not refuse
   * all that the database would change. Planning asks too, before any staging table exists.
   */
  default Optional<ValueCheck> valueCheck(Load load) {
    return Optional.empty();
  }

  /**
   * Whether an error is the fault of some row, as a bad value, a broken constraint or a trigger's
   * refusal is. The transaction must still be able to roll back to a savepoint.
   */
  default boolean isRowFault(SQLException error) {
    String state = error.getSQLState();
    return state != null && (state.startsWith("22") || state.startsWith("23"));
  }
}
