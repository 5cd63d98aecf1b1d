package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.TableName;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;

/**
 * The sequence behind a table's identity column.
 *
 * @param takesValues false for GENERATED ALWAYS
 * @param flags its CACHE, CYCLE and ORDER clauses
 */
record IdentityCounter(
    TableName table,
    String column,
    String sequence,
    boolean takesValues,
    BigInteger step,
    BigInteger least,
    BigInteger greatest,
    String flags) {
  private static final String MOVABLE =
      """
      SELECT c.column_name, c.generation_type, s.sequence_name, s.increment_by, s.min_value,
        s.max_value, s.cache_size, s.cycle_flag, s.order_flag
      FROM all_tab_identity_cols c
      JOIN all_sequences s ON s.sequence_owner = c.owner AND s.sequence_name = c.sequence_name
      WHERE c.owner = ? AND c.table_name = ?
        AND (c.owner = SYS_CONTEXT('USERENV', 'SESSION_USER')
          OR EXISTS (SELECT 1 FROM session_privs WHERE privilege = 'ALTER ANY TABLE')
          OR EXISTS (SELECT 1 FROM all_tab_privs p WHERE p.table_schema = c.owner
            AND p.table_name = c.table_name AND p.privilege = 'ALTER'))""";

  /** Drawing numbers needs no DDL, which waits for writers and ends other jobs' snapshots. */
  private static final BigInteger MOST_DRAWN = BigInteger.valueOf(10_000);

  /** A table's counter, if it has one that the account may move. */
  static Optional<IdentityCounter> find(Connection connection, TableName table)
      throws SQLException {
    String owner = Objects.requireNonNullElse(table.schema(), "");
    return Sql.rows(connection, MOVABLE, row -> of(table, row), owner, table.name()).stream()
        .findFirst();
  }

  private static IdentityCounter of(TableName table, ResultSet row) throws SQLException {
    long cache = row.getLong("cache_size");
    return new IdentityCounter(
        table,
        row.getString("column_name"),
        row.getString("sequence_name"),
        !"ALWAYS".equals(row.getString("generation_type")),
        row.getBigDecimal("increment_by").toBigInteger(),
        row.getBigDecimal("min_value").toBigInteger(),
        row.getBigDecimal("max_value").toBigInteger(),
        (cache > 1 ? "CACHE " + cache : "NOCACHE")
            + ("Y".equals(row.getString("cycle_flag")) ? " CYCLE" : " NOCYCLE")
            + ("Y".equals(row.getString("order_flag")) ? " ORDER" : " NOORDER"));
  }

  /** Moves it past the values that a table has in the column, as far as its range has them. */
  void movePast(Connection connection, OracleSyntax syntax, TableName rows) throws SQLException {
    String furthest =
        "SELECT %1$s(%2$s) FROM %3$s WHERE %2$s BETWEEN %4$s AND %5$s HAVING COUNT(*) > 0"
            .formatted(
                step.signum() > 0 ? "MAX" : "MIN",
                syntax.quote(column),
                syntax.quote(rows),
                least,
                greatest);
    Optional<BigInteger> loaded = takesValues ? number(connection, furthest) : Optional.empty();
    if (loaded.isEmpty()) {
      return;
    }
    // The dictionary shows the end of the cached numbers, and only drawing one tells the next.
    String draw =
        "SELECT " + syntax.quote(new TableName(table.schema(), sequence)) + ".NEXTVAL FROM dual";
    BigInteger drawn = number(connection, draw).orElseThrow();
    BigInteger behind = loaded.get().subtract(drawn).divide(step);
    if (behind.compareTo(MOST_DRAWN) > 0) {
      restart(connection, syntax, drawn.add(behind.add(BigInteger.ONE).multiply(step)));
    } else if (behind.signum() > 0) {
      Sql.texts(connection, draw + " CONNECT BY LEVEL <= " + behind);
    }
  }

  private static Optional<BigInteger> number(Connection connection, String query)
      throws SQLException {
    return Sql.rows(connection, query, row -> row.getBigDecimal(1).toBigInteger()).stream()
        .findFirst();
  }

  /** A new START WITH keeps the kind of generation, but resets each option that is left out. */
  private void restart(Connection connection, OracleSyntax syntax, BigInteger next)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          ("ALTER TABLE %s MODIFY (%s GENERATED AS IDENTITY"
                  + " (START WITH %s INCREMENT BY %s MINVALUE %s MAXVALUE %s %s))")
              .formatted(
                  syntax.quote(table),
                  syntax.quote(column),
                  next.min(greatest).max(least),
                  step,
                  least,
                  greatest,
                  flags));
    }
  }
}
