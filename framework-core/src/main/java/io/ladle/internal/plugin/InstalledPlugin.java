package io.ladle.internal.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.ladle.api.LadleException;
import io.ladle.api.Pluggable;
import io.ladle.api.plugin.ConnectorFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.pf4j.PluginState;
import org.pf4j.PluginWrapper;
import org.pf4j.processor.ExtensionStorage;

/** A plugin, which is loaded when it is first needed. If that fails, it has no extensions. */
final class InstalledPlugin {

  final PluginJar jar;

  private @Nullable PluginWrapper plugin;
  private @Nullable List<Class<? extends Pluggable>> classes;
  private @Nullable List<Pluggable> extensions;
  private @Nullable String fault;

  InstalledPlugin(PluginJar jar) {
    this.jar = jar;
  }

  /**
   * Whether it is worth loading, for an extension of a kind. None of its code runs: where the
   * manifest does not say, its classes show their kinds.
   */
  boolean mayProvide(Class<?> kind, String key, Predicate<String> value) {
    boolean connects = Provides.isConnector(kind);
    Provides provides = new Provides(jar.provides());
    return jar.provides().isEmpty()
        ? classes().stream()
            .anyMatch(
                type ->
                    kind.isAssignableFrom(type)
                        || (connects && ConnectorFactory.class.isAssignableFrom(type)))
        : provides.has(key, value) || (connects && provides.has(Provides.CONNECTOR, value));
  }

  synchronized List<Pluggable> extensions() {
    if (extensions == null) {
      extensions = classes().isEmpty() ? List.of() : attempt(this::start);
    }
    return extensions;
  }

  /** Whether it has been loaded, and has such an extension. */
  synchronized boolean gaveAny(Predicate<Pluggable> such) {
    return extensions != null && extensions.stream().anyMatch(such);
  }

  /** Loads it, and says why that failed. */
  synchronized Optional<String> fault() {
    return extensions().isEmpty() ? Optional.ofNullable(fault) : Optional.empty();
  }

  private synchronized List<Class<? extends Pluggable>> classes() {
    if (classes == null) {
      classes = attempt(this::open);
    }
    return classes;
  }

  private <T> List<T> attempt(Callable<List<T>> step) {
    try {
      return step.call();
    } catch (UnsupportedClassVersionError newer) {
      fault = jar.jar() + " was built for a newer Java than " + Runtime.version().feature();
    } catch (LadleException refused) {
      fault = jar.jar() + " " + refused.getMessage();
    } catch (Exception | LinkageError broken) {
      fault = jar.jar() + " is broken (" + Throwables.getRootCause(broken) + ")";
    }
    return List.of();
  }

  private List<Class<? extends Pluggable>> open() throws IOException, ClassNotFoundException {
    IsolatingManager manager = new IsolatingManager(jar);
    PluginWrapper opened = manager.getPlugin(manager.loadPlugin(jar.jar()));
    plugin = opened;
    if (opened.getPluginState() == PluginState.DISABLED) {
      throw new LadleException(
          "needs Ladle %s, and this is %s"
              .formatted(opened.getDescriptor().getRequires(), Version.current()));
    }
    // PF4J would only log an extension that cannot be made, so they are made here.
    ClassLoader loader = opened.getPluginClassLoader();
    Set<String> names = new TreeSet<>();
    try (InputStream index = loader.getResourceAsStream("META-INF/extensions.idx")) {
      if (index != null) {
        ExtensionStorage.read(new InputStreamReader(index, UTF_8), names);
      }
    }
    if (names.isEmpty()) {
      throw new LadleException(
          "lists no extension in META-INF/extensions.idx; build it with PF4J's annotation processor");
    }
    List<Class<? extends Pluggable>> found = new ArrayList<>();
    for (String name : names) {
      found.add(loader.loadClass(name).asSubclass(Pluggable.class));
    }
    return found;
  }

  private List<Pluggable> start() throws ReflectiveOperationException {
    PluginWrapper opened = Objects.requireNonNull(plugin);
    ClassLoader loader = opened.getPluginClassLoader();
    if (ContextLoader.with(loader, () -> opened.getPluginManager().startPlugin(jar.id()))
        != PluginState.STARTED) {
      throw new LadleException("did not start (" + opened.getFailedException() + ")");
    }
    List<Pluggable> made = new ArrayList<>();
    for (Class<? extends Pluggable> type : classes()) {
      Pluggable extension = ContextLoader.with(loader, () -> type.getConstructor().newInstance());
      made.add(PluginProxy.of(extension, loader));
    }
    List<String> unlisted =
        made.stream()
            .flatMap(extension -> Provides.of(extension).entries().stream())
            .filter(entry -> !jar.provides().contains(entry))
            .toList();
    if (!jar.provides().isEmpty() && !unlisted.isEmpty()) {
      throw new LadleException("must add to its Plugin-Provides: " + String.join(", ", unlisted));
    }
    return List.copyOf(made);
  }

  /** Unloads it, for good. */
  synchronized void close() {
    PluginWrapper opened = plugin;
    if (opened != null) {
      IsolatedLoader loader = (IsolatedLoader) opened.getPluginClassLoader();
      if (extensions != null) {
        loader.releaseDrivers();
      }
      ContextLoader.with(loader, () -> opened.getPluginManager().unloadPlugin(jar.id()));
    }
    plugin = null;
    classes = List.of();
    extensions = List.of();
  }
}
