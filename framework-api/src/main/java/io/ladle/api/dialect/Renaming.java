package io.ladle.api.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Loading a hidden table beside the target, which a rename then publishes. The result must be the
 * very table that {@link LoadSql#createTable} would have made. Unless it is {@link Transactional},
 * a rename is taken to commit by itself, and serves only new tables, which have their keys from the
 * start.
 *
 * <p>An obstacle is a few words for the plan, which follow "because". Looking for one changes
 * nothing.
 */
public interface Renaming {
  /**
   * Why a new table cannot be made this way, if it cannot. For many tables the engine asks once.
   *
   * @param hidden a name in the target's schema that no table has
   */
  Optional<String> obstacleToCreate(Connection connection, TableName hidden, TableName target)
      throws SQLException;

  /** Makes a hidden table, as {@link LoadSql#createTable} does. */
  String create(TableName hidden, List<String> definitions);

  /**
   * Gives a hidden table a name that is free.
   *
   * @return false, with nothing changed, if the name is taken. A transactional rename may also
   *     decline, as when the table stays locked. The engine then copies the rows
   */
  boolean rename(Connection connection, TableName hidden, TableName target) throws SQLException;

  /** Renames that commit by themselves, but can take several tables in one step. */
  interface Together extends Renaming {
    /**
     * Gives all of some hidden tables their targets' names, or none of them, even in a crash.
     * Foreign keys between them stay.
     *
     * @return false, with nothing changed, if a name is taken
     */
    boolean renameAll(Connection connection, Map<TableName, TableName> targets) throws SQLException;

    @Override
    default boolean rename(Connection connection, TableName hidden, TableName target)
        throws SQLException {
      return renameAll(connection, Map.of(hidden, target));
    }
  }

  /**
   * Renames that are part of the connection's transaction, on a server that has {@link
   * Transactions}. They can publish many tables at once or replace one, the primary key is built
   * after the load, and no table of runs is needed.
   */
  interface Transactional extends Renaming {
    /** Gives a hidden table a note, in the place of any other. Renaming it removes the note. */
    void note(Connection connection, TableName hidden, String note) throws SQLException;

    /** The hidden tables in the schema of a table, with their notes. */
    Map<TableName, String> notes(Connection connection, TableName neighbour) throws SQLException;

    /**
     * Holds a hidden table's name until the transaction ends, as a sign that its run is alive. It
     * keeps nobody from the table, and does not wait.
     *
     * @return false if another transaction holds it
     */
    boolean hold(Connection connection, TableName hidden) throws SQLException;

    /**
     * Builds the primary key of a table that has just been renamed.
     *
     * @return the number of its rows, if the server counted them on the way
     */
    OptionalLong buildKey(Connection connection, TableName table, List<String> key)
        throws SQLException;

    /** Why something might be lost if another table took this one's place, if it might. */
    Optional<String> obstacleToReplace(Connection connection, TableName target) throws SQLException;

    /** Makes a hidden table like one that it is to replace, but with no key. */
    String createLike(TableName hidden, TableName target);

    /**
     * Builds a hidden table's key, drops the target and renames. It looks for obstacles again once
     * it has locked the target.
     *
     * @param key the target's primary key, or none
     * @return false, with both tables as they were, if there is an obstacle, if some reader would
     *     miss the rows, or if the lock is not granted quickly. The engine then copies the rows
     */
    boolean replace(Connection connection, TableName hidden, TableName target, List<String> key)
        throws SQLException;
  }
}
