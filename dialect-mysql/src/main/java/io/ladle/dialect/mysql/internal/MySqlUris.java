package io.ladle.dialect.mysql.internal;

import io.ladle.api.dialect.DatabaseUri;
import io.ladle.dialect.mysql.internal.driver.Client;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads URIs as MySQL's own tools write them. A driver's own parameters pass as they are. */
final class MySqlUris {
  private MySqlUris() {}

  static Optional<String> jdbcUrl(DatabaseUri uri) {
    if (uri.scheme().equals("mariadb")) {
      return Optional.of(uri.toJdbc(Client.MARIADB_PREFIX));
    }
    if (!uri.scheme().equals("mysql")) {
      return Optional.empty();
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    uri.parameters().forEach((name, value) -> translate(name, value, parameters));
    return Optional.of(
        new DatabaseUri(uri.scheme(), uri.hosts(), uri.database(), parameters)
            .toJdbc(Client.MYSQL_PREFIX));
  }

  /** The driver ignores what it does not know, which must not happen to a demand for TLS. */
  private static void translate(String name, String value, Map<String, String> driver) {
    switch (name.toLowerCase(Locale.ROOT).replace('_', '-')) {
      case "ssl-mode", "sslmode" ->
          driver.put("sslMode", value.toUpperCase(Locale.ROOT).replace('-', '_'));
      case "ssl", "tls" ->
          driver.putIfAbsent(
              "sslMode",
              switch (value.toLowerCase(Locale.ROOT)) {
                case "false", "0" -> "DISABLED";
                case "preferred" -> "PREFERRED";
                case "skip-verify" -> "REQUIRED";
                default -> "VERIFY_IDENTITY";
              });
      case "get-server-public-key" -> driver.put("allowPublicKeyRetrieval", value);
      case "connect-timeout" -> driver.put("connectTimeout", value);
      case "ssl-ca", "ssl-capath", "ssl-cert", "ssl-key" ->
          throw new IllegalArgumentException(
              "the driver cannot use %s; it reads certificates from Java's key stores, named by trustCertificateKeyStoreUrl and clientCertificateKeyStoreUrl"
                  .formatted(name));
      case "socket", "unix-socket" ->
          throw new IllegalArgumentException(
              "the driver cannot use a socket's file; name a host, such as localhost");
      default -> driver.put(name, value);
    }
  }
}
