package io.ladle.dialect.mysql.internal;

import io.ladle.api.dialect.Splitting;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.OptionalLong;

/**
 * Asks the optimizer how many rows a range of the primary key holds. It descends the index to both
 * ends of the range, so the answer follows the data and not its statistics.
 */
final class IndexEstimates implements Splitting {
  private final SqlSyntax syntax;

  IndexEstimates(SqlSyntax syntax) {
    this.syntax = syntax;
  }

  @Override
  public OptionalLong estimateRows(Connection connection, Table table, String range)
      throws SQLException {
    // With FORCE INDEX, MySQL 8 skips the descent and gives no estimate.
    String sql =
        "EXPLAIN FORMAT=TRADITIONAL SELECT * FROM %s USE INDEX (PRIMARY) WHERE %s"
            .formatted(syntax.quote(table.name()), range);
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet plan = statement.executeQuery(sql)) {
        plan.next();
        // A range that is known to be empty has no access type, and NULL for its rows.
        String access = plan.getString("type");
        return "ALL".equals(access) || "index".equals(access)
            ? OptionalLong.empty()
            : OptionalLong.of(plan.getLong("rows"));
      }
    }
  }
}
