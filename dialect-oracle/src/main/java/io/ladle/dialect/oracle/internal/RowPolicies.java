package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The Virtual Private Database policies that the account can see and is not exempt from. Only a
 * policy's function knows which rows it hides, so each one counts.
 */
final class RowPolicies {
  private static final String POLICIES =
      """
      SELECT p.object_owner, p.object_name FROM all_policies p
      WHERE p.enable = 'YES' AND (%s)
        AND p.object_owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N')
        AND SYS_CONTEXT('USERENV', 'SESSION_USER') <> 'SYS'
        AND NOT EXISTS (SELECT 1 FROM session_privs WHERE privilege = 'EXEMPT ACCESS POLICY')""";
  private static final String BENEATH =
      """
      SELECT referenced_owner, referenced_name FROM all_dependencies
      WHERE owner = ? AND name = ? AND type IN ('VIEW', 'SYNONYM')
        AND referenced_type IN ('TABLE', 'VIEW', 'SYNONYM') AND referenced_link_name IS NULL""";

  private final Connection connection;
  private final Set<TableName> filtered;

  private RowPolicies(Connection connection, String statements) throws SQLException {
    this.connection = connection;
    filtered = Set.copyOf(Sql.rows(connection, POLICIES.formatted(statements), RowPolicies::name));
  }

  static RowPolicies onQueries(Connection connection) throws SQLException {
    return new RowPolicies(connection, "p.sel = 'YES'");
  }

  static RowPolicies onChanges(Connection connection) throws SQLException {
    return new RowPolicies(connection, "p.del = 'YES' OR p.upd = 'YES'");
  }

  /** One that has a policy: of a table, of those that some SQL names, and of what views read. */
  Optional<TableName> find(Optional<Table> table, String sql) throws SQLException {
    if (filtered.isEmpty()) {
      return Optional.empty();
    }
    Deque<TableName> waiting = new ArrayDeque<>();
    table.ifPresent(own -> waiting.add(own.name()));
    for (TableName written : SqlScanner.tables(sql, new OracleSyntax())) {
      new OracleCatalog().find(connection, written).ifPresent(found -> waiting.add(found.name()));
    }
    Set<TableName> seen = new HashSet<>();
    while (!waiting.isEmpty()) {
      TableName next = waiting.remove();
      if (filtered.contains(next)) {
        return Optional.of(next);
      } else if (seen.add(next)) {
        waiting.addAll(beneath(next));
      }
    }
    return Optional.empty();
  }

  private List<TableName> beneath(TableName view) throws SQLException {
    String owner = Objects.requireNonNullElse(view.schema(), "PUBLIC");
    return Sql.rows(connection, BENEATH, RowPolicies::name, owner, view.name());
  }

  private static TableName name(ResultSet row) throws SQLException {
    return new TableName(row.getString(1), row.getString(2));
  }
}
