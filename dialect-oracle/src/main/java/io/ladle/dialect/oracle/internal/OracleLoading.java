package io.ladle.dialect.oracle.internal;

import io.ladle.api.data.Column;
import io.ladle.api.dialect.ColumnBinding;
import io.ladle.api.dialect.Lineage;
import io.ladle.api.dialect.LoadSql;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableFitting;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.dialect.TargetColumn.Fill;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads by JDBC batches, which Oracle's driver sends as array binds: one round trip for all of a
 * batch's rows. A direct-path insert would be no use, as it locks the table against other tasks.
 */
final class OracleLoading implements Loading {
  private static final String COLUMNS =
      """
      SELECT column_name, virtual_column, identity_column, default_length, char_used, collation
      FROM all_tab_cols WHERE owner = ? AND table_name = ?""";
  private static final String TRIGGERS =
      """
      SELECT trigger_name FROM all_triggers
      WHERE table_owner = ? AND table_name = ? AND status = 'ENABLED'
        AND trigger_type IN ('BEFORE EACH ROW', 'COMPOUND', 'INSTEAD OF')
        AND triggering_event LIKE '%INSERT%'""";
  private static final String UNIQUE_CONSTRAINTS =
      """
      SELECT k.constraint_name, c.column_name FROM all_constraints k
      JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
      WHERE k.owner = ? AND k.table_name = ? AND k.constraint_type IN ('P', 'U')
        AND k.status = 'ENABLED' AND k.validated = 'VALIDATED'
      ORDER BY k.constraint_type, k.constraint_name, c.position""";
  private static final String UNIQUE_INDEXES =
      """
      SELECT i.owner || '.' || i.index_name, c.column_name FROM all_indexes i
      JOIN all_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
      WHERE i.table_owner = ? AND i.table_name = ? AND i.uniqueness = 'UNIQUE'
      ORDER BY i.owner, i.index_name, c.column_position""";

  /** The most seconds that Oracle takes, which it reads as no limit. */
  private static final int FOREVER = 1_000_000;

  private record Details(Fill fill, boolean countsBytes, @Nullable String collation) {}

  private final OracleSyntax syntax;

  OracleLoading(OracleSyntax syntax) {
    this.syntax = syntax;
  }

  /** By default, DDL on a table that anyone is writing fails at once with ORA-00054. */
  @Override
  public void prepareToLoad(Connection connection) throws SQLException {
    Loading.super.prepareToLoad(connection);
    try (Statement statement = connection.createStatement()) {
      statement.execute("ALTER SESSION SET DDL_LOCK_TIMEOUT = " + FOREVER);
      // Keys must match as the table's constraints compare them, and intervals arrive with a point.
      statement.execute(
          "ALTER SESSION SET NLS_SORT = 'BINARY' NLS_COMP = 'BINARY' NLS_NUMERIC_CHARACTERS = '.,'");
    }
  }

  @Override
  public Target describe(Connection connection, Table table) throws SQLException {
    String owner = Objects.requireNonNullElse(table.name().schema(), "");
    String name = table.name().name();
    boolean triggered = !Sql.texts(connection, TRIGGERS, owner, name).isEmpty();
    Fill otherwise = triggered || table.isView() ? Fill.DEFAULT : Fill.NONE;
    Map<String, Details> details = new HashMap<>();
    Sql.rows(
            connection,
            COLUMNS,
            row -> Map.entry(row.getString(1), details(row, otherwise)),
            owner,
            name)
        .forEach(column -> details.put(column.getKey(), column.getValue()));
    List<TargetColumn> columns = new ArrayList<>();
    for (SqlColumn column :
        OracleCatalog.allColumns(connection, table.name(), syntax.quote(table.name()))) {
      Details known = details.getOrDefault(column.name(), new Details(otherwise, false, null));
      columns.add(new TargetColumn(column, stagingType(column, known), known.fill()));
    }
    List<String> names = columns.stream().map(TargetColumn::name).toList();
    List<List<String>> keys = new ArrayList<>(keys(connection, UNIQUE_CONSTRAINTS, owner, name));
    keys.addAll(keys(connection, UNIQUE_INDEXES, owner, name));
    // An index on an expression lists a hidden column.
    return new Target(columns, keys.stream().filter(names::containsAll).distinct().toList(), true);
  }

