package io.ladle.internal.plugin;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/**
 * Finds the plugins in some folders, without loading a class. A jar with no {@code Plugin-Id} goes
 * to the plugin whose {@code Plugin-Drivers} names a class in it, and so does every jar in a folder
 * named after the plugin. A plugin that names {@code *} takes the JDBC drivers that no other does.
 * It is installed once for each, so that they stay apart and a job ships only its own.
 */
final class PluginFolders {

  private static final String DRIVER_LIST = "META-INF/services/java.sql.Driver";

  private record Found(Path jar, Attributes manifest) {}

  private final List<Path> folders;
  private final List<String> faults;
  private final Map<String, Found> found = new LinkedHashMap<>();
  private final Map<Path, List<String>> driversIn = new LinkedHashMap<>();
  private final List<Path> otherDrivers = new ArrayList<>();
  private final List<Path> strays = new ArrayList<>();

  /**
   * A search of folders, of which an earlier one comes first.
   *
   * @param faults receives a sentence for each jar that is left out
   */
  PluginFolders(List<Path> folders, List<String> faults) {
    this.folders =
        folders.stream().map(folder -> folder.toAbsolutePath().normalize()).distinct().toList();
    this.faults = faults;
  }

  List<PluginJar> scan() throws IOException {
    List<Path> others = new ArrayList<>();
    for (Path folder : folders) {
      for (Path jar : jars(folder)) {
        try {
          if (!addIfPlugin(jar)) {
            others.add(jar);
          }
        } catch (IOException broken) {
          faults.add(jar + " is not a readable jar (" + broken.getMessage() + ")");
        }
      }
    }
    for (Path jar : others) {
      addIfDriver(jar);
    }
    List<PluginJar> plugins = new ArrayList<>();
    boolean taken = false;
    for (String id : found.keySet()) {
      Attributes manifest = found.get(id).manifest();
      String version = Objects.requireNonNullElse(manifest.getValue("Plugin-Version"), "");
      List<String> provides = list(manifest, "Plugin-Provides");
      List<Path> own = libraries(id);
      List<Path> drivers =
          list(manifest, "Plugin-Drivers").contains("*") ? otherDrivers : List.of();
      if (drivers.isEmpty() || !own.isEmpty()) {
        plugins.add(new PluginJar(id, version, found.get(id).jar(), own, provides));
      }
      for (Path driver : drivers) {
        // A driver may come in several jars, and nothing says which belong to it.
        List<Path> all = Stream.of(List.of(driver), strays, own).flatMap(List::stream).toList();
        plugins.add(new PluginJar(id, version, found.get(id).jar(), all, provides));
        taken = true;
      }
    }
    if (!taken) {
      for (Path jar : Iterables.concat(otherDrivers, strays)) {
        faults.add(
            jar
                + " has no Plugin-Id in its manifest and is no plugin's driver; if a plugin needs"
                + " it, move it into a folder named after that plugin");
      }
    }
    return plugins;
  }

  private boolean addIfPlugin(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile(), false)) {
      Manifest manifest = file.getManifest();
      Attributes main = manifest == null ? new Attributes() : manifest.getMainAttributes();
      String id = main.getValue("Plugin-Id");
      if (id == null) {
        return false;
      }
      if (!id.matches("\\w[\\w.-]*")) {
        faults.add(jar + " has a Plugin-Id that is not letters, digits, dots and hyphens");
        return true;
      }
      Found earlier = found.putIfAbsent(id, new Found(jar, main));
      if (earlier != null) {
        faults.add(
            "%s is a duplicate of plugin %s, which comes from %s; remove one of them"
                .formatted(jar, id, earlier.jar()));
      }
      return true;
    }
  }

  private static List<String> list(Attributes manifest, String name) {
    return Splitter.onPattern("[,\\s]")
        .omitEmptyStrings()
        .splitToList(Objects.requireNonNullElse(manifest.getValue(name), ""));
  }

  private void addIfDriver(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile(), false)) {
      List<String> owners =
          found.entrySet().stream()
              .filter(
                  plugin ->
                      list(plugin.getValue().manifest(), "Plugin-Drivers").stream()
                          .anyMatch(
                              name -> file.getEntry(name.replace('.', '/') + ".class") != null))
              .map(Map.Entry::getKey)
              .toList();
      if (owners.isEmpty()) {
        (file.getEntry(DRIVER_LIST) == null ? strays : otherDrivers).add(jar);
      }
      driversIn.put(jar, owners);
    }
  }

  /** A dropped-in driver comes before the folder, which may hold the one that was shipped. */
  private List<Path> libraries(String id) throws IOException {
    List<Path> libraries = new ArrayList<>();
    for (Path folder : folders) {
      driversIn.forEach(
          (jar, owners) -> {
            if (owners.contains(id) && folder.equals(jar.getParent())) {
              libraries.add(jar);
            }
          });
      libraries.addAll(jars(folder.resolve(id)));
    }
    return libraries;
  }

  private static List<Path> jars(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.jar"))
          .sorted()
          .toList();
    }
  }
}
