package io.ladle.internal.bench.data;

import io.ladle.internal.bench.process.RunFailure;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The content of files, whatever the order of their rows, as DuckDB reads it.
 *
 * @param sums for each column, the sum over the rows of a hash of the id and the value
 */
record Fingerprint(long rows, Map<String, String> sums) {

  static Fingerprint of(List<Path> files, Layout layout, Shape shape) throws RunFailure {
    if (files.isEmpty()) {
      throw new RunFailure("wrong output: no files");
    }
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
      try (ResultSet result = statement.executeQuery(query(files, layout, shape))) {
        result.next();
        Map<String, String> sums = new LinkedHashMap<>();
        for (GeneratedColumn column : shape.columns()) {
          sums.put(column.name(), String.valueOf(result.getString(column.name())));
        }
        return new Fingerprint(result.getLong("row_count"), sums);
      }
    } catch (SQLException e) {
      throw new RunFailure("unreadable output: " + e.getMessage());
    }
  }

  static String query(List<Path> files, Layout layout, Shape shape) {
    return "SELECT count(*) AS row_count, %s FROM (%s) t"
        .formatted(
            shape.list(column -> "sum(hash(t.id, t.%1$s)) AS %1$s".formatted(column.name())),
            layout.select(files, shape));
  }

  void mustEqual(Fingerprint expected) throws RunFailure {
    if (rows != expected.rows) {
      throw new RunFailure("wrong output: %d rows, not %d".formatted(rows, expected.rows));
    }
    List<String> differing =
        sums.keySet().stream()
            .filter(column -> !String.valueOf(sums.get(column)).equals(expected.sums.get(column)))
            .toList();
    if (!differing.isEmpty()) {
      throw new RunFailure("wrong output: values differ in " + String.join(", ", differing));
    }
  }
}
