package io.ladle.dialect.postgres.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.api.dialect.Sql;
import io.ladle.api.job.JobReport;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Extensions;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;

/** Runs whole jobs against one test database, and asks the database and DuckDB what they see. */
record Jobs(TestDatabase database) implements AutoCloseable {
  /** The keys of a jdbc source or sink for a table, with further keys and values in turn. */
  Map<String, Object> table(String name, Object... more) {
    return with(with(connection(), "table", name), more);
  }

  Map<String, Object> query(String sql, Object... more) {
    return with(with(connection(), "query", sql), more);
  }

  private Map<String, Object> connection() {
    return Map.of(
        "type",
        "jdbc",
        "url",
        database.url(),
        "user",
        database.user(),
        "password",
        database.password());
  }

  static Map<String, Object> file(Path path, String format) {
    return Map.of("type", "file", "path", path.toString(), "format", format);
  }

  private static Map<String, Object> with(Map<String, Object> keys, Object... more) {
    Map<String, Object> all = new LinkedHashMap<>(keys);
    for (int i = 0; i < more.length; i += 2) {
      all.put((String) more[i], more[i + 1]);
    }
    return all;
  }

  static String json(Map<String, Object> source, Map<String, Object> sink, Object... more) {
    return new ObjectMapper()
        .valueToTree(with(Map.of("source", source, "sink", sink), more))
        .toString();
  }

  static Engine engine() {
    return new Engine(oneTry(), Extensions.of(new PostgresDialect()));
  }

  static JobReport run(Map<String, Object> source, Map<String, Object> sink, Object... more) {
    Engine engine = engine();
    return engine.run(engine.parse(json(source, sink, more)));
  }

  void execute(String... statements) {
    database.execute(statements);
  }

  /** The first column of a query's rows, in a session that prints as the connector's do. */
  List<String> texts(String sql) throws SQLException {
    try (Connection connection = connect()) {
      return Sql.texts(connection, sql);
    }
  }

  Connection connect() throws SQLException {
    Properties login = new Properties();
    login.putAll(Map.of("user", database.user(), "password", database.password()));
    return new PostgresConnector().connect(database.url(), login);
  }

  /** The rows, as text, that one table or query in parentheses has more often than the other. */
  List<String> differences(String left, String right) throws SQLException {
    return texts(
        """
        WITH l AS (SELECT ladle_l::text COLLATE "C" AS r FROM %s ladle_l),
          r AS (SELECT ladle_r::text COLLATE "C" AS r FROM %s ladle_r)
        SELECT '- ' || r FROM (TABLE l EXCEPT ALL TABLE r) lost
        UNION ALL SELECT '+ ' || r FROM (TABLE r EXCEPT ALL TABLE l) gained LIMIT 10"""
            .formatted(left, right));
  }

  /** Each column of a table, with its type and whether it is NOT NULL. */
  List<String> columns(String table) throws SQLException {
    return texts(
        "SELECT attname || ' ' || format_type(atttypid, atttypmod)"
            + " || CASE WHEN attnotnull THEN ' NOT NULL' ELSE '' END FROM pg_attribute"
            + " WHERE attrelid = '%s'::regclass AND attnum > 0 ORDER BY attnum".formatted(table));
  }

  static Connection duck() throws SQLException {
    Connection duck = DriverManager.getConnection("jdbc:duckdb:");
    Sql.execute(duck, "SET TimeZone = 'UTC'");
    return duck;
  }

  static List<String> duck(String sql) throws SQLException {
    try (Connection duck = duck()) {
      return Sql.texts(duck, sql);
    }
  }

  static String parquet(Path folder) {
    return "read_parquet('" + folder + "/part-*')";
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
