package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.Dialect;
import io.ladle.dialect.oracle.standin.StandInDriver;
import io.ladle.testkit.Login;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.UUID;

/** The dialect on the stand-in driver, and databases for it. */
final class StandIn {
  private StandIn() {}

  static Dialect dialect() {
    return new OracleDialect(StandInDriver::new);
  }

  /** An empty database in memory. */
  static Login database() {
    String url = StandInDriver.PREFIX + "mem:" + UUID.randomUUID();
    return new Login(url, "app", "marker-password", () -> drop(url));
  }

  private static void drop(String url) {
    try (Connection connection = new StandInDriver().connect(url, new Properties());
        Statement statement = connection.createStatement()) {
      statement.execute("SET DB_CLOSE_DELAY 0");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
