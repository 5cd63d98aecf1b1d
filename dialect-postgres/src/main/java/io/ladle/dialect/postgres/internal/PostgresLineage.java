package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Lineage;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Sees through views and partitions, but not through foreign tables. */
record PostgresLineage(SqlSyntax syntax) implements Lineage {

  private static final String DEFINITION =
      """
      SELECT CASE WHEN relkind = 'v' THEN pg_get_viewdef(c.oid) ELSE array_to_string(
        ARRAY(SELECT inhrelid::regclass::text FROM pg_inherits WHERE inhparent = c.oid), ', ') END
      FROM pg_class c WHERE oid = %s::regclass AND relkind <> 'f'""";

  private static final String FUNCTIONS =
      """
      SELECT DISTINCT proname FROM pg_proc JOIN pg_language l ON l.oid = prolang
      WHERE provolatile <> 'i' AND lanname NOT IN ('c', 'internal')
        AND pronamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)""";

  /** A copy of a server has its system identifier, but not the microsecond at which it started. */
  @Override
  public Optional<String> database(Connection connection) throws SQLException {
    String sql =
        "SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' || current_database()";
    return Sql.texts(connection, sql).stream().findFirst();
  }

  @Override
  public Optional<String> definition(Connection connection, Table table) throws SQLException {
    return Sql.texts(connection, DEFINITION.formatted(syntax.literal(syntax.quote(table.name()))))
        .stream()
        .findFirst();
  }

  @Override
  public List<String> functions(Connection connection) throws SQLException {
    return Sql.texts(connection, FUNCTIONS);
  }
}
