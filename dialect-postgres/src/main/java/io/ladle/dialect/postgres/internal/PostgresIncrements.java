package io.ladle.dialect.postgres.internal;

import io.ladle.api.data.DataType;
import io.ladle.api.dialect.Increments;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.UnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Open transactions, from {@code pg_locks}, which any user may read. */
final class PostgresIncrements implements Increments {
  /**
   * A writer holds a row-exclusive lock on a table, or on a sequence that it has drawn from, until
   * it ends. PREPARE TRANSACTION changes its virtual id, and keeps its real one. A transaction that
   * has not written yet counts too, since its now() is its start; Ladle's own readers never will.
   */
  private static final String OPEN =
"""
WITH RECURSIVE %s, held AS (SELECT * FROM pg_locks WHERE pid IS DISTINCT FROM pg_backend_pid()),
open AS (
  SELECT l.virtualtransaction AS id, max(l.transactionid::text) FILTER (WHERE l.granted) AS xid,
    coalesce(bool_or(l.mode = 'RowExclusiveLock' AND d.oid = l.database AND (%s)), false) AS writes,
    max(extract(epoch FROM clock_timestamp() - a.xact_start))
      FILTER (WHERE a.datid = d.oid AND a.application_name <> 'ladle') AS age
  FROM held l LEFT JOIN pg_stat_activity a ON a.pid = l.pid, pg_database d
  WHERE d.datname = current_database() AND coalesce(a.backend_type, '') NOT LIKE 'autovacuum%%'
  GROUP BY 1)
SELECT name, writes, ceil(age * 1000)::int8 FROM open, unnest(ARRAY[id, xid]) AS name
WHERE name IS NOT NULL AND (writes OR age IS NOT NULL)""";

  private static final String OF_TABLES =
"""
l.relation IN (SELECT oid FROM tree)
OR l.relation IN (SELECT objid FROM pg_depend JOIN tree ON refobjid = tree.oid)
OR l.relation IN (SELECT refobjid FROM pg_depend
  JOIN pg_attrdef f ON objid = f.oid JOIN tree ON f.adrelid = tree.oid)""";

  private final SqlSyntax syntax;

  PostgresIncrements(SqlSyntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public List<OpenTransaction> openTransactions(Connection connection, List<Table> tables)
      throws SQLException, UnavailableException {
    if (Sql.rows(connection, "SELECT pg_is_in_recovery()", row -> row.getBoolean(1)).get(0)) {
      throw new UnavailableException("a standby does not see its primary's open transactions");
    }
    boolean any = tables.isEmpty() || tables.stream().anyMatch(Table::isView);
    String roots =
        tables.stream()
            .map(table -> syntax.literal(syntax.quote(table.name())))
            .collect(Collectors.joining(", ", "unnest(ARRAY[", "]::regclass[])::oid"));
    return Sql.rows(
        connection,
        OPEN.formatted(Relations.tree(roots), any ? "true" : OF_TABLES),
        row -> {
          long millis = row.getLong(3);
          Optional<Duration> age =
              row.wasNull() ? Optional.empty() : Optional.of(Duration.ofMillis(millis));
          return new OpenTransaction(row.getString(1), row.getBoolean(2), age);
        });
  }

  /** A time's text would depend on the session, and costs more than its hash. */
  @Override
  public Optional<String> digest(DataType type, String column) {
    String number =
        switch (type.kind()) {
          case INT8, INT16, INT32, INT64 -> column;
          case DATE, TIMESTAMP -> "timestamp_hash(" + column + ")";
          case INSTANT -> "timestamp_hash(" + column + " AT TIME ZONE INTERVAL '0')";
          default -> "hashtext(" + column + "::text COLLATE \"C\")";
        };
    return Optional.of("(" + number + "::int8 & 1073741823)");
  }

  @Override
  public String literal(byte[] bytes) {
    return syntax.literal("\\x" + HexFormat.of().formatHex(bytes));
  }
}
