package io.ladle.internal.jdbc;

import io.ladle.api.option.Option;
import java.util.List;
import java.util.Map;

/** The keys that say how to reach a database. */
public final class ConnectionKeys {
  public static final Option<String> URL =
      Option.text(
              "url", "The JDBC URL, whose start picks the dialect, or a URI such as postgres://")
          .secret();
  public static final Option<String> CONNECTION =
      Option.text(
          "connection", "A name in the file of connections, in place of the URL and the account");
  public static final Option<String> USER = Option.text("user", "The account's name");
  public static final Option<String> PASSWORD =
      Option.text("password", "The account's password, best given as ${env:NAME}").secret();
  public static final Option<Map<String, String>> PROPERTIES =
      Option.textMap("properties", "Further properties for the JDBC driver").secret();
  public static final Option<Integer> LOGIN_TIMEOUT =
      Option.integer("loginTimeout", "The seconds to wait for a connection", 1, 3600).orElse(30);
  public static final Option<Integer> STALL_TIMEOUT =
      Option.integer(
              "stallTimeout",
              "The seconds for which a connection may be dead; a slow query does not count",
              1,
              86_400)
          .orElse(120);

  public static final List<Option<?>> ALL =
      List.of(URL, CONNECTION, USER, PASSWORD, PROPERTIES, LOGIN_TIMEOUT, STALL_TIMEOUT);

  private ConnectionKeys() {}
}
