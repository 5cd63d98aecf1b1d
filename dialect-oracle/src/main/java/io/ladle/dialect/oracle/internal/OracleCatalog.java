package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableColumns;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Tables, views and synonyms, from the ALL_ views, which every account may read. */
final class OracleCatalog implements Catalog {
  private static final String TABLES =
      """
      SELECT t.owner, t.table_name, t.num_rows, t.avg_row_len, t.partitioned, t.temporary,
        t.iot_type, t.cluster_name, x.table_name external_name, m.mview_name
      FROM all_tables t
      LEFT JOIN all_external_tables x ON x.owner = t.owner AND x.table_name = t.table_name
      LEFT JOIN all_mviews m ON m.owner = t.owner AND m.mview_name = t.table_name
      WHERE t.nested = 'NO' AND t.secondary = 'N' AND t.dropped = 'NO'
        AND (t.iot_type IS NULL OR t.iot_type = 'IOT') AND\s""";
  private static final String VIEWS = "SELECT t.owner, t.view_name FROM all_views t WHERE ";

  /** A key that is disabled, or was enabled without validation, may hold duplicates and NULLs. */
  private static final String KEYS =
      """
      SELECT t.owner, t.table_name, c.column_name
      FROM all_constraints t
      JOIN all_cons_columns c ON c.owner = t.owner AND c.constraint_name = t.constraint_name
      WHERE t.constraint_type = 'P' AND t.status = 'ENABLED' AND t.validated = 'VALIDATED'
        AND %s
      ORDER BY c.position""";

  private static final String INVISIBLE =
      """
      SELECT column_name FROM all_tab_cols
      WHERE owner = ? AND table_name = ? AND hidden_column = 'YES' AND user_generated = 'YES'
      ORDER BY internal_column_id""";
  private static final String SYNONYM =
      "SELECT table_owner, table_name, db_link FROM all_synonyms"
          + " WHERE owner = ? AND synonym_name = ?";
  private static final String USERS_OWN =
      "t.owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N')";
  private static final String PUBLIC = "PUBLIC";

  /** As Oracle resolves a name: the schema's own object or synonym, and then a public synonym. */
  @Override
  public Optional<Table> find(Connection connection, TableName name) throws SQLException {
    String schema = name.schema();
    if (schema != null) {
      return resolve(connection, schema, name.name(), new HashSet<>());
    }
    Optional<Table> own =
        resolve(connection, currentSchema(connection), name.name(), new HashSet<>());
    return own.isPresent() ? own : resolve(connection, PUBLIC, name.name(), new HashSet<>());
  }

  static String currentSchema(Connection connection) throws SQLException {
    return Sql.texts(connection, "SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM dual")
        .get(0);
  }

  private static Optional<Table> resolve(
      Connection connection, String owner, String name, Set<TableName> seen) throws SQLException {
    if (!seen.add(new TableName(owner, name))) {
      return Optional.empty();
    }
    // The session may compare names without regard to case.
    Predicate<Table> exact = table -> table.name().equals(new TableName(owner, name));
    Optional<Table> found =
        tables(connection, "t.owner = ? AND t.table_name = ?", owner, name).stream()
            .filter(exact)
            .findFirst();
    if (found.isEmpty()) {
      found =
          views(connection, "t.owner = ? AND t.view_name = ?", owner, name).stream()
              .filter(exact)
              .findFirst();
    }
    if (found.isPresent()) {
      return found;
    }
    record Target(String owner, String name, boolean remote) {}
    List<Target> targets =
        Sql.rows(
            connection,
            SYNONYM,
            row -> new Target(row.getString(1), row.getString(2), row.getString(3) != null),
            owner,
            name);
    if (targets.isEmpty()) {
      return Optional.empty();
    }
    Target target = targets.get(0);
    if (target.remote()) {
      TableName synonym = new TableName(owner.equals(PUBLIC) ? null : owner, name);
      return Optional.of(new Table(synonym, TableKind.REMOTE.label(), true, List.of(), -1, -1));
    }
    return resolve(connection, target.owner(), target.name(), seen);
  }

  @Override
  public List<Table> list(Connection connection) throws SQLException {
    List<Table> all = new ArrayList<>(tables(connection, USERS_OWN));
    all.addAll(views(connection, USERS_OWN));
    all.sort(Comparator.comparing(table -> table.name().toString()));
    return all;
  }

