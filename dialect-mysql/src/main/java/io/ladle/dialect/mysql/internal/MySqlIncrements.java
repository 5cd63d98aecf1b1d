package io.ladle.dialect.mysql.internal;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.Increments;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.UnavailableException;
import io.ladle.dialect.mysql.internal.sql.MySqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Open transactions, from InnoDB's list of them, which takes the PROCESS privilege. */
final class MySqlIncrements implements Increments {
  private static final int ER_SPECIFIC_ACCESS_DENIED = 1227;

  private static final Set<MySqlType> LONG_TEXTS =
      Set.of(MySqlType.VARCHAR, MySqlType.TEXT, MySqlType.MEDIUMTEXT, MySqlType.LONGTEXT);

  /** The server answers from a cache until nobody has asked for a tenth of a second. */
  private static final Duration CACHE_LIFE = Duration.ofMillis(120);

  /**
   * The list does not say which tables a transaction wrote. NOW() is a statement's start, so one
   * that has neither written nor is running a statement holds no value yet. Starts are in whole
   * seconds of the server's zone.
   */
  private static final String OPEN =
"""
SELECT CONCAT(trx_mysql_thread_id, '@', trx_started),
  TIMESTAMPDIFF(SECOND, CONVERT_TZ(trx_started, 'SYSTEM', '+00:00'), UTC_TIMESTAMP()) + 2
FROM information_schema.innodb_trx
WHERE trx_mysql_thread_id <> CONNECTION_ID() AND trx_is_read_only = 0
  AND (trx_rows_modified > 0 OR trx_tables_locked > 0 OR trx_query IS NOT NULL)""";

  @Override
  public List<OpenTransaction> openTransactions(Connection connection, List<Table> tables)
      throws SQLException, UnavailableException {
    try {
      Sql.execute(connection, "DO SLEEP(" + CACHE_LIFE.toMillis() + " / 1000)");
      return Sql.rows(
          connection,
          OPEN,
          row ->
              new OpenTransaction(
                  row.getString(1), true, Optional.of(Duration.ofSeconds(row.getLong(2)))));
    } catch (SQLException e) {
      if (e.getErrorCode() != ER_SPECIFIC_ACCESS_DENIED) {
        throw e;
      }
      throw new UnavailableException(
          "this account lacks the PROCESS privilege, which shows open transactions");
    }
  }

  /** The session's zone is UTC, so an instant is written as a plain timestamp. */
  @Override
  public String literal(DataType type, LocalDateTime time) {
    return Increments.super.literal(
        type.kind() == DataType.Kind.INSTANT ? DataType.timestamp(type.scale()) : type, time);
  }

  @Override
  public boolean sortsByPrefix(SqlColumn column) {
    return MySqlType.named(column.typeName()).filter(LONG_TEXTS::contains).isPresent();
  }

  /** A zero date has no seconds, and is not NULL. */
  @Override
  public Optional<String> digest(DataType type, String column) {
    String number =
        switch (type.kind()) {
          case INT8, INT16, INT32, INT64 -> column;
          case DATE -> "IFNULL(TO_DAYS(" + column + "), 1)";
          case TIMESTAMP, INSTANT ->
              "IFNULL(TO_SECONDS(%s)%s, 1)"
                  .formatted(
                      column, type.scale() == 0 ? "" : " + MICROSECOND(" + column + ") * 1021");
          default -> "CRC32(" + column + ")";
        };
    return Optional.of("(" + number + " & 1073741823)");
  }
}
