package io.ladle.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JDBC URL and the account to use there. The URL itself holds no credentials. */
record Server(String url, String user, String password) {
  private static final Pattern ORACLE = Pattern.compile("(jdbc:oracle:thin:)([^/@]+)/(.+)(@[^@]+)");
  private static final Pattern DATABASE = Pattern.compile("(jdbc:\\w+://[^/?]+)[^?]*(.*)");

  /** Takes the credentials out of a URL, written as its driver would accept them. */
  static Server parse(String url) {
    Matcher oracle = ORACLE.matcher(url);
    if (oracle.matches()) {
      return new Server(oracle.group(1) + oracle.group(4), oracle.group(2), oracle.group(3));
    }
    String[] parts = url.split("[?&]", -1);
    StringJoiner others = new StringJoiner("&", "?", "").setEmptyValue("");
    String user = "";
    String password = "";
    for (int i = 1; i < parts.length; i++) {
      String value = parts[i].substring(parts[i].indexOf('=') + 1);
      if (parts[i].startsWith("user=")) {
        user = URLDecoder.decode(value, UTF_8);
      } else if (parts[i].startsWith("password=")) {
        password = URLDecoder.decode(value, UTF_8);
      } else {
        others.add(parts[i]);
      }
    }
    return new Server(parts[0] + others, user, password);
  }

  /** The same server and account, in another database. */
  Server inDatabase(String name) {
    Matcher parts = DATABASE.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException(url + " is not of the form jdbc:NAME://HOST/DATABASE");
    }
    return new Server(parts.group(1) + "/" + name + parts.group(2), user, password);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url, user, password);
  }

  void execute(String... statements) {
    String doing = "connect to " + url;
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (String sql : statements) {
        doing = "run " + sql.substring(0, Math.min(sql.length(), 500));
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException("Could not " + doing + ": " + e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return user + " at " + url;
  }
}
