package io.ladle.dialect.mysql.internal;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableColumns;
import io.ladle.api.dialect.TableName;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import io.ladle.dialect.mysql.internal.sql.ResultColumns;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tables as {@code information_schema} tells of them, under the server's rule for letter case. */
final class MySqlCatalog implements Catalog {
  private static final String ONE = "table_schema = ? AND table_name = ?";
  private static final String USERS =
      "table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')";

  /** The key that MySQL adds to a table with none, under sql_generate_invisible_primary_key. */
  private static final String GENERATED_KEY =
      "column_name = 'my_row_id' AND column_key = 'PRI' AND extra = 'auto_increment INVISIBLE'";

  /** InnoDB's size lags behind a bulk load, while its count of rows follows at once. */
  private static final int LEAST_ROW_BYTES = 24;

  @Override
  public Optional<Table> find(Connection connection, TableName name) throws SQLException {
    String schema = name.schema() == null ? currentDatabase(connection) : name.schema();
    return tables(connection, ONE, schema, name.name()).stream().findFirst();
  }

  /** Lists the URL's database, or all when it names none. */
  @Override
  public List<Table> list(Connection connection) throws SQLException {
    String database = currentDatabase(connection);
    return database.isEmpty()
        ? tables(connection, USERS)
        : tables(connection, "table_schema = ?", database);
  }

  @Override
  public List<SqlColumn> describe(Connection connection, String from) throws SQLException {
    return ResultColumns.of(connection, "SELECT * FROM " + from);
  }

  /**
   * It starts from {@code SELECT *}, which fails for an account that may read only some columns,
   * where the catalogue would just leave the others out.
   */
  @Override
  public TableColumns columns(Connection connection, Table table, String quoted)
      throws SQLException {
    List<SqlColumn> visible = describe(connection, quoted);
    List<String> names = names(connection, table, "TRUE");
    if (names.size() <= visible.size()) {
      return TableColumns.of(visible);
    }
    String list = names.stream().map(new MySqlSyntax()::quote).collect(Collectors.joining(", "));
    return new TableColumns(
        ResultColumns.of(connection, "SELECT " + list + " FROM " + quoted),
        Set.copyOf(names(connection, table, GENERATED_KEY)));
  }

  private static List<String> names(Connection connection, Table table, String condition)
      throws SQLException {
    TableName name = table.name();
    return columns(
            connection,
            "columns WHERE " + ONE + " AND " + condition + " ORDER BY ordinal_position",
            Objects.requireNonNull(name.schema()),
            name.name())
        .getOrDefault(name, List.of());
  }

  private static String currentDatabase(Connection connection) throws SQLException {
    return Sql.texts(connection, "SELECT COALESCE(DATABASE(), '')").get(0);
  }

  private static List<Table> tables(Connection connection, String filter, String... values)
      throws SQLException {
    Map<TableName, List<String>> keys =
        columns(
            connection,
            "statistics WHERE index_name = 'PRIMARY' AND " + filter + " ORDER BY seq_in_index",
            values);
    Map<TableName, List<String>> known = columns(connection, "columns WHERE " + filter, values);
    String sql =
        "SELECT table_schema, table_name, table_type, engine, COALESCE(table_rows, -1),"
            + " COALESCE(data_length, -1) FROM information_schema.tables"
            + " WHERE table_type <> 'SEQUENCE' AND "
            + filter
            + " ORDER BY 1, 2";
    return Sql.rows(connection, sql, row -> table(row, keys, known), values);
  }

  private static Table table(
      ResultSet row, Map<TableName, List<String>> keys, Map<TableName, List<String>> columns)
      throws SQLException {
    TableName name = name(row);
    if (row.getString(3).endsWith("VIEW")) {
      return Table.of(name, "view", true);
    }
    List<String> key = keys.getOrDefault(name, List.of());
    // The server may keep a key's column to itself, and a MERGE table's parts may share a key.
    boolean identifies =
        columns.getOrDefault(name, List.of()).containsAll(key)
            && !"MRG_MyISAM".equalsIgnoreCase(row.getString(4));
    long count = row.getLong(5);
    long bytes = Math.max(row.getLong(6), count * LEAST_ROW_BYTES);
    return new Table(name, "table", false, identifies ? key : List.of(), count, bytes);
  }

  private static Map<TableName, List<String>> columns(
      Connection connection, String from, String... values) throws SQLException {
    String sql = "SELECT table_schema, table_name, column_name FROM information_schema." + from;
    return Sql.rows(connection, sql, row -> Map.entry(name(row), row.getString(3)), values).stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  private static TableName name(ResultSet row) throws SQLException {
    return new TableName(row.getString(1), row.getString(2));
  }
}
