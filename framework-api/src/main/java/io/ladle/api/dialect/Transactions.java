package io.ladle.api.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * What a server itself offers in the place of Ladle's table of runs. With it, a load in one process
 * that keeps no position needs no table but its target. It makes an absent target inside its
 * transaction.
 */
public interface Transactions {
  /** What became of a transaction. */
  enum Outcome {
    COMMITTED,
    ROLLED_BACK,
    /** It has not ended yet, so the engine asks again. */
    OPEN,
    /** The server cannot tell, and the job says so. */
    UNKNOWN
  }

  /** Just before a commit: a text by which {@link #outcome} finds the connection's transaction. */
  String id(Connection connection) throws SQLException;

  /** Asks on another connection, after a commit had no reply. */
  Outcome outcome(Connection other, String id) throws SQLException;

  /**
   * Waits until no other transaction has the turn at a table, which may be absent, and keeps it
   * until this one ends. It keeps out no reader and no other writer.
   */
  void takeTurn(Connection connection, TableName table) throws SQLException;

  /**
   * The schema, if this account has one, whose tables only this connection sees and which vanish
   * with it. {@link LoadSql#createStaging} must be able to make a table there.
   */
  default Optional<String> sessionSchema(Connection connection) throws SQLException {
    return Optional.empty();
  }

  /**
   * Whether the account may make tables in a table's schema. If not, an upsert is staged in the
   * {@link #sessionSchema}.
   */
  default boolean mayCreateBeside(Connection connection, TableName table) throws SQLException {
    return true;
  }
}
