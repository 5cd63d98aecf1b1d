package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/** Tables and columns, from the system catalogues. */
final class PostgresCatalog implements Catalog {
  /** The {@link SqlColumn#jdbcType} of a type that the server can sort. All others are OTHER. */
  static final int SORTABLE = Types.DISTINCT;

  static final String FOREIGN_TABLE = "foreign table";

  /** A parent's key and NOT NULL bind its partitions, but not the tables that inherit from it. */
  private static final String BINDS_ALL_ROWS =
      "(c.relkind = 'p' OR c.relkind = 'r'"
          + " AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid))";

  private static final String TABLES =
      """
      SELECT n.nspname, c.relname, c.relkind,
        ARRAY(SELECT a.attname::text
          FROM pg_constraint k JOIN pg_index i ON i.indexrelid = k.conindid,
            unnest(k.conkey) WITH ORDINALITY AS part(attnum, place), pg_attribute a
          WHERE k.conrelid = c.oid AND k.contype = 'p' AND i.indisvalid AND %s
            AND a.attrelid = c.oid AND a.attnum = part.attnum
          ORDER BY part.place),
        coalesce(size.tuples, -1), coalesce(size.bytes, -1)
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace,
        LATERAL (WITH RECURSIVE %s %s WHERE m.relkind IN ('r', 'm')) AS size(tuples, bytes)
      WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND %s
      ORDER BY 1, 2""";

  /** Sizes on disk, with the last counted rows per page or else a guess. It takes locks. */
  private static final String MEASURED =
      """
      SELECT sum(pg_relation_size(m.oid) / current_setting('block_size')::int
          * CASE WHEN m.relpages > 0 AND m.reltuples > 0
            THEN m.reltuples / m.relpages ELSE 100 END)::int8,
        sum(pg_table_size(m.oid))::int8
      FROM tree JOIN pg_class m USING (oid)""";

  /** Sizes as the last VACUUM or ANALYZE left them. */
  private static final String RECORDED =
      """
      SELECT sum(m.reltuples::float8) FILTER (WHERE m.reltuples >= 0)::int8,
        (sum(m.relpages) FILTER (WHERE m.reltuples >= 0)
          * current_setting('block_size')::int)::int8
      FROM tree JOIN pg_class m USING (oid)""";

  private static final String OF_USERS =
      "NOT c.relispartition AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'";

  private static final String OF_EXTENSION =
      """
      EXISTS (SELECT FROM pg_depend
              WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')""";

  private static final String GRANTED =
      """
        has_schema_privilege(n.oid, 'USAGE')
        AND has_any_column_privilege(c.oid, 'SELECT, INSERT')""";

  /** A type sorts if it, or its element, is an enum or a range, or has a B-tree operator class. */
  private static final String COLUMNS =
      """
      SELECT format_type(f.type, f.modifier),
        e.typtype IN ('e', 'r', 'm') OR e.oid IN ('varchar'::regtype, 'cidr'::regtype)
          OR EXISTS (SELECT FROM pg_opclass o JOIN pg_am m ON m.oid = o.opcmethod
            WHERE m.amname = 'btree' AND o.opcdefault AND o.opcintype = e.oid
              AND pg_opclass_is_visible(o.oid)),
        EXISTS (SELECT FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
          WHERE a.attrelid = f.relation AND a.attnum = f.attribute AND a.attnotnull AND %s
            AND NOT EXISTS (SELECT FROM pg_constraint k
              WHERE k.conrelid = c.oid AND k.contype = 'n' AND NOT k.convalidated)),
        scale(0::money::numeric)
      FROM (VALUES %s) AS f(place, type, modifier, relation, attribute)
        JOIN pg_type t ON t.oid = f.type
        JOIN pg_type e ON e.oid = CASE WHEN t.typlen < 0 AND t.typelem <> 0
          THEN t.typelem ELSE t.oid END
      ORDER BY f.place""";

  private final SqlSyntax syntax;

