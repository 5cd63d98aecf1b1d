package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Describes the tables that are loaded. */
final class PostgresTargets {
  /**
   * Each column's collation, and what fills it. A counter that this user may not move is a plain
   * default. Servers before 12 have no {@code attgenerated}, which is why it is read through JSON.
   */
  private static final String COLUMNS =
      """
      SELECT a.attname, a.attnotnull,
        coalesce((SELECT format(' COLLATE %%I.%%I', n.nspname, k.collname)
          FROM pg_collation k JOIN pg_namespace n ON n.oid = k.collnamespace
          WHERE k.oid = a.attcollation AND k.collname <> 'default'), ''),
        CASE WHEN to_jsonb(a) ->> 'attgenerated' <> '' THEN 'GENERATED'
          WHEN a.atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype,
              'numeric'::regtype)
            AND has_sequence_privilege(counter, 'UPDATE')
            AND has_sequence_privilege(counter, 'USAGE, SELECT')
            AND has_column_privilege(a.attrelid, a.attnum, 'SELECT') THEN 'IDENTITY'
          WHEN a.atthasdef OR a.attidentity <> '' OR t.typdefault IS NOT NULL THEN 'DEFAULT'
          ELSE 'NONE' END,
        EXISTS (SELECT FROM pg_trigger WHERE tgrelid = a.attrelid AND tgtype & 7 = 7
          AND tgenabled <> 'D'),
        a.attidentity <> 'a'
      FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid,
        pg_get_serial_sequence(%1$s, a.attname) AS counter
      WHERE a.attrelid = %1$s::regclass AND a.attnum > 0 AND NOT a.attisdropped
      ORDER BY a.attnum""";

  /** An index has an operator class for each column of its key, and none for those it includes. */
  private static final String UNIQUE_KEYS =
      """
      SELECT ARRAY(SELECT a.attname::text
        FROM generate_series(0, array_length(i.indclass, 1) - 1) AS place
          JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[place]
        ORDER BY place)
      FROM pg_index i
      WHERE i.indrelid = %s::regclass AND i.indisunique AND i.indisvalid
        AND i.indpred IS NULL AND i.indexprs IS NULL
        AND NOT EXISTS (SELECT FROM pg_inherits JOIN pg_class c ON c.oid = inhparent
          WHERE inhparent = i.indrelid AND relkind = 'r')
      ORDER BY i.indisprimary DESC, i.indexrelid""";

  private final SqlSyntax syntax;

  PostgresTargets(SqlSyntax syntax) {
    this.syntax = syntax;
  }

  Target describe(Connection connection, Table table) throws SQLException {
    String name = syntax.quote(table.name());
    // The table's row type has its columns, and needs no right to read them.
    List<SqlColumn> typed =
        new PostgresCatalog(syntax).describe(connection, "(SELECT (NULL::" + name + ").*) t");
    List<TargetColumn> columns =
        Sql.rows(
            connection,
            COLUMNS.formatted(syntax.literal(name)),
            row -> column(typed.get(row.getRow() - 1), row));
    List<List<String>> keys =
        Sql.rows(
            connection,
            UNIQUE_KEYS.formatted(syntax.literal(name)),
            row -> List.of((String[]) row.getArray(1).getArray()));
    return new Target(columns, keys, true);
  }

  /** A row trigger that runs before inserts may fill any column, even one that is NOT NULL. */
  private static TargetColumn column(SqlColumn typed, ResultSet row) throws SQLException {
    boolean triggered = row.getBoolean(5);
    TargetColumn.Fill fill = TargetColumn.Fill.valueOf(row.getString(4));
    return new TargetColumn(
        new SqlColumn(
            row.getString(1),
            typed.typeName(),
            typed.jdbcType(),
            typed.precision(),
            typed.scale(),
            triggered || !row.getBoolean(2)),
        typed.typeName() + row.getString(3),
        triggered && fill == TargetColumn.Fill.NONE ? TargetColumn.Fill.DEFAULT : fill,
        row.getBoolean(6));
  }
}
