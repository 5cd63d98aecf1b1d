package io.ladle.dialect.oracle.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Sql;
import io.ladle.api.job.JobReport;
import io.ladle.dialect.oracle.standin.StandInDriver;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Extensions;
import io.ladle.testkit.Login;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** A database on the stand-in for a class of tests, with what its driver tells. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StandInFixture {
  final List<String> events = new CopyOnWriteArrayList<>();
  final Dialect dialect = new OracleDialect(() -> new StandInDriver(events::add));
  private final Login login = StandIn.database();

  @BeforeEach
  final void forgetEvents() {
    events.clear();
  }

  @AfterAll
  final void dropDatabase() {
    login.drop().run();
  }

  final Connection connect(Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    return dialect.connector().connect(login.url(), properties);
  }

  final void execute(String... statements) throws SQLException {
    try (Connection connection = connect(Map.of());
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  final List<String> query(String sql) throws SQLException {
    try (Connection connection = connect(Map.of())) {
      return Sql.texts(connection, sql);
    }
  }

  /** A jdbc source or sink, with more keys and their values in turn. */
  final Map<String, Object> table(String name, Object... keys) {
    return with(login.keys(Map.of("type", "jdbc", "table", name)), keys);
  }

  final JobReport run(Map<String, Object> source, Map<String, Object> sink, Object... keys) {
    Engine engine = new Engine(new Configuration(), Extensions.of(dialect));
    Map<String, ?> job = with(Map.of("source", source, "sink", sink, "tasks", 1), keys);
    return engine.run(engine.parse(new ObjectMapper().valueToTree(job).toString()));
  }

  private static Map<String, Object> with(Map<String, ?> first, Object... keys) {
    Map<String, Object> all = new HashMap<>(first);
    for (int i = 0; i < keys.length; i += 2) {
      all.put((String) keys[i], keys[i + 1]);
    }
    return all;
  }
}
