package io.ladle.api.dialect;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A catalog from the driver's {@link DatabaseMetaData}. It has no estimates of size, and takes a
 * name with no schema to be in the connection's own.
 */
public final class JdbcCatalog implements Catalog {
  private final Set<String> systemSchemas;

  /** A catalog that does not list the tables of the given schemas. */
  public JdbcCatalog(Set<String> systemSchemas) {
    this.systemSchemas = Set.copyOf(systemSchemas);
  }

  @Override
  public Optional<Table> find(Connection connection, TableName name) throws SQLException {
    String schema = name.schema() == null ? connection.getSchema() : name.schema();
    TableName wanted = new TableName(schema, name.name());
    // Metadata takes patterns, in which a name matches itself once its escapes are wildcards.
    String escape = connection.getMetaData().getSearchStringEscape();
    String pattern = escape.isEmpty() ? name.name() : name.name().replace(escape, "%");
    for (Entry entry : entries(connection, pattern)) {
      if (entry.name().equals(wanted)) {
        return Optional.of(describe(connection, entry));
      }
    }
    return Optional.empty();
  }

  @Override
  public List<Table> list(Connection connection) throws SQLException {
    List<Table> tables = new ArrayList<>();
    for (Entry entry : entries(connection, "%")) {
      String schema = Objects.requireNonNullElse(entry.name().schema(), "");
      if (!systemSchemas.contains(schema) && !entry.kind().startsWith("system")) {
        tables.add(describe(connection, entry));
      }
    }
    return tables;
  }

  private record Entry(TableName name, String kind) {}

  private static List<Entry> entries(Connection connection, String pattern) throws SQLException {
    List<Entry> entries = new ArrayList<>();
    try (ResultSet rows =
        connection.getMetaData().getTables(connection.getCatalog(), null, pattern, null)) {
      while (rows.next()) {
        TableName name = new TableName(rows.getString("TABLE_SCHEM"), rows.getString("TABLE_NAME"));
        String kind = kind(rows.getString("TABLE_TYPE"));
        if (!kind.contains("index") && !kind.contains("sequence")) {
          entries.add(new Entry(name, kind));
        }
      }
    }
    return entries;
  }

  private static String kind(@Nullable String type) {
    return type == null || type.equals("BASE TABLE") ? "table" : type.toLowerCase(Locale.ROOT);
  }

  private static Table describe(Connection connection, Entry entry) throws SQLException {
    TableName name = entry.name();
    SortedMap<Integer, String> key = new TreeMap<>();
    try (ResultSet rows =
        connection
            .getMetaData()
            .getPrimaryKeys(connection.getCatalog(), name.schema(), name.name())) {
      while (rows.next()) {
        key.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME"));
      }
    }
    boolean view = entry.kind().equals("view");
    return Table.of(name, entry.kind(), view).withPrimaryKey(List.copyOf(key.values()));
  }
}
