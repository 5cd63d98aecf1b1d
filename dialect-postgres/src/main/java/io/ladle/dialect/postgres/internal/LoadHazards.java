package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds what would make a load fail late, miss rows, or harm another table. */
record LoadHazards(SqlSyntax syntax, Connection connection) {

  private static final String INSUFFICIENT_PRIVILEGE = "42501";
  private static final int FIRST_WITH_PUBLICATIONS = 10;
  private static final int FIRST_WITH_SCHEMA_PUBLICATIONS = 15;

  /** A bit of a trigger's type. */
  private static final int ON_INSERT = 4;

  private static final String INDIRECT_CHILDREN =
      """
      WITH RECURSIVE emptied(oid) AS (
        SELECT %1$s::oid
        UNION SELECT inner_oid FROM emptied JOIN (
          SELECT inhparent, inhrelid FROM pg_inherits
          UNION ALL SELECT ev_class, refobjid
          FROM pg_rewrite r JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid
          WHERE refclassid = 'pg_class'::regclass AND ev_type = '1' AND %2$s
        ) part(outer_oid, inner_oid) ON outer_oid = emptied.oid)
      SELECT DISTINCT nspname, relname
      FROM pg_constraint JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace
      WHERE contype = 'f' AND conislocal AND confdeltype NOT IN ('a', 'r') AND confrelid <> %1$s
        AND confrelid IN (TABLE emptied) AND conrelid NOT IN (TABLE emptied)""";

  /**
   * ON CONFLICT takes every unique index on its columns, and fails if one is of these kinds. It
   * would also repeat a key that is in a child table.
   */
  private static final String UNFIT_INDEX =
      """
      SELECT format(CASE WHEN indisexclusion THEN '%%s compares periods by overlap'
        ELSE '%%s is deferrable' END, indexrelid::regclass)
      FROM pg_index i, LATERAL (SELECT ARRAY(SELECT attname::text
        FROM generate_series(0, array_length(indclass, 1) - 1) AS place
        JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[place])) k(names)
      WHERE indrelid = %1$s AND indisunique AND (indisexclusion OR NOT indimmediate)
        AND names @> %2$s AND names <@ %2$s
      UNION ALL SELECT format('no index covers the rows of %%s, which inherits from it', inhrelid::regclass)
      FROM pg_inherits JOIN pg_class c ON c.oid = inhparent WHERE inhparent = %1$s AND relkind = 'r'
      """;

  private static final String FIXED_COUNTERS =
      """
      SELECT attname FROM pg_attribute, pg_get_serial_sequence(%1$s, attname) AS counter
      WHERE attrelid = %1$s::regclass AND attnum > 0 AND NOT attisdropped AND counter IS NOT NULL
        AND NOT (has_sequence_privilege(counter, 'UPDATE')
          AND has_sequence_privilege(counter, 'USAGE, SELECT')
          AND has_column_privilege(attrelid, attnum, 'SELECT'))""";

  List<String> fixedCounters(TableName table) throws SQLException {
    return Sql.texts(connection, FIXED_COUNTERS.formatted(syntax.literal(syntax.quote(table))));
  }

  /** Every deferred constraint is a trigger, on the table or on one of its partitions. */
  boolean defersChecks(Table table) throws SQLException {
    String sql =
        "WITH RECURSIVE %s SELECT 1 FROM pg_trigger WHERE tgrelid IN (TABLE tree) AND tginitdeferred AND tgtype & %s <> 0 LIMIT 1";
    return !Sql.texts(connection, sql.formatted(Relations.tree(oid(table) + "::oid"), ON_INSERT))
        .isEmpty();
  }

  boolean filtersRows(Table table) throws SQLException {
    if (!table.isView()) {
      return Sql.rows(
              connection,
              "SELECT row_security_active(" + oid(table) + ")",
              row -> row.getBoolean(1))
          .get(0);
    }
    // Behind a view, the policies are those for its owner. The server knows which apply.
    for (String verb : List.of("SELECT", "DELETE")) {
      String sql = "EXPLAIN " + verb + " FROM " + syntax.quote(table.name());
      if (isPermitted(sql)) {
        return !isPermitted("SET LOCAL row_security = off; " + sql);
      }
    }
    return false;
  }

  private boolean isPermitted(String sql) throws SQLException {
    Savepoint before = connection.setSavepoint();
    try {
      Sql.execute(connection, sql);
      return true;
    } catch (SQLException e) {
      if (INSUFFICIENT_PRIVILEGE.equals(e.getSQLState())) {
        return false;
      }
      throw e;
    } finally {
      connection.rollback(before);
    }
  }

  List<TableName> indirectChildren(Table table) throws SQLException {
    return Sql.rows(
        connection,
        INDIRECT_CHILDREN.formatted(oid(table), table.isView()),
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  Optional<String> obstacleToUpsert(Table table, List<String> key) throws SQLException {
    String names =
        key.stream().map(syntax::literal).collect(Collectors.joining(", ", "ARRAY[", "]"));
    return Sql.texts(connection, UNFIT_INDEX.formatted(oid(table), names)).stream().findFirst();
  }

  /** One that takes in every new table of a schema. Staging tables are unlogged, and so exempt. */
  Optional<String> publication(TableName table) throws SQLException {
    int version = connection.getMetaData().getDatabaseMajorVersion();
    if (version < FIRST_WITH_PUBLICATIONS) {
      return Optional.empty();
    }
    String sql = "SELECT pubname FROM pg_publication WHERE puballtables";
    if (version >= FIRST_WITH_SCHEMA_PUBLICATIONS) {
      sql +=
          " OR oid IN (SELECT pnpubid FROM pg_publication_namespace JOIN pg_namespace n"
              + " ON n.oid = pnnspid WHERE nspname = "
              + syntax.literal(Objects.requireNonNullElse(table.schema(), ""))
              + ")";
    }
    return Sql.texts(connection, sql).stream()
        .findFirst()
        .map(name -> "the publication " + syntax.quote(name));
  }

  private String oid(Table table) {
    return Relations.oid(syntax, table.name());
  }
}
