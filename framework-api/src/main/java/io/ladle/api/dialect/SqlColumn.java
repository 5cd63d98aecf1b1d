package io.ladle.api.dialect;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A column as the database describes it. The client learns it and tasks map it, so it holds all
 * that the dialect's {@link TypeMapping} needs.
 *
 * @param name its label
 * @param typeName the database's name for its type
 * @param jdbcType a code of {@link java.sql.Types}, or the vendor's own
 * @param precision its digits or length
 * @param scale its digits after the point
 * @param nullable false only if the database says that it holds no NULL
 */
public record SqlColumn(
    String name, String typeName, int jdbcType, int precision, int scale, boolean nullable) {

  /** The columns of a result, as its driver reports them. */
  public static List<SqlColumn> of(ResultSetMetaData result) throws SQLException {
    List<SqlColumn> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      columns.add(
          new SqlColumn(
              result.getColumnLabel(i),
              result.getColumnTypeName(i),
              result.getColumnType(i),
              result.getPrecision(i),
              result.getScale(i),
              result.isNullable(i) != ResultSetMetaData.columnNoNulls));
    }
    return List.copyOf(columns);
  }
}
