package io.ladle.internal.plugin;

import io.ladle.api.Pluggable;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.Source;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.DialectFactory;
import io.ladle.api.format.Format;
import io.ladle.api.plugin.ConnectorFactory;
import io.ladle.api.transform.Transform;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/**
 * What a job finds an extension by, as a manifest's {@code Plugin-Provides} lists it: {@code
 * sink=log}, {@code url=jdbc:h2:}, {@code extension=.csv}.
 */
record Provides(List<String> entries) {
  static final String CONNECTOR = "connector";
  static final String URL = "url";
  static final String EXTENSION = "extension";

  private static final List<Class<?>> KINDS =
      List.of(
          Source.class,
          Sink.class,
          Format.class,
          Transform.class,
          Dialect.class,
          DialectFactory.class);

  static Provides of(Pluggable extension) {
    List<String> entries = new ArrayList<>();
    for (Class<?> kind : KINDS) {
      if (kind.isInstance(extension)) {
        entries.add(key(kind) + "=" + extension.name());
      }
    }
    if (extension instanceof ConnectorFactory) {
      entries.add(CONNECTOR + "=" + extension.name());
    }
    if (extension instanceof Dialect dialect) {
      dialect.urlPrefixes().forEach(prefix -> entries.add(URL + "=" + prefix));
    }
    if (extension instanceof Format format) {
      format.extensions().forEach(ending -> entries.add(EXTENSION + "=" + ending));
    }
    return new Provides(entries);
  }

  /** Whether a {@link ConnectorFactory} can make extensions of a kind. */
  static boolean isConnector(Class<?> kind) {
    return kind == Source.class || kind == Sink.class;
  }

  /** The key under which the names of a kind of extension stand. */
  static String key(Class<?> kind) {
    return kind.getSimpleName().toLowerCase(Locale.ROOT);
  }

  boolean has(String key, Predicate<String> value) {
    return entries.stream()
        .anyMatch(
            entry -> entry.startsWith(key + "=") && value.test(entry.substring(key.length() + 1)));
  }
}
