package io.ladle.dialect.generic;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tables from the driver's metadata. Where a database has no schemas, its catalogs serve. */
record GenericCatalog(SqlSyntax syntax) implements Catalog {
  private static final Pattern NO_TABLE = Pattern.compile("index|sequence|type");
  private static final Pattern SYSTEM_SCHEMA =
      Pattern.compile("(?i)information_schema|pg_catalog|sys");

  private record Entry(TableName name, String kind) {}

  /** What metadata's methods take for the place of a table. */
  record Place(@Nullable String catalog, @Nullable String schema) {
    static Place of(Connection connection, TableName table) throws SQLException {
      return connection.getMetaData().supportsSchemasInTableDefinitions()
          ? new Place(connection.getCatalog(), table.schema())
          : new Place(table.schema(), null);
    }
  }

  @Override
  public Optional<Table> find(Connection connection, TableName name) throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    String schema = name.schema();
    if (schema == null) {
      schema =
          about.supportsSchemasInTableDefinitions()
              ? connection.getSchema()
              : connection.getCatalog();
    }
    TableName wanted = new TableName(schema, name.name());
    Optional<Entry> found =
        entries(connection, wanted, pattern(about, name.name())).stream()
            .filter(entry -> isSame(entry.name(), wanted, String::equals))
            .findFirst();
    if (found.isEmpty() && about.storesMixedCaseIdentifiers()) {
      // Drivers do not say reliably whether letter case counts, so the database is asked.
      String none = "SELECT 1 FROM " + syntax.quote(name) + " WHERE 1 = 0";
      found =
          entries(connection, wanted, "%").stream()
              .filter(entry -> isSame(entry.name(), wanted, String::equalsIgnoreCase))
              .findFirst()
              .filter(alike -> SqlTraits.runs(connection, none));
    }
    return found.isEmpty() ? Optional.empty() : Optional.of(table(connection, found.get()));
  }

  /** Metadata takes patterns, in which a name matches itself once its escapes are wildcards. */
  static String pattern(DatabaseMetaData about, String name) throws SQLException {
    String escape = about.getSearchStringEscape();
    return escape == null || escape.isEmpty() ? name : name.replace(escape, "%");
  }

  private static boolean isSame(
      TableName found, TableName wanted, BiPredicate<String, String> equal) {
    return equal.test(found.name(), wanted.name())
        && equal.test(
            Objects.requireNonNullElse(found.schema(), ""),
            Objects.requireNonNullElse(wanted.schema(), ""));
  }

  @Override
  public List<Table> list(Connection connection) throws SQLException {
    List<Table> tables = new ArrayList<>();
    for (Entry entry : entries(connection, new TableName(connection.getCatalog(), ""), "%")) {
      String schema = Objects.requireNonNullElse(entry.name().schema(), "");
      if (!entry.kind().startsWith("system") && !SYSTEM_SCHEMA.matcher(schema).matches()) {
        tables.add(table(connection, entry));
      }
    }
    return tables;
  }

  /** The tables in all schemas of the catalog that holds a neighbour. */
  private static List<Entry> entries(Connection connection, TableName neighbour, String pattern)
      throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    String schema = about.supportsSchemasInTableDefinitions() ? "TABLE_SCHEM" : "TABLE_CAT";
    List<Entry> entries = new ArrayList<>();
    try (ResultSet rows =
        about.getTables(Place.of(connection, neighbour).catalog(), null, pattern, null)) {
      while (rows.next()) {
        TableName name = new TableName(rows.getString(schema), rows.getString("TABLE_NAME"));
        String kind =
            Objects.requireNonNullElse(rows.getString("TABLE_TYPE"), "table")
                .toLowerCase(Locale.ROOT)
                .replace("base table", "table");
        if (!NO_TABLE.matcher(kind).find()) {
          entries.add(new Entry(name, kind));
        }
      }
    }
    return entries;
  }

  private static Table table(Connection connection, Entry entry) throws SQLException {
    Place place = Place.of(connection, entry.name());
    SortedMap<Integer, String> key = new TreeMap<>();
    try (ResultSet rows =
        connection
            .getMetaData()
            .getPrimaryKeys(place.catalog(), place.schema(), entry.name().name())) {
      while (rows.next()) {
        if (entry.name().name().equals(rows.getString("TABLE_NAME"))) {
          key.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME"));
        }
      }
    } catch (SQLFeatureNotSupportedException keyless) {
      key.clear();
    }
    return Table.of(entry.name(), entry.kind(), entry.kind().equals("view"))
        .withPrimaryKey(List.copyOf(key.values()));
  }

  @Override
  public List<SqlColumn> describe(Connection connection, String from) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery("SELECT * FROM " + from + " WHERE 1 = 0")) {
      ResultSetMetaData result = none.getMetaData();
      List<SqlColumn> columns = new ArrayList<>();
      for (SqlColumn column : SqlColumn.of(result)) {
        int at = columns.size() + 1;
        columns.add(
            ColumnStorage.classify(column, result.getColumnClassName(at), result.isSigned(at)));
      }
      return columns;
    }
  }
}
