package io.ladle.internal.jdbc;

import static io.ladle.internal.jdbc.ConnectionKeys.CONNECTION;
import static io.ladle.internal.jdbc.ConnectionKeys.PASSWORD;
import static io.ladle.internal.jdbc.ConnectionKeys.PROPERTIES;
import static io.ladle.internal.jdbc.ConnectionKeys.URL;
import static io.ladle.internal.jdbc.ConnectionKeys.USER;

import io.ladle.api.dialect.DatabaseUri;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Suggestions;
import io.ladle.api.option.Surroundings;
import io.ladle.api.plugin.Installed;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/** Turns each way to name a database and an account into a JDBC URL, a user and a password. */
final class Accounts {
  /** In a parameter, before the host, or in Oracle's user/password@. */
  private static final Pattern PASSWORD_IN_URL =
      Pattern.compile("(?i)[?&;,(]password=|://[^/:@]*:[^/]*@|^jdbc:\\w+:\\w+:[^/@:]+/");

  private final Installed extensions;
  private final Surroundings client;

  Accounts(Installed extensions, Surroundings client) {
    this.extensions = extensions;
    this.client = client;
  }

  /** The keys with all three, as far as they are known; or nothing, after reporting why. */
  Optional<Options> complete(Options given) {
    if (given.has(CONNECTION) == given.has(URL)) {
      client.add(
          URL.name(),
          given.has(URL)
              ? "give \"url\" or \"connection\", not both"
              : "is missing. Give the database's URL, or the name of a \"connection\".");
      return Optional.empty();
    }
    try {
      return (given.has(CONNECTION) ? named(given) : Optional.of(given))
          .map(keys -> UriLogin.isUri(keys.get(URL)) ? fromUri(keys) : keys)
          .map(this::withPassword);
    } catch (IllegalArgumentException wrong) {
      client.add(
          (given.has(CONNECTION) ? CONNECTION : URL).name(), String.valueOf(wrong.getMessage()));
      return Optional.empty();
    }
  }

  /** The job's own keys win. Another user than the connection's does not get its password. */
  private Optional<Options> named(Options given) {
    ConnectionFile file = ConnectionFile.of(client.environment());
    String entry = "\"%s\" in %s".formatted(given.get(CONNECTION), file.path());
    List<Option<?>> known = ConnectionKeys.ALL.stream().filter(k -> !k.equals(CONNECTION)).toList();
    Map<?, ?> written = file.keys(given.get(CONNECTION));
    Map<String, Object> keys = new LinkedHashMap<>(given.without(CONNECTION).asMap());
    for (Map.Entry<?, ?> pair : written.entrySet()) {
      String name = String.valueOf(pair.getKey());
      Option<?> key =
          known.stream()
              .filter(option -> option.name().equalsIgnoreCase(name))
              .findFirst()
              .orElseThrow(() -> unknown(entry, name, known));
      boolean anothers =
          key.equals(PASSWORD)
              && given.has(USER)
              && written.containsKey(USER.name())
              && !given.get(USER).equals(written.get(USER.name()));
      if (pair.getValue() != null && !anothers && (!given.has(key) || key.equals(PROPERTIES))) {
        Optional<Object> value = client.read(key, pair.getValue());
        if (value.isEmpty()) {
          return Optional.empty();
        }
        keys.put(key.name(), value.get());
      }
    }
    Options all = Options.of(keys);
    if (!all.has(URL)) {
      throw new IllegalArgumentException(entry + " has no \"url\"");
    }
    Map<String, String> properties = new LinkedHashMap<>(all.get(PROPERTIES));
    properties.putAll(given.get(PROPERTIES));
    return Optional.of(properties.isEmpty() ? all : all.with(PROPERTIES.name(), properties));
  }

  private static IllegalArgumentException unknown(
      String entry, String name, List<Option<?>> known) {
    return new IllegalArgumentException(
        "%s has the unknown key \"%s\"; %s"
            .formatted(
                entry,
                name,
                Suggestions.advice(name, known.stream().map(Option::name).toList(), "keys")));
  }

  /** A URI that no dialect takes stays as it is, for the check to report. */
  private Options fromUri(Options keys) {
    UriLogin login = UriLogin.parse(keys.get(URL));
    Optional<String> url = jdbcUrl(login.place());
    if (url.isEmpty()) {
      return keys;
    }
    Options all = keys.with(URL.name(), url.get());
    if (!login.user().isEmpty() && !keys.has(USER)) {
      all = all.with(USER.name(), login.user());
    }
    if (!login.password().isEmpty() && !keys.has(PASSWORD)) {
      all = all.with(PASSWORD.name(), login.password());
    }
    return all;
  }

  /** Listing the dialects loads every plugin, so the likely one is asked first. */
  private Optional<String> jdbcUrl(DatabaseUri uri) {
    return extensions
        .named(Dialect.class, uri.scheme())
        .or(() -> extensions.dialectOf("jdbc:" + uri.scheme() + ":"))
        .flatMap(dialect -> dialect.connector().jdbcUrl(uri))
        .or(
            () ->
                extensions.ofKind(Dialect.class).stream()
                    .flatMap(dialect -> dialect.connector().jdbcUrl(uri).stream())
                    .findFirst());
  }

  private Options withPassword(Options keys) {
    String url = keys.get(URL);
    Properties login = JdbcDatabase.properties(keys);
    if (login.containsKey(PASSWORD.name()) || PASSWORD_IN_URL.matcher(url).find()) {
      return keys;
    }
    return extensions
        .dialectOf(url)
        .flatMap(
            dialect ->
                dialect
                    .connector()
                    .password(url, login, client.environment())
                    .or(() -> ask(new JdbcDatabase(dialect, keys, new Logins()))))
        .map(password -> keys.with(PASSWORD.name(), password))
        .orElse(keys);
  }

  private Optional<String> ask(JdbcDatabase database) {
    return client.ask("Password for " + database.account() + ": ", database::refusesLogin);
  }
}
