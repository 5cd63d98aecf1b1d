package io.ladle.internal.plugin;

import io.ladle.api.LadleException;
import io.ladle.api.Pluggable;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The plugins of some folders, each loaded when it is first needed. One that is broken, a duplicate
 * or too new becomes a {@linkplain Extensions#faults fault}, and the others work.
 */
public final class Plugins implements Closeable {

  private final List<InstalledPlugin> installed;
  private final List<Pluggable> onClassPath = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  /** Finds the plugins of folders, of which an earlier one comes first. */
  public Plugins(List<Path> folders) throws IOException {
    installed =
        new PluginFolders(folders, faults).scan().stream().map(InstalledPlugin::new).toList();
  }

  /**
   * Finds the plugins of folders that a program names, and after them the extensions on its class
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
    if (!folders.isEmpty()) {
      // It looks for the program's drivers only once, and would find none from within a plugin.
      DriverManager.getDrivers();
    }
    try {
      Plugins plugins = new Plugins(folders);
      plugins.onClassPath.addAll(
          ClassPathExtensions.find(classPath, "META-INF/extensions.idx", plugins.faults));
      return plugins;
    } catch (IOException unreadable) {
      throw new LadleException("cannot read the plugins: " + unreadable, unreadable);
    }
  }

  /** The plugins that something has needed so far. */
  public List<PluginJar> started() {
    return installed.stream()
        .filter(plugin -> plugin.gaveAny(extension -> true))
        .map(plugin -> plugin.jar)
        .toList();
  }

  /** Loads them all, and gives those that work, with the extensions of each. */
  public Map<PluginJar, List<Pluggable>> loaded() {
    Map<PluginJar, List<Pluggable>> loaded = new LinkedHashMap<>();
    installed.forEach(plugin -> loaded.put(plugin.jar, plugin.extensions()));
    loaded.values().removeIf(List::isEmpty);
    return loaded;
  }

  public Extensions extensions() {
    return Extensions.of(installed, faults).with(onClassPath);
  }

  @Override
  public void close() {
    installed.forEach(InstalledPlugin::close);
  }
}
