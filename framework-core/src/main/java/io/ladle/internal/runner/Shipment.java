package io.ladle.internal.runner;

import io.ladle.internal.mapreduce.ContainerHost;
import io.ladle.internal.plugin.PluginJar;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;

/**
 * Packs what a container needs beside Hadoop: the engine's jars, and the plugins as one archive.
 */
final class Shipment {

  /** A class from each jar that tasks may load. Hadoop and the logging come from the cluster. */
  private static final List<String> MARKERS =
      List.of(
          "io.ladle.api.Pluggable",
          "io.ladle.internal.runner.Shipment",
          "org.pf4j.PluginManager",
          "com.github.zafarkhaja.semver.Version",
          "com.google.common.io.Closer",
          "com.google.common.util.concurrent.internal.InternalFutures",
          "com.fasterxml.jackson.core.JsonFactory",
          "com.fasterxml.jackson.databind.ObjectMapper",
          "com.fasterxml.jackson.annotation.JsonValue",
          "org.apache.parquet.hadoop.ParquetFileWriter",
          "org.apache.parquet.column.ColumnDescriptor",
          "org.apache.parquet.io.OutputFile",
          "org.apache.parquet.column.values.bitpacking.BytePacker",
          "org.apache.parquet.format.FileMetaData",
          "shaded.parquet.com.fasterxml.jackson.databind.ObjectMapper",
          "org.locationtech.jts.geom.Geometry",
          "org.apache.avro.Schema",
          "org.apache.commons.compress.compressors.CompressorInputStream",
          "org.apache.commons.io.IOUtils",
          "org.apache.commons.lang3.ArrayUtils",
          "org.apache.commons.codec.digest.PureJavaCrc32",
          "org.apache.commons.pool.ObjectPool",
          "org.xerial.snappy.Snappy",
          "com.github.luben.zstd.Zstd",
          "io.airlift.compress.Compressor",
          "org.tukaani.xz.XZ");

  private final Path scratch;

  /** A shipment that is packed in a folder, which must last until the job has been submitted. */
  Shipment(Path scratch) {
    this.scratch = scratch;
  }

  /** Registers it all with the distributed cache. Hadoop uploads it when the job is submitted. */
  void addTo(Configuration job, List<PluginJar> plugins) throws IOException {
    Set<Path> places = new LinkedHashSet<>();
    MARKERS.forEach(marker -> placeOf(marker).ifPresent(places::add));
    for (Path place : places) {
      append(job, "tmpjars", (Files.isDirectory(place) ? jarOf(place) : place).toUri().toString());
    }
    // Loose jars would land on the container's class path, and lose their own class loaders.
    Map<String, Path> entries = new LinkedHashMap<>();
    for (PluginJar plugin : plugins) {
      String rank = String.format(Locale.ROOT, "%04d-", entries.size());
      entries.put(rank + plugin.id() + ".jar", plugin.jar());
      for (Path library : plugin.libraries()) {
        entries.put(
            String.format(Locale.ROOT, "%s/%04d.jar", plugin.id(), entries.size()), library);
      }
    }
    if (!entries.isEmpty()) {
      Path archive = zip(scratch.resolve(ContainerHost.PLUGINS + ".zip"), entries);
      append(job, "tmparchives", archive.toUri() + "#" + ContainerHost.PLUGINS);
    }
  }

  private static void append(Configuration job, String key, String uri) {
    String earlier = job.get(key, "");
    job.set(key, (earlier.isEmpty() ? "" : earlier + ",") + uri.replace(",", "%2C"));
  }

  private static Optional<Path> placeOf(String className) {
    try {
      Class<?> marker = Class.forName(className, false, Shipment.class.getClassLoader());
      return Optional.of(
          Path.of(marker.getProtectionDomain().getCodeSource().getLocation().toURI()));
    } catch (ClassNotFoundException | URISyntaxException absent) {
      // What this program has left out, it cannot need in its tasks.
      return Optional.empty();
    }
  }

  private Path jarOf(Path classes) throws IOException {
    Map<String, Path> entries = new TreeMap<>();
    try (Stream<Path> files = Files.walk(classes)) {
      files
          .filter(Files::isRegularFile)
          .forEach(file -> entries.put(classes.relativize(file).toString(), file));
    }
    return zip(Files.createTempFile(scratch, "classes-", ".jar"), entries);
  }

  private static Path zip(Path archive, Map<String, Path> entries) throws IOException {
    try (ZipOutputStream out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, Path> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        Files.copy(entry.getValue(), out);
      }
    }
    return archive;
  }
}
