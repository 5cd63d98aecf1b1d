package io.ladle.dialect.postgres.internal;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs the dialect's own short statements, which have no parameters. */
final class Sql {
  private Sql() {}

  /** Turns the current row of a result into a value. */
  @FunctionalInterface
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  static <T> List<T> rows(Connection connection, String sql, Row<T> reader) throws SQLException {
    List<T> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        values.add(reader.read(rows));
      }
    }
    return values;
  }

  /** The first column of a query's rows. */
  static List<String> texts(Connection connection, String sql) throws SQLException {
    return rows(connection, sql, row -> row.getString(1));
  }

  /**
   * A recursive query's member, {@code tree(oid)}: a relation and all that inherit from it.
   *
   * @param root SQL for the relation's OID
   */
  static String tree(String root) {
    return "tree(oid) AS (SELECT "
        + root
        + " UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid)";
  }
}
