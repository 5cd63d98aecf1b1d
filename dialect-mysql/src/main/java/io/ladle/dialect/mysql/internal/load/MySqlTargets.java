package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlColumn;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Target;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.dialect.TargetColumn.Fill;
import io.ladle.dialect.mysql.internal.sql.MySqlType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Describes a table from {@code information_schema}, which needs no right to read the table. */
final class MySqlTargets {
  private static final String ONE = " WHERE table_schema = ? AND table_name = ?";
  private static final Pattern SHAPES =
      Pattern.compile("(multi)?(point|linestring|polygon)|geom(etry)?collection");

  private MySqlTargets() {}

  static Target describe(Connection connection, TableName table) throws SQLException {
    return new Target(
        columns(connection, table),
        uniqueKeys(connection, table),
        isTransactional(connection, table));
  }

  private static List<TargetColumn> columns(Connection connection, TableName table)
      throws SQLException {
    String sql =
        "SELECT column_name, data_type, column_type, is_nullable, column_default, extra,"
            + " generation_expression, character_set_name, collation_name,"
            + " COALESCE(numeric_precision, character_maximum_length) AS size,"
            + " COALESCE(numeric_scale, datetime_precision, -1) AS scale"
            + " FROM information_schema.columns"
            + ONE
            + " ORDER BY ordinal_position";
    return rows(
        connection, sql, table, row -> new TargetColumn(column(row), declaration(row), fill(row)));
  }

  /** A FLOAT or DOUBLE has a precision only if it is declared with a scale, to which it rounds. */
  private static SqlColumn column(ResultSet row) throws SQLException {
    String name = row.getString("data_type");
    if (SHAPES.matcher(name).matches()) {
      name = MySqlType.GEOMETRY.spelling();
    } else if (name.endsWith("int") && row.getString("column_type").contains("unsigned")) {
      name += " unsigned";
    }
    int scale = row.getInt("scale");
    boolean floating = scale < 0 && (name.equals("float") || name.equals("double"));
    return new SqlColumn(
        row.getString("column_name"),
        name,
        MySqlType.named(name).map(MySqlType::jdbcType).orElse(Types.OTHER),
        floating ? 0 : (int) Math.min(row.getLong("size"), Integer.MAX_VALUE),
        Math.max(scale, 0),
        row.getString("is_nullable").equals("YES"));
  }

  private static String declaration(ResultSet row) throws SQLException {
    String type = row.getString("column_type");
    // The catalogue shows a member's emoji as a question mark, and escapes by backslash.
    if (type.contains("?") || type.contains("\\")) {
      type = "text";
    }
    String charset = row.getString("character_set_name");
    return charset == null
        ? type
        : type + " CHARACTER SET " + charset + " COLLATE " + row.getString("collation_name");
  }

  private static Fill fill(ResultSet row) throws SQLException {
    String expression = row.getString("generation_expression");
    if (expression != null && !expression.isEmpty()) {
      return Fill.GENERATED;
    }
    if (row.getString("extra").contains("auto_increment")) {
      return Fill.IDENTITY;
    }
    // MariaDB shows a default as SQL, and none as the word NULL.
    String given = row.getString("column_default");
    boolean none =
        given == null || (given.equals("NULL") && row.getString("is_nullable").equals("YES"));
    return none ? Fill.NONE : Fill.DEFAULT;
  }

  /**
   * An index on a prefix or an expression is listed under names that no column has. So it never
   * serves as a key, yet an upsert knows that a row may clash on it.
   */
  private static List<List<String>> uniqueKeys(Connection connection, TableName table)
      throws SQLException {
    String sql =
        "SELECT index_name, column_name, sub_part FROM information_schema.statistics"
            + ONE
            + " AND non_unique = 0 ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index";
    Map<String, List<String>> keys = new LinkedHashMap<>();
    for (Map.Entry<String, String> part :
        rows(connection, sql, table, row -> Map.entry(row.getString(1), keyPart(row)))) {
      keys.computeIfAbsent(part.getKey(), index -> new ArrayList<>()).add(part.getValue());
    }
    return List.copyOf(keys.values());
  }

  private static String keyPart(ResultSet row) throws SQLException {
    String column = Objects.requireNonNullElse(row.getString(2), "(an expression)");
    String prefix = row.getString(3);
    return prefix == null ? column : column + "(" + prefix + ")";
  }

  /** A view has no engine, and so does not count. */
  private static boolean isTransactional(Connection connection, TableName table)
      throws SQLException {
    String sql =
        "SELECT 1 FROM information_schema.tables"
            + ONE
            + " AND engine IN"
            + " (SELECT engine FROM information_schema.engines WHERE savepoints = 'YES')";
    return !rows(connection, sql, table, row -> row.getInt(1)).isEmpty();
  }

  private static <T> List<T> rows(
      Connection connection, String sql, TableName table, Sql.RowMapper<T> mapper)
      throws SQLException {
    return Sql.rows(
        connection, sql, mapper, Objects.requireNonNullElse(table.schema(), ""), table.name());
  }
}
