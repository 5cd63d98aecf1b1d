package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.ValueException;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Savepoint;
import java.util.Optional;

/** Finds the rows that a table refuses and writes all others, by halving under savepoints. */
final class RowSearch {
  /** Numbered rows, some numbers of which may be unused. */
  interface Rows {
    /** Writes the rows from {@code first} to {@code last} inclusive. */
    void write(long first, long last) throws SQLException;

    /** Sets a row aside, or throws. */
    void refuse(long row, String reason) throws IOException, SQLException;
  }

  /** Statements to try. */
  @FunctionalInterface
  interface Work {
    void run() throws SQLException;
  }

  private final Link link;

  RowSearch(Link link) {
    this.link = link;
  }

  /**
   * Does some work, or else undoes it and tells what was wrong with one of its rows. With no
   * savepoints nothing can be undone, and so any fault is thrown.
   */
  Optional<String> attempt(Work work) throws SQLException {
    if (!link.hasSavepoints()) {
      work.run();
      return Optional.empty();
    }
    Savepoint before = link.connection().setSavepoint();
    Optional<String> fault = Optional.empty();
    try {
      work.run();
    } catch (SQLException e) {
      if (!link.loading().isRowFault(e)) {
        throw e;
      }
      fault = Optional.of(String.valueOf(e.getMessage()).strip());
    } catch (ValueException e) {
      fault = Optional.of(String.valueOf(e.getMessage()));
    }
    if (fault.isPresent()) {
      link.connection().rollback(before);
    }
    release(before, fault.isPresent());
    return fault;
  }

  /** Writes rows in their order, but for those that are refused. */
  void write(Rows rows, long first, long last) throws IOException, SQLException {
    Optional<String> fault = attempt(() -> rows.write(first, last));
    if (fault.isPresent()) {
      narrow(rows, first, last, fault.get());
    }
  }

  /** As {@link #write}, for rows that have just failed together. */
  void narrow(Rows rows, long first, long last, String fault) throws IOException, SQLException {
    if (first == last) {
      rows.refuse(first, fault);
    } else {
      long middle = first + (last - first) / 2;
      write(rows, first, middle);
      write(rows, middle + 1, last);
    }
  }

  private void release(Savepoint savepoint, boolean rolledBack) throws SQLException {
    try {
      link.connection().releaseSavepoint(savepoint);
    } catch (SQLFeatureNotSupportedException e) {
      // JDBC makes releasing optional; the savepoint then ends with the transaction.
    } catch (SQLException e) {
      // Some drivers end a savepoint by the rollback to it.
      if (!rolledBack || !link.connection().isValid(0)) {
        throw e;
      }
    }
  }
}
