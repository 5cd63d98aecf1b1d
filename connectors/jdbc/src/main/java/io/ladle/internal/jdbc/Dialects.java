package io.ladle.internal.jdbc;

import io.ladle.api.LadleException;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Suggestions;
import io.ladle.api.option.Surroundings;
import io.ladle.api.plugin.Installed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks the dialect that a job's URL asks for. */
public final class Dialects {
  /** As much of a URL as a message may show: what follows can hold a password. */
  private static final Pattern SCHEME =
      Pattern.compile("(?i)jdbc:[a-z][a-z0-9+-]{0,30}:|[a-z][a-z0-9+-]{0,30}:(?=//)");

  private final Map<String, Logins> logins = new ConcurrentHashMap<>();
  private final Map<String, Optional<Dialect>> found = new ConcurrentHashMap<>();
  private final Installed extensions;

  public Dialects(Installed extensions) {
    this.extensions = extensions;
  }

  /** The keys with a JDBC URL and any password that can be found; see {@link Accounts}. */
  public Optional<Options> complete(Options options, Surroundings client) {
    return new Accounts(extensions, client).complete(options);
  }

  /** The URL's dialect. It is the same each time, since it may have learned from a connection. */
  public Optional<Dialect> find(Options options) {
    return found.computeIfAbsent(options.get(ConnectionKeys.URL), extensions::dialectOf);
  }

  /** The dialect, or else nothing and a problem with {@code url}. */
  public Optional<Dialect> check(Options options, Problems problems) {
    Optional<Dialect> dialect = find(options);
    if (dialect.isEmpty()) {
      problems.add(ConnectionKeys.URL.name(), unhandled(options));
    }
    return dialect;
  }

  /** The database that checked options name. Nothing is connected yet. */
  public JdbcDatabase database(Options options) {
    Dialect dialect = find(options).orElseThrow(() -> new LadleException(unhandled(options)));
    return new JdbcDatabase(
        dialect,
        options,
        logins.computeIfAbsent(options.get(ConnectionKeys.URL), url -> new Logins()));
  }

  private String unhandled(Options options) {
    List<String> prefixes =
        extensions.ofKind(Dialect.class).stream()
            .flatMap(dialect -> dialect.urlPrefixes().stream())
            .sorted()
            .toList();
    Matcher scheme = SCHEME.matcher(options.get(ConnectionKeys.URL));
    boolean known = scheme.lookingAt();
    String typed = known ? scheme.group().replaceFirst("(?i)^jdbc:", "") : "";
    Optional<String> meant =
        Suggestions.closest(
            typed.replace(":", ""),
            prefixes.stream().map(prefix -> prefix.replaceAll("^jdbc:|:$", "")).toList());
    return "no plugin handles "
        + (known ? "URLs that start with \"" + scheme.group() + "\"" : "this URL")
        + "; "
        + meant.map(name -> "did you mean \"jdbc:" + name + ":\"? If not, ").orElse("")
        + "drop the jar of the database's JDBC driver, or of its dialect, into plugins/"
        + " or a folder given with --plugins"
        + " (in a program: add it, and for a driver dialect-generic, to the class path or to the folder in ladle.plugins.dir)"
        + (prefixes.isEmpty() ? "" : ". Those present handle " + String.join(", ", prefixes))
        + extensions.faultNote();
  }
}
