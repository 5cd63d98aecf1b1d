package io.ladle.api.dialect;

import io.ladle.api.data.DataType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** What incremental loads need to know of a database. The defaults are standard SQL. */
public interface Increments {
  /**
   * A transaction that has not ended.
   *
   * @param id what tells it from other transactions for as long as it is open; one that changes its
   *     id as it goes is listed under each
   * @param writes whether it may have written the tables, or drawn a number for them
   * @param age at least the time since it began, if the account can see that
   */
  record OpenTransaction(String id, boolean writes, Optional<Duration> age) {}

  /**
   * The other sessions' open transactions, as they are now. The connection is in auto-commit mode.
   *
   * @param tables the tables that are read; none for a query, which may read any
   * @throws UnavailableException if this server or account cannot tell
   */
  default List<OpenTransaction> openTransactions(Connection connection, List<Table> tables)
      throws SQLException, UnavailableException {
    throw new UnavailableException("this database does not tell of open transactions");
  }

  /**
   * A literal to compare with a date, timestamp or instant column of the given type.
   *
   * @param time a time in the years 1 to 9999 that the type holds exactly; in UTC for an instant
   */
  default String literal(DataType type, LocalDateTime time) {
    String text = time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    return switch (type.kind()) {
      case DATE -> "DATE '" + time.toLocalDate() + "'";
      case INSTANT -> "TIMESTAMP WITH TIME ZONE '" + text + "+00:00'";
      default -> "TIMESTAMP '" + text + "'";
    };
  }

  /**
   * Whether a column is text whose {@link Ordering#key} is a prefix of it, as the database sorts no
   * further. It can be a cursor as long as no value is longer.
   */
  default boolean sortsByPrefix(SqlColumn column) {
    return false;
  }

  /** A literal to compare with a column of bytes. */
  default String literal(byte[] bytes) {
    return "X'" + HexFormat.of().formatHex(bytes) + "'";
  }

  /**
   * An expression that hashes a column's value to a 64-bit integer from 0 to 2<sup>30</sup> - 1,
   * the same in every session, and may be NULL only for NULL. Each run sums it over all old rows,
   * so it must be cheap. A dialect that has one must also have {@code MOD}.
   *
   * @return nothing if there is none; then rows are only counted, and a delete can hide an insert
   */
  default Optional<String> digest(DataType type, String column) {
    return Optional.empty();
  }
}
