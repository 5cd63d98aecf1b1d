package io.ladle.testkit;

import io.ladle.api.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/**
 * How to reach a database under test.
 *
 * @param url its JDBC URL
 * @param user the account's name
 * @param password the account's password
 * @param drop removes the database once the tests are done
 */
public record Login(String url, String user, String password, Runnable drop) {
  /** The login of a test database, which {@link #drop} closes. */
  public static Login of(TestDatabase database) {
    return new Login(database.url(), database.user(), database.password(), database::close);
  }

  /** Connects as the engine would, in auto-commit mode. */
  public Connection connect(Dialect dialect) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", password);
    return dialect.connector().connect(url, properties);
  }

  /** The keys of a {@code jdbc} source or sink that reach it, with more laid over them. */
  public Map<String, Object> keys(Map<String, ?> more) {
    Map<String, Object> keys =
        new HashMap<>(Map.of("url", url, "user", user, "password", password));
    keys.putAll(more);
    return keys;
  }

  @Override
  public String toString() {
    return url;
  }
}
