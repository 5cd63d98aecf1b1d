package io.ladle.internal.program;

import io.ladle.internal.mapreduce.ContainerHost;
import io.ladle.internal.plan.Parallelism;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.plugin.PluginJar;
import io.ladle.internal.plugin.Plugins;
import io.ladle.internal.runner.Shipment;
import io.ladle.internal.scratch.ScratchFolders;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;

/**
 * Takes Ladle to a cluster with a program's job. Hadoop has the output planned first, and the input
 * only after the job's files are uploaded, so each side ships the plugins that it has needed and
 * that are not on their way yet, in an archive of its own.
 */
final class ProgramShipment {

  /** The number of archives, on a job that takes Ladle's jars to a cluster. */
  private static final String ARCHIVES = "ladle.shipped";

  private static final String PLUGIN_IDS = "ladle.shipped.plugins";

  private ProgramShipment() {}

  static boolean isShipped(Configuration hadoop) {
    return hadoop.get(ARCHIVES) != null;
  }

  /**
   * Hadoop uploads the files later, and says nothing then, so they last as long as the job does.
   */
  static void addTo(Configuration hadoop, Plugins plugins, Extensions extensions)
      throws IOException {
    if (!Parallelism.of(hadoop).local() && !isShipped(hadoop)) {
      Path scratch = ScratchFolders.create();
      Cleaner.create().register(hadoop, () -> FileUtil.fullyDelete(scratch.toFile()));
      pack(hadoop, scratch, plugins.started(), extensions).addTo(hadoop);
      try (Stream<Path> files = Files.walk(scratch)) {
        files.forEach(file -> file.toFile().deleteOnExit());
      }
    }
  }

  /** Uploads what is still lacking, to the folder of a job that is being submitted. */
  static void upload(Configuration hadoop, Plugins plugins, Extensions extensions)
      throws IOException {
    Collection<String> sent = hadoop.getStringCollection(PLUGIN_IDS);
    List<PluginJar> lacking =
        plugins.started().stream().filter(jar -> !sent.contains(jar.id())).toList();
    if (Parallelism.of(hadoop).local() || (isShipped(hadoop) && lacking.isEmpty())) {
      return;
    }
    Path scratch = ScratchFolders.create();
    try {
      String folder = JobSession.folder(hadoop).orElseThrow();
      pack(hadoop, scratch, lacking, extensions)
          .uploadFor(hadoop, new org.apache.hadoop.fs.Path(folder, "ladle-files"));
    } finally {
      FileUtil.fullyDelete(scratch.toFile());
    }
  }

  private static Shipment pack(
      Configuration hadoop, Path scratch, List<PluginJar> jars, Extensions extensions)
      throws IOException {
    int earlier = hadoop.getInt(ARCHIVES, 0);
    List<String> ids = new ArrayList<>(hadoop.getStringCollection(PLUGIN_IDS));
    jars.forEach(jar -> ids.add(jar.id()));
    hadoop.set(PLUGIN_IDS, String.join(",", ids));
    hadoop.setInt(ARCHIVES, earlier + 1);
    return earlier == 0
        ? new Shipment(scratch, jars, extensions)
        : new Shipment(scratch, jars, link(earlier));
  }

  /** In a container: the plugins, and the extensions of the client's class path. */
  static Plugins unpacked(Configuration hadoop) {
    return Plugins.ofProgram(
        IntStream.range(0, hadoop.getInt(ARCHIVES, 0))
            .mapToObj(archive -> Path.of(link(archive)))
            .filter(Files::exists)
            .toList(),
        ProgramShipment.class.getClassLoader());
  }

  private static String link(int archive) {
    return ContainerHost.PLUGINS + (archive == 0 ? "" : "-" + archive);
  }
}
