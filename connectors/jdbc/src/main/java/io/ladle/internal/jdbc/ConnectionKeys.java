package io.ladle.internal.jdbc;

import io.ladle.api.option.Option;
import java.util.List;
import java.util.Map;

/** The keys that say how to reach a database. */
public final class ConnectionKeys {
  public static final Option<String> URL =
      Option.text(
              "url",
              "The database's JDBC URL, or a URI such as postgres://etl@host/shop. Its start picks the dialect.")
          .secret();
  public static final Option<String> CONNECTION =
      Option.text(
          "connection",
          "The name of an entry in the file of connections, in place of the URL and the account.");
  public static final Option<String> USER =
      Option.text("user", "The name of the database account.");
  public static final Option<String> PASSWORD =
      Option.text("password", "The account's password. It is best given as ${env:NAME}.").secret();
  public static final Option<Map<String, String>> PROPERTIES =
      Option.textMap("properties", "Further properties for the JDBC driver.").secret();
  public static final Option<Integer> LOGIN_TIMEOUT =
      Option.integer("loginTimeout", "How many seconds to wait for a connection.", 1, 3600)
          .orElse(30);
  public static final Option<Integer> STALL_TIMEOUT =
      Option.integer(
              "stallTimeout",
              "How many seconds a connection may be dead before the attempt fails. A slow query does not count as dead.",
              1,
              86_400)
          .orElse(120);

  public static final List<Option<?>> ALL =
      List.of(URL, CONNECTION, USER, PASSWORD, PROPERTIES, LOGIN_TIMEOUT, STALL_TIMEOUT);

  private ConnectionKeys() {}
}
