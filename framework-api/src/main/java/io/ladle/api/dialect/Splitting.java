package io.ladle.api.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a database offers for cutting a table into even parts. A dialect only proposes cut points;
 * the engine makes half-open ranges of them and leaves both ends open, so that stale statistics
 * cost evenness and never rows.
 */
public interface Splitting {
  /**
   * Where a table's rows are stored, for splits that need no key. The engine asks only while it
   * holds a snapshot, after taking it.
   *
   * @param where the job's filter as an SQL condition, which the weights should reflect
   * @param tasks the number of splits wanted; offer many more extents than that, where possible
   * @throws UnavailableException if this table, server or account does not allow it
   */
  default List<Segment> segments(
      Connection connection, Table table, Optional<String> where, int tasks)
      throws SQLException, UnavailableException {
    throw new UnavailableException("this database cannot read rows by their place in storage");
  }

  /**
   * What to put after {@code FROM} for a random sample of a table's rows, if the database can take
   * one more cheaply than it can sort them all.
   *
   * @param fraction the share of the rows, above 0 and below 1
   */
  default Optional<String> sample(Table table, double fraction) {
    return Optional.empty();
  }

  /**
   * A guess, from the primary key's index and without reading the rows, at how many lie in a range
   * of the key. It spares a large table with an integer key the walk along its index. The engine
   * asks some hundreds of times, mostly about small parts of the table, and compares the answers
   * only with each other.
   *
   * @param range {@code k >= a AND k <= b}, for the key's first column and two integers
   * @return nothing if the database cannot tell
   */
  default OptionalLong estimateRows(Connection connection, Table table, String range)
      throws SQLException {
    return OptionalLong.empty();
  }
}