  private static Details details(ResultSet column, Fill otherwise) throws SQLException {
    Fill fill = otherwise;
    if ("YES".equals(column.getString("virtual_column"))) {
      fill = Fill.GENERATED;
    } else if ("YES".equals(column.getString("identity_column"))) {
      fill = Fill.IDENTITY;
    } else if (column.getLong("default_length") > 0) {
      fill = Fill.DEFAULT;
    }
    return new Details(
        fill, "B".equals(column.getString("char_used")), column.getString("collation"));
  }

  private String stagingType(SqlColumn column, Details details) {
    String collation = details.collation();
    String collate =
        collation == null || collation.equals("USING_NLS_COMP")
            ? ""
            : " COLLATE " + syntax.quote(collation);
    return switch (OracleType.of(column)) {
      case TEXT ->
          column.typeName().replace(")", details.countsBytes() ? " BYTE)" : " CHAR)") + collate;
      case NATIONAL_TEXT -> column.typeName() + collate;
      case ROWID -> "UROWID";
      default -> column.typeName();
    };
  }

  private static List<List<String>> keys(
      Connection connection, String query, String owner, String table) throws SQLException {
    Map<String, List<String>> keys = new LinkedHashMap<>();
    for (Map.Entry<String, String> column :
        Sql.rows(
            connection,
            query,
            row -> Map.entry(row.getString(1), row.getString(2)),
            owner,
            table)) {
      keys.computeIfAbsent(column.getKey(), key -> new ArrayList<>()).add(column.getValue());
    }
    return List.copyOf(keys.values());
  }

  @Override
  public Optional<ColumnBinding> bind(TargetColumn column, Optional<Column> input) {
    return OracleBindings.of(column.column(), input);
  }

  @Override
  public String typeFor(Connection connection, Column column, List<Column> table, boolean inKey)
      throws SQLException {
    return OracleColumnTypes.of(column, inKey, connection.getMetaData().getDatabaseMajorVersion());
  }

  @Override
  public boolean keepsNotNull(Column column) {
    return OracleColumnTypes.keepsNotNull(column);
  }

  @Override
  public boolean movesCounters(Connection connection, TableName table) throws SQLException {
    return IdentityCounter.find(connection, table).isPresent();
  }

  @Override
  public boolean filtersRows(Connection connection, Table table) throws SQLException {
    return RowPolicies.onChanges(connection).find(Optional.of(table), "").isPresent();
  }

  /** No grant lets an account make tables in just one other schema. */
  @Override
  public @Nullable String stagingSchema(Connection connection, TableName target)
      throws SQLException {
    String own =
        Sql.texts(connection, "SELECT SYS_CONTEXT('USERENV', 'SESSION_USER') FROM dual").get(0);
    String anywhere = "SELECT privilege FROM session_privs WHERE privilege = 'CREATE ANY TABLE'";
    return own.equals(target.schema()) || Sql.texts(connection, anywhere).isEmpty()
        ? own
        : target.schema();
  }

  @Override
  public Lineage lineage() {
    return new Lineage() {
      @Override
      public Optional<String> database(Connection connection) throws SQLException {
        String sql =
            "SELECT SYS_CONTEXT('USERENV', 'DB_UNIQUE_NAME') || ' ' || SYS_CONTEXT('USERENV', 'CON_NAME') FROM dual";
        return Sql.texts(connection, sql).stream().findFirst();
      }
    };
  }

  @Override
  public Optional<TableFitting> fitting() {
    return Optional.of(new OracleFitting(syntax));
  }

  @Override
  public LoadSql sql() {
    return new OracleLoadSql(syntax);
  }

  @Override
  public boolean isRowFault(SQLException error) {
    return OracleErrors.isRowFault(error);
  }

  @Override
  public String retype(Connection connection, TableName table, TargetColumn column, String type) {
    return modify(table, column, type);
  }

  @Override
  public String allowNull(
      Connection connection, TableName table, TargetColumn column, Optional<String> type) {
    return modify(table, column, "NULL");
  }

  private String modify(TableName table, TargetColumn column, String change) {
    return "ALTER TABLE %s MODIFY (%s %s)"
        .formatted(sql().syntax().quote(table), sql().syntax().quote(column.name()), change);
  }
}
