package io.ladle.internal.plugin;

import com.google.common.base.Throwables;
import io.ladle.api.LadleException;
import io.ladle.api.Pluggable;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.pf4j.PluginManager;
import org.pf4j.PluginState;
import org.pf4j.PluginWrapper;

/**
 * The plugins of some folders, loaded. One that is broken, a duplicate or too new becomes a
 * {@linkplain Extensions#faults fault}, and the others work.
 */
public final class Plugins implements Closeable {

  private final PluginManager manager;
  private final Map<PluginJar, List<Pluggable>> loaded = new LinkedHashMap<>();
  private final List<Pluggable> onClassPath = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  /** Loads the plugins of folders, of which an earlier one comes first. */
  public Plugins(List<Path> folders) throws IOException {
    List<PluginJar> jars = new PluginFolders(folders, faults).scan();
    manager = new IsolatingManager(jars);
    for (PluginJar jar : jars) {
      try {
        loaded.put(jar, load(jar));
      } catch (UnsupportedClassVersionError newer) {
        faults.add(jar.jar() + " was built for a newer Java than " + Runtime.version().feature());
      } catch (LadleException refused) {
        faults.add(jar.jar() + " " + refused.getMessage());
      } catch (ReflectiveOperationException | RuntimeException | LinkageError broken) {
        faults.add(jar.jar() + " is broken (" + Throwables.getRootCause(broken) + ")");
      }
    }
  }

  /**
   * Loads the plugins of folders that a program names, and after them the extensions on its class
   * path.
   *
   * @throws LadleException if a folder cannot be read
   */
  public static Plugins ofProgram(List<Path> folders, ClassLoader classPath) {
    for (Path folder : folders) {
      if (!Files.isDirectory(folder)) {
        throw new LadleException("there is no folder of plugins at " + folder.toAbsolutePath());
      }
    }
    try {
      List<String> faults = new ArrayList<>();
      List<Pluggable> found = ClassPathExtensions.find(classPath, faults);
      Plugins plugins = new Plugins(folders);
      plugins.onClassPath.addAll(found);
      plugins.faults.addAll(faults);
      return plugins;
    } catch (IOException unreadable) {
      throw new LadleException("cannot read the plugins: " + unreadable, unreadable);
    }
  }

  private List<Pluggable> load(PluginJar jar) throws ReflectiveOperationException {
    PluginWrapper plugin = manager.getPlugin(manager.loadPlugin(jar.jar()));
    if (plugin.getPluginState() == PluginState.DISABLED) {
      throw new LadleException(
          "needs Ladle %s, and this is %s"
              .formatted(plugin.getDescriptor().getRequires(), Version.current()));
    }
    if (manager.startPlugin(jar.id()) != PluginState.STARTED) {
      throw new LadleException("did not start (" + plugin.getFailedException() + ")");
    }
    // PF4J would only log an extension that cannot be made, so they are made here.
    ClassLoader loader = plugin.getPluginClassLoader();
    List<Pluggable> extensions = new ArrayList<>();
    for (String name : new TreeSet<>(manager.getExtensionClassNames(jar.id()))) {
      Class<? extends Pluggable> type = loader.loadClass(name).asSubclass(Pluggable.class);
      extensions.add(ContextLoader.with(loader, () -> type.getConstructor().newInstance()));
    }
    if (extensions.isEmpty()) {
      throw new LadleException(
          "lists no extension in META-INF/extensions.idx; build it with PF4J's annotation processor");
    }
    return extensions;
  }

  /** The plugins that work, with the extensions of each. */
  public Map<PluginJar, List<Pluggable>> loaded() {
    return Collections.unmodifiableMap(loaded);
  }

  public Extensions extensions() {
    return new Extensions(loaded.values().stream().flatMap(List::stream).toList(), faults)
        .with(onClassPath);
  }

  @Override
  public synchronized void close() {
    for (PluginWrapper plugin : manager.getPlugins()) {
      ((IsolatedLoader) plugin.getPluginClassLoader()).releaseDrivers();
    }
    manager.unloadPlugins();
  }
}
