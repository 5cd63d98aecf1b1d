package io.ladle.dialect.h2;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.JdbcCatalog;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableColumns;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** JDBC's metadata, with H2's estimates of size. */
final class H2Catalog implements Catalog {
  /** H2 learns a table's bytes only by reading it. */
  private static final int BYTES_PER_VALUE = 16;

  private static final String SIZE =
      """
      SELECT ROW_COUNT_ESTIMATE,
        (SELECT COUNT(*) FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ?1 AND TABLE_NAME = ?2)
      FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ?1 AND TABLE_NAME = ?2
      """;

  /** The invisible ones too. */
  private static final String COLUMNS =
      """
      SELECT QUOTE_IDENT(COLUMN_NAME) FROM INFORMATION_SCHEMA.COLUMNS
      WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION
      """;

  private final Catalog metadata =
      new JdbcCatalog(Set.of("INFORMATION_SCHEMA", "information_schema", "pg_catalog"));

  @Override
  public Optional<Table> find(Connection connection, TableName name) throws SQLException {
    boolean lower = connection.getMetaData().storesLowerCaseIdentifiers();
    Optional<Table> table = metadata.find(connection, name);
    if (table.isEmpty() && lower) {
      // Under DATABASE_TO_LOWER, names fold the other way than the syntax assumes.
      String schema = name.schema() == null ? null : name.schema().toLowerCase(Locale.ROOT);
      table =
          metadata.find(connection, new TableName(schema, name.name().toLowerCase(Locale.ROOT)));
    }
    return table.isEmpty() ? table : Optional.of(sized(connection, table.get()));
  }

  @Override
  public List<Table> list(Connection connection) throws SQLException {
    List<Table> tables = new ArrayList<>();
    for (Table table : metadata.list(connection)) {
      tables.add(sized(connection, table));
    }
    return tables;
  }

  @Override
  public TableColumns columns(Connection connection, Table table, String quoted)
      throws SQLException {
    List<String> names =
        Sql.texts(
            connection,
            COLUMNS,
            Objects.requireNonNull(table.name().schema()),
            table.name().name());
    String list = names.isEmpty() ? "*" : String.join(", ", names);
    try (Statement statement = connection.createStatement();
        ResultSet none =
            statement.executeQuery("SELECT " + list + " FROM " + quoted + " WHERE 1 = 0")) {
      return TableColumns.of(SqlColumn.of(none.getMetaData()));
    }
  }

  private static Table sized(Connection connection, Table table) throws SQLException {
    if (table.isView()) {
      return table;
    }
    return Sql.rows(
            connection,
            SIZE,
            size ->
                table.withEstimates(
                    size.getLong(1), size.getLong(1) * size.getLong(2) * BYTES_PER_VALUE),
            Objects.requireNonNull(table.name().schema()),
            table.name().name())
        .stream()
        .findFirst()
        .orElse(table);
  }
}
