package io.ladle.dist.harness;

import io.ladle.api.job.JobReport;
import io.ladle.dialect.h2.H2Dialect;
import io.ladle.dialect.mysql.internal.MySqlDialect;
import io.ladle.dialect.postgres.internal.PostgresDialect;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.iceberg.IcebergConnector;
import io.ladle.internal.plugin.Extensions;
import io.ladle.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Runs jobs on the engine in this JVM, for tests that run too many to start a process for each. */
public final class InProcess {
  private final Engine engine =
      new Engine(
          oneTry(),
          Extensions.of(
              new PostgresDialect(), new MySqlDialect(), new H2Dialect(), new IcebergConnector()));

  /** A fresh database on {@code postgres}, {@code mysql} or {@code mariadb}. */
  public static TestDatabase database(String server) {
    return switch (server) {
      case "postgres" -> TestDatabase.postgres();
      case "mysql" -> TestDatabase.mysql();
      case "mariadb" -> TestDatabase.mariadb();
      default -> throw new IllegalArgumentException(server);
    };
  }

  /** The first column of a query's rows. */
  public static List<String> column(Connection connection, String query) throws SQLException {
    try (connection;
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      List<String> values = new ArrayList<>();
      while (row.next()) {
        values.add(row.getString(1));
      }
      return values;
    }
  }

  /** The first column of a query's rows, from an independent reader of files. */
  public static List<String> inDuckDb(String query) throws SQLException {
    return column(DriverManager.getConnection("jdbc:duckdb:"), query);
  }

  public Engine engine() {
    return engine;
  }

  public JobReport run(String job) {
    return engine.run(engine.parse(job));
  }

  /** A job ends at its first fault, unless it sets {@code retries}. */
  private static Configuration oneTry() {
    Configuration hadoop = new Configuration();
    hadoop.setInt("ladle.retries", 0);
    return hadoop;
  }
}