  PostgresCatalog(SqlSyntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public Optional<Table> find(Connection connection, TableName name) throws SQLException {
    NameLengths.require(connection, name.name());
    String named = "c.oid = to_regclass(" + syntax.literal(syntax.quote(name)) + ")";
    return tables(connection, MEASURED, named).stream().findFirst();
  }

  /** Leaves out partitions, whose rows their parent gives. */
  @Override
  public List<Table> list(Connection connection) throws SQLException {
    return tables(connection, RECORDED, OF_USERS + " AND " + GRANTED);
  }

  /** Leaves out the tables that an extension keeps for itself. */
  @Override
  public List<Table> listForbidden(Connection connection) throws SQLException {
    return tables(
        connection,
        RECORDED,
        "%s AND NOT (%s) AND NOT %s".formatted(OF_USERS, GRANTED, OF_EXTENSION));
  }

  private static List<Table> tables(Connection connection, String sizes, String condition)
      throws SQLException {
    return Sql.rows(
        connection,
        TABLES.formatted(BINDS_ALL_ROWS, Relations.tree("c.oid"), sizes, condition),
        row ->
            new Table(
                new TableName(row.getString(1), row.getString(2)),
                kind(row.getString(3)),
                row.getString(3).equals("v"),
                List.of((String[]) row.getArray(4).getArray()),
                row.getLong(5),
                row.getLong(6)));
  }

  private static String kind(String relkind) {
    return switch (relkind) {
      case "p" -> "partitioned table";
      case "v" -> "view";
      case "m" -> "materialized view";
      case "f" -> FOREIGN_TABLE;
      default -> "table";
    };
  }

  /** Names each type as the server spells it. A domain has the name of the type beneath it. */
  @Override
  public List<SqlColumn> describe(Connection connection, String from) throws SQLException {
    boolean query = from.startsWith("(");
    // A table's statement is only parsed: to run it takes a grant on every column.
    List<Field> fields = fields(connection, "SELECT * FROM " + from + " LIMIT 0", query);
    if (fields.isEmpty()) {
      return List.of();
    }
    List<String> values = new ArrayList<>();
    for (Field field : fields) {
      values.add(
          "(%s, (%s)::oid, %s, (%s)::oid, %s)"
              .formatted(
                  values.size(),
                  field.getOID(),
                  field.getMod(),
                  field.getTableOid(),
                  field.getPositionInTable()));
    }
    // An outer join gives NULLs in columns that the server still traces to a NOT NULL one.
    return Sql.rows(
        connection,
        COLUMNS.formatted(BINDS_ALL_ROWS, String.join(", ", values)),
        row -> {
          TypeName type = TypeName.parse(row.getString(1));
          return new SqlColumn(
              fields.get(row.getRow() - 1).getColumnLabel(),
              row.getString(1),
              row.getBoolean(2) ? SORTABLE : Types.OTHER,
              type.precision(),
              type.base().equals("money") ? row.getInt(4) : type.scale(),
              query || !row.getBoolean(3));
        });
  }

  /** A query's fields as the server sent them; JDBC's metadata drops OIDs and some modifiers. */
  private static List<Field> fields(Connection connection, String sql, boolean run)
      throws SQLException {
    QueryExecutor executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
    List<Field> described = new ArrayList<>();
    executor.execute(
        executor.createSimpleQuery(sql),
        null,
        new ResultHandlerBase() {
          @Override
          public void handleResultRows(
              Query query, Field[] fields, List<Tuple> rows, @Nullable ResultCursor cursor) {
            described.addAll(List.of(fields));
          }

          @Override
          public void handleWarning(SQLWarning warning) {
            // Reading the rows will give it again.
          }
        },
        0,
        0,
        QueryExecutor.QUERY_ONESHOT
            | (run ? 0 : QueryExecutor.QUERY_DESCRIBE_ONLY)
            | (connection.getAutoCommit() ? QueryExecutor.QUERY_SUPPRESS_BEGIN : 0)
            | (connection.isReadOnly() ? QueryExecutor.QUERY_READ_ONLY_HINT : 0));
    return described;
  }
}
