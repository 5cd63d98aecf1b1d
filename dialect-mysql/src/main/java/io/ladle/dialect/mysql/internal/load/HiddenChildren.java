package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.dialect.TableName;
import io.ladle.dialect.mysql.internal.sql.MySqlServer;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Learns whether rows have children that the account cannot see. A deletion cascades in silence,
 * but the server refuses to change a referenced key, unless the foreign key has an ON UPDATE rule
 * too. So the keys are changed, and changed back by a rollback.
 */
final class HiddenChildren {
  private static final Set<Integer> REFERENCED = Set.of(1217, 1451);

  /** No right to read or update the table, a view that takes no updates, or a trigger's signal. */
  private static final Set<Integer> CANNOT_TRY = Set.of(1142, 1143, 1288, 1348, 1442, 1644, 3105);

  /** MySQL keeps 1024 warnings, and a row may raise more than one. */
  private static final int ROWS_PER_UPDATE = 512;

  /** MariaDB's IGNORE leaves no warning, so there a block passes over the new keys' own faults. */
  private static final String BLOCK =
      "BEGIN NOT ATOMIC DECLARE CONTINUE HANDLER FOR 1062, 1265, 1292, 1366, 1452, 1526, 4025 BEGIN END; %s END";

  private static final int PAGE = 100_000;

  private HiddenChildren() {}

  static boolean referenceLostRows(
      Connection connection, TableName table, List<String> key, Optional<String> kept)
      throws SQLException {
    MySqlSyntax syntax = new MySqlSyntax();
    List<String> names = key.stream().map(syntax::quote).toList();
    String first = names.get(0);
    String match = each(names, "t.%1$s = s.%1$s", " AND ");
    String own = each(names, "t.%s", ", ");
    String lost = "SELECT " + own + " FROM " + syntax.quote(table) + " t";
    if (kept.isPresent()) {
      lost +=
          " LEFT JOIN (SELECT DISTINCT %s FROM (%s) k) s ON %s WHERE s.%s IS NULL"
              .formatted(String.join(", ", names), kept.get(), match, first);
    }
    return referenceAny(connection, table, key, lost);
  }

  /**
   * Whether a row has children, of those whose keys a query selects from the table as {@code t}.
   */
  static boolean referenceAny(Connection connection, TableName table, List<String> key, String lost)
      throws SQLException {
    MySqlSyntax syntax = new MySqlSyntax();
    List<String> names = key.stream().map(syntax::quote).toList();
    String first = names.get(0);
    String own = each(names, "t.%s", ", ");
    // The new keys clash with each other, which the server notices only after the children.
    String change =
        "%1$s SET %2$s = IF(CAST(%2$s AS BINARY) = '0', '1', '0') WHERE "
            .formatted(syntax.quote(table), first);
    String one = "(" + each(names, "%s = ?", " AND ") + ")";
    Savepoint before = connection.setSavepoint();
    try (Statement statement = connection.createStatement()) {
      boolean mariaDb = MySqlServer.isMariaDb(connection);
      for (long done = 0; ; done += PAGE) {
        List<Object> values =
            values(statement, "%s ORDER BY %s LIMIT %s OFFSET %s".formatted(lost, own, PAGE, done));
        for (List<Object> some : partition(values, ROWS_PER_UPDATE * key.size())) {
          int rows = some.size() / key.size();
          String update =
              mariaDb
                  ? BLOCK.formatted(("UPDATE " + change + one + "; ").repeat(rows))
                  : "UPDATE IGNORE " + change + String.join(" OR ", Collections.nCopies(rows, one));
          boolean referenced = isRefused(statement, update, some);
          connection.rollback(before);
          if (referenced) {
            return true;
          }
        }
        if (values.size() < PAGE * key.size()) {
          return false;
        }
      }
    } catch (SQLException e) {
      if (!CANNOT_TRY.contains(e.getErrorCode()) && !REFERENCED.contains(e.getErrorCode())) {
        throw e;
      }
      connection.rollback(before);
      return REFERENCED.contains(e.getErrorCode());
    }
  }

  /** All the values of a query, row after row, as bytes or as the server's text. */
  private static List<Object> values(Statement statement, String query) throws SQLException {
    List<Object> values = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery(query)) {
      ResultSetMetaData columns = rows.getMetaData();
      while (rows.next()) {
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          int type = columns.getColumnType(i);
          values.add(
              type == Types.BINARY || type == Types.VARBINARY
                  ? rows.getBytes(i)
                  : rows.getString(i));
        }
      }
    }
    return values;
  }

  private static List<List<Object>> partition(List<Object> values, int size) {
    return IntStream.iterate(0, from -> from < values.size(), from -> from + size)
        .mapToObj(from -> values.subList(from, Math.min(values.size(), from + size)))
        .toList();
  }

  private static boolean isRefused(Statement statement, String sql, List<Object> values)
      throws SQLException {
    try (PreparedStatement update = statement.getConnection().prepareStatement(sql)) {
      for (int i = 0; i < values.size(); i++) {
        update.setObject(i + 1, values.get(i));
      }
      update.execute();
    }
    try (ResultSet warnings = statement.executeQuery("SHOW WARNINGS")) {
      while (warnings.next()) {
        if (REFERENCED.contains(warnings.getInt("Code"))) {
          return true;
        }
      }
    }
    return false;
  }

  private static String each(List<String> names, String format, String separator) {
    return names.stream()
        .map(name -> format.formatted(name))
        .collect(Collectors.joining(separator));
  }
}
