package io.ladle.dialect.oracle.internal;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.Increments;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Open transactions, from {@code GV$TRANSACTION}, which lists those that have written. */
final class OracleIncrements implements Increments {
  /** SYSDATE is a statement's time, and a transaction starts with its first write. */
  private static final String OPEN =
      "SELECT RAWTOHEX(xid), CEIL((SYSDATE - start_date) * 86400) + 2 FROM gv$transaction";

  private static final String ROLE = "SELECT SYS_CONTEXT('USERENV', 'DATABASE_ROLE') FROM dual";

  /** A snapshot standby applies nothing, so all its writers are its own. */
  private static final Set<String> REPLAYING = Set.of("PHYSICAL STANDBY", "LOGICAL STANDBY");

  private static final Set<Integer> NOT_GRANTED = Set.of(942, 1031);

  @Override
  public List<OpenTransaction> openTransactions(Connection connection, List<Table> tables)
      throws SQLException, UnavailableException {
    if (REPLAYING.contains(Sql.texts(connection, ROLE).get(0))) {
      throw new UnavailableException("a standby does not see its primary's open transactions");
    }
    try {
      return Sql.rows(
          connection,
          OPEN,
          row ->
              new OpenTransaction(
                  row.getString(1), true, Optional.of(Duration.ofSeconds(row.getLong(2)))));
    } catch (SQLException e) {
      if (!NOT_GRANTED.contains(e.getErrorCode())) {
        throw e;
      }
      throw new UnavailableException(
          "this account may not read GV$TRANSACTION, which shows open transactions");
    }
  }

  /** Oracle's TIMESTAMP literal takes an offset with no further words. */
  @Override
  public String literal(DataType type, LocalDateTime time) {
    return Increments.super
        .literal(type, time)
        .replace(" WITH TIME ZONE", "")
        .replace("+00:00", " +00:00");
  }

  @Override
  public Optional<String> digest(DataType type, String column) {
    return Optional.of(
        switch (type.kind()) {
          // Ids that follow each other then fall into different groups.
          case INT8, INT16, INT32, INT64, DECIMAL, NUMERIC ->
              "MOD(ABS(TRUNC(" + column + ")), 1073741824.0)";
          default -> "ORA_HASH(" + column + ", 1073741823)";
        });
  }

  @Override
  public String literal(byte[] bytes) {
    return "HEXTORAW('" + HexFormat.of().formatHex(bytes) + "')";
  }
}
