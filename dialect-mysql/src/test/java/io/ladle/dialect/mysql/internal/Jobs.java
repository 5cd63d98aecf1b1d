package io.ladle.dialect.mysql.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.api.job.JobReport;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Extensions;
import io.ladle.testkit.Login;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Runs whole jobs against one test database, and asks the database and DuckDB what they see. */
record Jobs(TestDatabase database) implements AutoCloseable {
  /** A jdbc source or sink with these keys. */
  Map<String, Object> jdbc(Map<String, ?> keys) {
    Map<String, Object> all = new HashMap<>(Login.of(database).keys(keys));
    all.put("type", "jdbc");
    return all;
  }

  Map<String, Object> table(String name) {
    return jdbc(Map.of("table", name));
  }

  static Map<String, Object> file(Path path, String format) {
    return Map.of("type", "file", "path", path.toString(), "format", format);
  }

  static JobReport run(Map<String, ?> source, Map<String, ?> sink) {
    return run(Map.of("source", source, "sink", sink));
  }

  static JobReport run(Map<String, ?> job) {
    Engine engine = new Engine(oneTry(), Extensions.of(new MySqlDialect()));
    return engine.run(engine.parse(new ObjectMapper().valueToTree(job).toString()));
  }

  /** Runs statements in a session such as a job has, which takes zero dates. */
  void execute(String... statements) throws SQLException {
    try (Connection connection = Login.of(database).connect(new MySqlDialect());
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** The first column of a query's rows. */
  List<String> texts(String sql) throws SQLException {
    try (Connection connection = database.connect()) {
      return texts(connection, sql);
    }
  }

  static List<String> inDuckDb(String sql) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      return texts(duck, sql);
    }
  }

  private static List<String> texts(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> texts = new ArrayList<>();
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
      return texts;
    }
  }

  @Override
  public void close() {
    database.close();
  }

  /** A job ends at its first fault, unless it sets {@code retries}. */
  private static Configuration oneTry() {
    Configuration hadoop = new Configuration();
    hadoop.setInt("ladle.retries", 0);
    return hadoop;
  }
}