  private static List<Table> tables(Connection connection, String filter, String... parameters)
      throws SQLException {
    Map<TableName, List<String>> keys = new HashMap<>();
    for (Map.Entry<TableName, String> column :
        Sql.rows(
            connection,
            KEYS.formatted(filter),
            row -> Map.entry(name(row), row.getString(3)),
            parameters)) {
      keys.computeIfAbsent(column.getKey(), table -> new ArrayList<>()).add(column.getValue());
    }
    return Sql.rows(
        connection,
        TABLES + filter,
        row -> {
          TableName name = name(row);
          long rows = row.getLong("num_rows");
          boolean analyzed = !row.wasNull();
          long bytes = rows * row.getLong("avg_row_len");
          List<String> key = keys.getOrDefault(name, List.of());
          return new Table(
              name, kind(row).label(), false, key, analyzed ? rows : -1, analyzed ? bytes : -1);
        },
        parameters);
  }

  private static TableKind kind(ResultSet table) throws SQLException {
    if (table.getString("external_name") != null) {
      return TableKind.EXTERNAL;
    } else if (table.getString("iot_type") != null) {
      return TableKind.INDEX_ORGANIZED;
    } else if (table.getString("cluster_name") != null) {
      return TableKind.CLUSTERED;
    } else if ("Y".equals(table.getString("temporary"))) {
      return TableKind.TEMPORARY;
    } else if (table.getString("mview_name") != null) {
      return TableKind.MATERIALIZED_VIEW;
    }
    return "YES".equals(table.getString("partitioned")) ? TableKind.PARTITIONED : TableKind.HEAP;
  }

  private static List<Table> views(Connection connection, String filter, String... parameters)
      throws SQLException {
    return Sql.rows(
        connection,
        VIEWS + filter,
        row -> new Table(name(row), TableKind.VIEW.label(), true, List.of(), -1, -1),
        parameters);
  }

  private static TableName name(ResultSet row) throws SQLException {
    return new TableName(row.getString(1), row.getString(2));
  }

  @Override
  public ResultSet importedKeys(Connection connection, TableName table) throws SQLException {
    return ForeignKeys.ofChild(connection, table);
  }

  @Override
  public ResultSet exportedKeys(Connection connection, TableName table) throws SQLException {
    return ForeignKeys.ofParent(connection, table);
  }

  /** The driver's description, with each type spelt as it would be declared. */
  @Override
  public List<SqlColumn> describe(Connection connection, String from) throws SQLException {
    return describe(connection, "*", from);
  }

  @Override
  public TableColumns columns(Connection connection, Table table, String quoted)
      throws SQLException {
    return TableColumns.of(allColumns(connection, table.name(), quoted));
  }

  @Override
  public Optional<TableName> filteredTable(Connection connection, Optional<Table> table, String sql)
      throws SQLException {
    return RowPolicies.onQueries(connection).find(table, sql);
  }

  /** A table's columns, with the INVISIBLE ones last. Oracle's own hidden ones are left out. */
  static List<SqlColumn> allColumns(Connection connection, TableName table, String quoted)
      throws SQLException {
    OracleSyntax syntax = new OracleSyntax();
    StringBuilder columns = new StringBuilder("t.*");
    String owner = Objects.requireNonNullElse(table.schema(), PUBLIC);
    for (String name : Sql.texts(connection, INVISIBLE, owner, table.name())) {
      columns.append(", t.").append(syntax.quote(name));
    }
    return describe(connection, columns.toString(), quoted + " t");
  }

  private static List<SqlColumn> describe(Connection connection, String list, String from)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet none =
            statement.executeQuery("SELECT " + list + " FROM " + from + " WHERE 1 = 0")) {
      ResultSetMetaData metadata = none.getMetaData();
      List<SqlColumn> columns = new ArrayList<>();
      for (SqlColumn column : SqlColumn.of(metadata)) {
        OracleType type = OracleType.of(column);
        int precision =
            type == OracleType.RAW
                ? metadata.getColumnDisplaySize(columns.size() + 1)
                : column.precision();
        columns.add(
            new SqlColumn(
                column.name(),
                type.declaration(column.typeName(), precision, column.scale()),
                column.jdbcType(),
                precision,
                column.scale(),
                column.nullable()));
      }
      return columns;
    }
  }
}
