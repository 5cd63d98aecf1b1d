package io.ladle.dist.harness;

import io.ladle.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Asks a database, or DuckDB, for one value. */
public final class Sql {
  private Sql() {}

  /** The query's one value. */
  public static long number(TestDatabase database, String query) throws SQLException {
    try (Connection connection = database.connect()) {
      return number(connection, query);
    }
  }

  /** The query's one value. */
  public static String text(TestDatabase database, String query) throws SQLException {
    try (Connection connection = database.connect()) {
      return text(connection, query);
    }
  }

  static long number(Connection connection, String query) throws SQLException {
    return Long.parseLong(text(connection, query));
  }

  private static String text(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      rows.next();
      return rows.getString(1);
    }
  }

  /** The query's one value, from an independent reader of files. */
  public static long inDuckDb(String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
      return number(connection, query);
    }
  }

  /** Runs a statement in an independent writer of files. */
  public static void runInDuckDb(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** A query for how many rows are in only one of two multisets. */
  public static String difference(String left, String right) {
    return "SELECT count(*) FROM (((%1$s) EXCEPT ALL (%2$s)) UNION ALL ((%2$s) EXCEPT ALL (%1$s))) d"
        .formatted(left, right);
  }
}
