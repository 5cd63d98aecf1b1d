package io.ladle.internal.sqoop;

import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Sql;
import io.ladle.internal.jdbc.JdbcDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.Collectors;

/** The small queries that some flags need answered before a job can be written. */
final class Lookups {
  private final JdbcDatabase database;

  Lookups(Account account) {
    database = account.database();
  }

  /** What the first row of a query says. */
  <T> T first(String flag, String sql, Sql.RowMapper<T> mapper) throws IOException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      if (!row.next()) {
        throw new InvalidJobException(flag, "the query gives no row");
      }
      return mapper.map(row);
    } catch (SQLException e) {
      throw database.failure("cannot run the query for " + flag, e);
    }
  }

  /** Those of some columns that are TINYINT(1), which MySQL's driver gave Sqoop as booleans. */
  static List<String> booleans(Account account, Arguments arguments, Schema schema)
      throws IOException {
    Set<String> tiny =
        schema.columns().stream()
            .filter(column -> column.type().equals(DataType.INT8))
            .map(Column::name)
            .collect(Collectors.toSet());
    if (tiny.isEmpty()
        || !arguments
            .require("connect")
            .matches("(?i)jdbc:(mysql|mariadb):(?!.*tinyInt1isBit=false).*")) {
      return List.of();
    }
    String from =
        arguments.has("query")
            ? "(" + arguments.require("query").replace("$CONDITIONS", "(1 = 0)") + "\n) sqoop_q"
            : account.table(arguments.require("table"));
    JdbcDatabase database = account.database();
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery("SELECT * FROM " + from + " LIMIT 0")) {
      ResultSetMetaData columns = none.getMetaData();
      List<String> names = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        if (tiny.contains(columns.getColumnLabel(i)) && columns.getColumnDisplaySize(i) == 1) {
          names.add(columns.getColumnLabel(i));
        }
      }
      return names;
    } catch (SQLException e) {
      throw database.failure("cannot read the columns' widths", e);
    }
  }

  long count(String table) throws IOException {
    return first("--validate", "SELECT COUNT(*) FROM " + table, row -> row.getLong(1));
  }

  /** The condition that keeps the rows between the two values of a boundary query. */
  String between(String column, String query) throws IOException {
    return first(
        "--boundary-query",
        query.replace("$CONDITIONS", "(1 = 1)"),
        row -> {
          if (row.getMetaData().getColumnCount() < 2) {
            throw new InvalidJobException(
                "--boundary-query", "must select the lowest and the highest value");
          }
          Optional<String> low = literal(row, 1);
          Optional<String> high = literal(row, 2);
          return low.isEmpty() || high.isEmpty()
              ? column + " IS NULL"
              : "%1$s >= %2$s AND %1$s <= %3$s".formatted(column, low.get(), high.get());
        });
  }

  private Optional<String> literal(ResultSet row, int column) throws SQLException {
    if (row.getObject(column) instanceof Number) {
      return Optional.of(row.getBigDecimal(column).toPlainString());
    }
    return Optional.ofNullable(row.getString(column)).map(database.dialect().syntax()::literal);
  }

  /** The database's clock. An aggregate gives one row in every dialect. */
  Instant now(String from) throws IOException {
    return first(
        "--incremental",
        "SELECT CURRENT_TIMESTAMP(6), COUNT(*) FROM " + from + " WHERE 1 = 0",
        row ->
            row.getTimestamp(1, Calendar.getInstance(TimeZone.getTimeZone("UTC"), Locale.ROOT))
                .toInstant());
  }
}
