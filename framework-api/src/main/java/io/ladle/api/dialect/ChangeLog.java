package io.ladle.api.dialect;

import io.ladle.api.data.TextForm;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A database's log of committed changes. It only says which keys changed: the engine reads their
 * rows again on the run's snapshot, and takes a key with no row for a delete.
 */
public interface ChangeLog {

  /**
   * Starts one run's use of the log, before its snapshot is taken. It changes nothing.
   *
   * @param connection one in auto-commit mode for it alone, until {@link Reader#read} has returned
   * @param name a plain lower-case name, the same in every run, for what the server keeps for the
   *     job
   * @param patience how long a connection of its own making may be silent
   */
  Reader open(Connection connection, String name, List<Table> tables, Duration patience)
      throws SQLException;

  /** Whether the server keeps its log for each job until that {@linkplain #release releases} it. */
  default boolean isKeptForJobs() {
    return false;
  }

  /** Lets the server forget what lies before a position, at which all the job's targets now are. */
  default void release(Connection connection, String name, String position) throws SQLException {}

  /** Removes what the server keeps for a job, if there is any. */
  default void drop(Connection connection, String name) throws SQLException {}

  /** One run's use of the log. The calls come in the order below. */
  interface Reader {

    /** The settings and grants that are missing, each as a sentence that says what to do. */
    List<String> lacks() throws SQLException;

    /** Why the log no longer reaches back to a position, as a clause, if it does not. */
    Optional<String> loss(String position) throws SQLException;

    /**
     * In a run: has the server log the tables' changes from now on.
     *
     * @return whether that made something to {@link #drop}
     */
    default boolean subscribe() throws SQLException {
      return false;
    }

    /**
     * The open transactions whose changes may be missing from the log, as they began before it had
     * a table. A table is read whole until those that were open at its first reading have ended.
     */
    default Set<String> writers() throws SQLException {
      return Set.of();
    }

    /** Why the log does not tell a table's changed keys, as a clause, if it does not. */
    Optional<String> obstacle(Table table) throws SQLException;

    /**
     * A text that changes whenever a table's rows may have changed with no entry in the log. It is
     * asked for again once the snapshot is taken.
     */
    String stamp(Table table) throws SQLException;

    /** What the plan says of the log. */
    String describe() throws SQLException;

    /** In a run: the last call before the snapshot is taken. */
    default void beforeSnapshot() throws SQLException {}

    /**
     * In a run: tells the changes of at least every transaction that the snapshot sees.
     *
     * @param snapshot the connection whose transaction holds it
     * @param from the position of each table whose changes are wanted
     * @return the position before the first transaction that the snapshot may not see
     */
    String read(Connection snapshot, Map<TableName, String> from, Listener changes)
        throws SQLException;
  }

  /** Takes what the log says. It may be told the same more than once. */
  interface Listener {

    /** A row was inserted, updated or deleted. Its primary key's values are in {@link TextForm}. */
    void key(TableName table, List<String> values);

    /** Any rows may have been deleted, or had some columns changed, as by a foreign key's rule. */
    void cascade(TableName table, List<String> columns);

    /** Anything may have changed, for a reason that is given as a clause. */
    void all(TableName table, String reason);
  }

  /** The log is not the one in which a position was taken. The message is a clause. */
  final class LostException extends SQLException {
    private static final long serialVersionUID = 1L;

    public LostException(String reason) {
      super(reason);
    }
  }
}
