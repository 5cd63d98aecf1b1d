package com.example.sqlite;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.JdbcCatalog;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** SQLite's tables and views, whose names match in any letter case. */
final class SqliteCatalog implements Catalog {
  private final Catalog metadata = new JdbcCatalog(Set.of());

  @Override
  public Optional<Table> find(Connection connection, TableName name) throws SQLException {
    if (name.schema() != null && !name.schema().equalsIgnoreCase("main")) {
      return Optional.empty();
    }
    return list(connection).stream()
        .filter(table -> table.name().name().equalsIgnoreCase(name.name()))
        .findFirst();
  }

  @Override
  public List<Table> list(Connection connection) throws SQLException {
    return metadata.list(connection);
  }
}
