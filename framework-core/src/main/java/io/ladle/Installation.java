package io.ladle;

import io.ladle.api.Pluggable;
import io.ladle.api.option.Option;
import io.ladle.api.plugin.Installed;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.plugin.Plugins;
import io.ladle.internal.runner.Shipment;
import io.ladle.internal.spec.JobKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What the jobs of one {@link Ladle} can use.
 *
 * @see Ladle#installation
 */
public final class Installation {

  private final Plugins plugins;
  private final Extensions extensions;

  /**
   * A plugin that works.
   *
   * @param id its {@code Plugin-Id}
   * @param version its {@code Plugin-Version}
   * @param jar the plugin itself
   * @param libraries jars that go ahead of it in its class loader, such as a JDBC driver
   * @param extensions what it holds
   */
  public record LoadedPlugin(
      String id, String version, Path jar, List<Path> libraries, List<Pluggable> extensions) {}

  Installation(Plugins plugins, Extensions extensions) {
    this.plugins = plugins;
    this.extensions = extensions;
  }

  /** The sources, sinks, formats, transforms and dialects, built in or not. */
  public Installed extensions() {
    return extensions;
  }

  /** Loads every plugin of the folders, and gives those that work. */
  public List<LoadedPlugin> plugins() {
    List<LoadedPlugin> loaded = new ArrayList<>();
    plugins
        .loaded()
        .forEach(
            (jar, held) ->
                loaded.add(
                    new LoadedPlugin(jar.id(), jar.version(), jar.jar(), jar.libraries(), held)));
    return loaded;
  }

  /** The jars that Ladle needs beside Hadoop's own, and that a job takes to a cluster. */
  public List<Path> libraries() throws IOException {
    return Shipment.classPath(extensions);
  }

  /** Loads every plugin, and gives a sentence for each that does not work. */
  public List<String> faults() {
    return extensions.faults();
  }

  /** The keys at the top of a job, beside its source, transforms and sink. */
  public static List<Option<?>> jobKeys() {
    return JobKeys.all();
  }
}
