package io.ladle.api.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs a dialect's own short statements, such as its queries of the catalogue. */
public final class Sql {
  private static final int FETCH_ROWS = 1000;

  private Sql() {}

  /** Turns the current row of a result into a value. */
  @FunctionalInterface
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** Runs a statement as it is written, with none of JDBC's escapes. */
  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  /**
   * All the rows of a query.
   *
   * @param parameters a text for each {@code ?}. With none, a question mark is just SQL
   */
  public static <T> List<T> rows(
      Connection connection, String sql, RowMapper<T> mapper, String... parameters)
      throws SQLException {
    if (parameters.length == 0) {
      try (Statement statement = connection.createStatement()) {
        widenFetches(statement);
        return all(statement.executeQuery(sql), mapper);
      }
    }
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      widenFetches(statement);
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      return all(statement.executeQuery(), mapper);
    }
  }

  /** The first column of a query's {@link #rows}. */
  public static List<String> texts(Connection connection, String sql, String... parameters)
      throws SQLException {
    return rows(connection, sql, row -> row.getString(1), parameters);
  }

  /** A driver that fetches a result in parts may take as few as ten rows for each round trip. */
  private static void widenFetches(Statement statement) throws SQLException {
    if (statement.getFetchSize() > 0) {
      statement.setFetchSize(FETCH_ROWS);
    }
  }

  private static <T> List<T> all(ResultSet rows, RowMapper<T> mapper) throws SQLException {
    try (rows) {
      List<T> values = new ArrayList<>();
      while (rows.next()) {
        values.add(mapper.map(rows));
      }
      return values;
    }
  }
}
