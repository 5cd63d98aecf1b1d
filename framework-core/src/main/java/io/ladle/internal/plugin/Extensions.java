package io.ladle.internal.plugin;

import io.ladle.api.Pluggable;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.DialectFactory;
import io.ladle.api.format.Format;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.plugin.ConnectorFactory;
import io.ladle.api.plugin.Installed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The extensions that a job can use. Of two with one name, the earlier is found. */
public final class Extensions implements Installed {

  private final List<Pluggable> first;
  private final List<InstalledPlugin> plugins;
  private final List<Pluggable> last;
  private final List<String> faults;
  private final Set<Pluggable> used;
  private final Connectors connectors;

  private Extensions(
      List<Pluggable> first,
      List<InstalledPlugin> plugins,
      List<Pluggable> last,
      List<String> faults,
      Set<Pluggable> used,
      Connectors connectors) {
    this.first = first;
    this.plugins = plugins;
    this.last = last;
    this.faults = faults;
    this.used = used;
    this.connectors = connectors;
  }

  public static Extensions of(Pluggable... extensions) {
    return of(List.of(), List.of()).with(List.of(extensions));
  }

  static Extensions of(List<InstalledPlugin> plugins, List<String> faults) {
    return new Extensions(
        List.of(),
        plugins,
        List.of(),
        faults,
        ConcurrentHashMap.newKeySet(),
        new Connectors(null, null));
  }

  /** These, and then more. */
  public Extensions with(List<? extends Pluggable> more) {
    return new Extensions(first, plugins, concat(last, more), faults, used, connectors);
  }

  /** Others, and then these. */
  public Extensions after(List<? extends Pluggable> others) {
    return new Extensions(concat(others, first), plugins, last, faults, used, connectors);
  }

  /** The same, for which factories make each connector only once, and keep it here. */
  public Extensions sharing(Map<String, List<Pluggable>> made) {
    return new Extensions(first, plugins, last, faults, used, new Connectors(null, made));
  }

  /** The same for one job, with a record of {@linkplain #usedPlugins use} that starts now. */
  public Extensions forJob(Function<Installed, ConnectorContext> context) {
    Map<String, List<Pluggable>> made =
        connectors.made == null ? new ConcurrentHashMap<>() : connectors.made;
    return new Extensions(
        first, plugins, last, faults, ConcurrentHashMap.newKeySet(), new Connectors(context, made));
  }

  @Override
  public <T extends Pluggable> Optional<T> named(Class<T> kind, String name) {
    return use(matching(kind, Provides.key(kind), name::equalsIgnoreCase).findFirst());
  }

  @Override
  public Optional<Format> formatOf(String fileName) {
    return use(matching(Format.class, Provides.EXTENSION, fileName::endsWith).findFirst());
  }

  @Override
  public Optional<Dialect> dialectOf(String url) {
    Optional<Dialect> best = Optional.empty();
    while (true) {
      int longest =
          best.stream()
              .flatMap(dialect -> dialect.urlPrefixes().stream())
              .filter(url::startsWith)
              .mapToInt(String::length)
              .max()
              .orElse(0);
      Predicate<String> longer = prefix -> prefix.length() > longest && url.startsWith(prefix);
      Optional<Dialect> better = matching(Dialect.class, Provides.URL, longer).findFirst();
      if (better.isEmpty()) {
        return use(best).or(() -> madeFor(url));
      }
      best = better;
    }
  }

  private Optional<Dialect> madeFor(String url) {
    for (DialectFactory factory : ofKind(DialectFactory.class)) {
      Optional<Dialect> made = factory.dialectOf(url);
      if (made.isPresent()) {
        used.add(factory);
        return made;
      }
    }
    return Optional.empty();
  }

  /** The plugins in which something was looked up and found. */
  public List<PluginJar> usedPlugins() {
    return plugins.stream()
        .filter(each -> each.gaveAny(used::contains))
        .map(each -> each.jar)
        .toList();
  }

  /** The extensions that are in no plugin. */
  public List<Pluggable> onClassPath() {
    return concat(first, last);
  }

  @Override
  public <T extends Pluggable> List<T> ofKind(Class<T> kind) {
    return matching(kind, Provides.key(kind), name -> true).toList();
  }

  @Override
  public <T extends Pluggable> List<T> atHand(Class<T> kind) {
    return onClassPath().stream()
        .flatMap(extension -> withProducts(extension, kind, name -> true))
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  /** Loads every plugin, and gives a sentence for each that does not work. */
  public List<String> faults() {
    Stream<String> ofPlugins = plugins.stream().flatMap(plugin -> plugin.fault().stream());
    Stream<String> ofDrivers =
        ofKind(DialectFactory.class).stream().flatMap(factory -> factory.faults().stream());
    return concat(faults, Stream.concat(ofPlugins, ofDrivers).distinct().toList());
  }

  @Override
  public String faultNote() {
    List<String> all = faults();
    return all.isEmpty()
        ? ""
        : ". It may be in a plugin that did not load: " + String.join("; ", all);
  }

  /** A plugin is loaded only when the stream gets to it. */
  private <T> Stream<T> matching(Class<T> kind, String key, Predicate<String> value) {
    Stream<Pluggable> ofPlugins =
        plugins.stream()
            .filter(plugin -> plugin.mayProvide(kind, key, value))
            .flatMap(plugin -> plugin.extensions().stream());
    return Stream.concat(first.stream(), Stream.concat(ofPlugins, last.stream()))
        .flatMap(extension -> withProducts(extension, kind, value))
        .filter(found -> kind.isInstance(found) && Provides.of(found).has(key, value))
        .map(kind::cast);
  }

  private <T extends Pluggable> Optional<T> use(Optional<T> found) {
    found.ifPresent(extension -> used.add(connectors.makerOf(extension)));
    return found;
  }

  /**
   * An extension, and if it is the factory of a wanted connector, what it makes for this job. A
   * container may lack the libraries of any other.
   */
  private Stream<Pluggable> withProducts(
      Pluggable extension, Class<?> wanted, Predicate<String> name) {
    return Stream.concat(
        Stream.of(extension),
        extension instanceof ConnectorFactory factory
                && Provides.isConnector(wanted)
                && name.test(factory.name())
            ? connectors.of(factory, this).stream()
            : Stream.empty());
  }

  /**
   * What factories have made.
   *
   * @param context none outside a job, where nothing is made
   * @param made by name: each factory, and then its connectors
   */
  private record Connectors(
      @Nullable Function<Installed, ConnectorContext> context,
      @Nullable Map<String, List<Pluggable>> made) {
    List<Pluggable> of(ConnectorFactory factory, Installed installed) {
      if (context == null || made == null) {
        return List.of();
      }
      List<Pluggable> all =
          made.computeIfAbsent(factory.name(), name -> make(factory, context.apply(installed)));
      return all.subList(1, all.size());
    }

    private static List<Pluggable> make(ConnectorFactory factory, ConnectorContext given) {
      List<Pluggable> all = new ArrayList<>(List.of(factory));
      factory.source(given).ifPresent(all::add);
      factory.sink(given).ifPresent(all::add);
      return all;
    }

    Pluggable makerOf(Pluggable extension) {
      List<Pluggable> all = made == null ? null : made.get(extension.name());
      return all != null && all.contains(extension) ? all.get(0) : extension;
    }
  }

  private static <T> List<T> concat(List<? extends T> head, List<? extends T> tail) {
    return Stream.<T>concat(head.stream(), tail.stream()).toList();
  }
}
