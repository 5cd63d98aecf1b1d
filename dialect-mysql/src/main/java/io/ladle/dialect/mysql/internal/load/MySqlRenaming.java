package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.dialect.Renaming;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TableName;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Publishes new tables by RENAME TABLE. InnoDB stores rows by their primary key, so adding it
 * afterwards would write them all again.
 */
final class MySqlRenaming implements Renaming.Together {
  private static final int TABLE_EXISTS = 1050;

  /** No such table, and no such file. */
  private static final Set<Integer> ABSENT = Set.of(1146, 1017);

  /** The server checks the grants before it looks for the table, which is not there yet. */
  @Override
  public Optional<String> obstacleToCreate(
      Connection connection, TableName hidden, TableName target) throws SQLException {
    try {
      rename(connection, hidden, target);
      return Optional.empty();
    } catch (SQLException e) {
      if (ABSENT.contains(e.getErrorCode())) {
        return Optional.empty();
      }
      if (connection.isClosed()) {
        throw e;
      }
      return Optional.of("the account may not rename tables, which takes ALTER");
    }
  }

  @Override
  public String create(TableName hidden, List<String> definitions) {
    return new MySqlLoadSql().createTable(hidden, definitions);
  }

  @Override
  public boolean renameAll(Connection connection, Map<TableName, TableName> targets)
      throws SQLException {
    SqlSyntax syntax = new MySqlSyntax();
    StringJoiner sql = new StringJoiner(", ", "RENAME TABLE ", "");
    targets.forEach(
        (hidden, target) -> sql.add(syntax.quote(hidden) + " TO " + syntax.quote(target)));
    try {
      Sql.execute(connection, sql.toString());
      return true;
    } catch (SQLException e) {
      if (e.getErrorCode() == TABLE_EXISTS) {
        return false;
      }
      throw e;
    }
  }
}
