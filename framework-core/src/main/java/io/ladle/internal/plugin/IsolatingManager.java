package io.ladle.internal.plugin;

import io.ladle.api.LadleException;
import java.nio.file.Path;
import java.util.List;
import org.pf4j.DefaultPluginManager;
import org.pf4j.JarPluginLoader;
import org.pf4j.ManifestPluginDescriptorFinder;
import org.pf4j.PluginClassLoader;
import org.pf4j.PluginDependency;
import org.pf4j.PluginDescriptor;
import org.pf4j.PluginDescriptorFinder;
import org.pf4j.PluginLoader;
import org.pf4j.PluginStatusProvider;

/** PF4J, set to give each plugin its own classes and libraries, and Ladle's API from the engine. */
final class IsolatingManager extends DefaultPluginManager {

  private final List<PluginJar> jars;

  IsolatingManager(List<PluginJar> jars) {
    this.jars = jars;
    // PF4J skips the check of Plugin-Requires while this is 0.0.0.
    setSystemVersion(Version.release());
  }

  @Override
  protected PluginDescriptorFinder createPluginDescriptorFinder() {
    return new ManifestPluginDescriptorFinder();
  }

  /** Once PF4J holds a plugin whose dependency it lacks, it fails to load every later one. */
  @Override
  protected void validatePluginDescriptor(PluginDescriptor descriptor) {
    super.validatePluginDescriptor(descriptor);
    if (!descriptor.getDependencies().stream().allMatch(PluginDependency::isOptional)) {
      throw new LadleException(
          "has Plugin-Dependencies, but each plugin stands alone; bundle what it needs");
    }
  }

  /** PF4J's own would obey lists that it finds in the working folder. */
  @Override
  protected PluginStatusProvider createPluginStatusProvider() {
    return new PluginStatusProvider() {
      @Override
      public boolean isPluginDisabled(String id) {
        return false;
      }

      @Override
      public void disablePlugin(String id) {}

      @Override
      public void enablePlugin(String id) {}
    };
  }

  @Override
  protected PluginLoader createPluginLoader() {
    return new JarPluginLoader(this) {
      @Override
      protected PluginClassLoader createPluginClassLoader(Path jar, PluginDescriptor descriptor) {
        PluginClassLoader loader = new IsolatedLoader(pluginManager, descriptor);
        jars.stream()
            .filter(plugin -> plugin.jar().equals(jar))
            .flatMap(plugin -> plugin.libraries().stream())
            .forEach(library -> loader.addFile(library.toFile()));
        return loader;
      }
    };
  }
}
