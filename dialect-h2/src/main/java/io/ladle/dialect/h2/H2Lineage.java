package io.ladle.dialect.h2;

import io.ladle.api.dialect.Lineage;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;

/** Tells H2's databases apart, and sees through their views. */
final class H2Lineage implements Lineage {

  @Override
  public Optional<String> database(Connection connection) throws SQLException {
    return first(connection, "SELECT COALESCE(DATABASE_PATH(), DATABASE())");
  }

  @Override
  public Optional<String> definition(Connection connection, Table table) throws SQLException {
    if (!table.isView()) {
      return Optional.of("");
    }
    String sql =
        "SELECT VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
    return first(
        connection, sql, Objects.requireNonNull(table.name().schema()), table.name().name());
  }

  private static Optional<String> first(Connection connection, String sql, String... parameters)
      throws SQLException {
    return Sql.texts(connection, sql, parameters).stream().filter(Objects::nonNull).findFirst();
  }
}
