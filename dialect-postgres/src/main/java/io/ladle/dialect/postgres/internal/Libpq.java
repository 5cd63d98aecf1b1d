package io.ladle.dialect.postgres.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.dialect.DatabaseUri;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.postgresql.Driver;

/** The conventions of psql: its URIs, and where it finds a password. */
final class Libpq {
  /** The driver's names for libpq's parameters. Those for TLS, and others, are the same. */
  private static final Map<String, String> PARAMETERS =
      Map.of(
          "application_name", "ApplicationName",
          "connect_timeout", "connectTimeout",
          "channel_binding", "channelBinding",
          "gssencmode", "gssEncMode",
          "krbsrvname", "kerberosServerName",
          "sslnegotiation", "sslNegotiation",
          "search_path", "currentSchema",
          "schema", "currentSchema");

  private static final String FIELD = "((?:[^:\\\\]|\\\\.)*+)";
  private static final Pattern ENTRY = Pattern.compile((FIELD + ":").repeat(4) + FIELD);

  private Libpq() {}

  static Optional<String> jdbcUrl(DatabaseUri uri) {
    if (!List.of("postgres", "postgresql").contains(uri.scheme())) {
      return Optional.empty();
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    uri.parameters()
        .forEach((name, value) -> parameters.put(PARAMETERS.getOrDefault(name, name), value));
    String hosts = Objects.requireNonNullElse(parameters.remove("host"), uri.hosts());
    if (hosts.startsWith("/")) {
      throw new IllegalArgumentException(
          "the driver cannot use a socket's folder; name a host, such as localhost");
    }
    String port = parameters.remove("port");
    if (port != null) {
      hosts = hosts.replaceFirst(":\\d+$", "") + ":" + port;
    }
    String wanted = parameters.remove("target_session_attrs");
    if (wanted != null) {
      parameters.put(
          "targetServerType",
          switch (wanted) {
            case "read-write" -> "primary";
            case "read-only", "standby" -> "secondary";
            case "prefer-standby" -> "preferSecondary";
            default -> wanted;
          });
    }
    String database = Objects.requireNonNullElse(parameters.remove("dbname"), uri.database());
    return Optional.of(
        new DatabaseUri(uri.scheme(), hosts.replaceFirst("^:", "localhost:"), database, parameters)
            .toJdbc("jdbc:postgresql:"));
  }

  /** That of PGPASSWORD, or else of the first line of the password file that fits. */
  static Optional<String> password(String url, Properties login, Map<String, String> environment) {
    String given = environment.getOrDefault("PGPASSWORD", "");
    if (!given.isEmpty()) {
      return Optional.of(given);
    }
    String named = environment.getOrDefault("PGPASSFILE", "");
    Path file =
        named.isEmpty()
            ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".pgpass")
            : Path.of(named);
    Properties parts = Files.isReadable(file) ? Driver.parseURL(url, login) : null;
    if (parts == null) {
      return Optional.empty();
    }
    String user = parts.getProperty("user", System.getProperty("user.name"));
    List<String> wanted =
        List.of(
            parts.getProperty("PGHOST", "localhost").replaceAll(",.*|[\\[\\]]", ""),
            parts.getProperty("PGPORT", "5432").replaceFirst(",.*", ""),
            Optional.of(parts.getProperty("PGDBNAME", "")).filter(n -> !n.isEmpty()).orElse(user),
            user);
    try {
      return new String(Files.readAllBytes(file), UTF_8)
          .lines()
          .map(ENTRY::matcher)
          .filter(entry -> entry.lookingAt() && fits(entry, wanted))
          .map(entry -> unescape(entry.group(5)))
          .findFirst();
    } catch (IOException unreadable) {
      // As for psql, such a file holds no password.
      return Optional.empty();
    }
  }

  private static boolean fits(Matcher entry, List<String> wanted) {
    return IntStream.range(0, wanted.size())
        .allMatch(
            i ->
                entry.group(i + 1).equals("*")
                    || unescape(entry.group(i + 1)).equals(wanted.get(i)));
  }

  private static String unescape(String field) {
    return field.replaceAll("\\\\(.)", "$1");
  }
}
