package io.ladle.internal.runner;

import com.google.common.collect.Iterables;
import io.ladle.api.Pluggable;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.DialectFactory;
import io.ladle.internal.mapreduce.ContainerHost;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.plugin.PluginJar;
import io.ladle.internal.s3.S3Shipment;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.filecache.ClientDistributedCacheManager;

/**
 * What a container needs beside Hadoop: the engine's jars, those of the extensions on the client's
 * class path, and the plugins as one archive.
 */
public final class Shipment {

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
          "org.apache.orc.OrcFile",
          "org.apache.orc.OrcProto",
          "org.apache.orc.impl.HadoopShims",
          "org.threeten.extra.chrono.JulianChronology",
          "net.jpountz.lz4.LZ4Factory",
          "org.apache.avro.Schema",
          "org.apache.commons.compress.compressors.CompressorInputStream",
          "org.apache.commons.io.IOUtils",
          "org.apache.commons.lang3.ArrayUtils",
          "org.apache.commons.codec.digest.PureJavaCrc32",
          "org.apache.commons.pool.ObjectPool",
          "org.xerial.snappy.Snappy",
          "com.github.luben.zstd.Zstd",
          "io.airlift.compress.Compressor",
          "org.brotli.dec.BrotliInputStream",
          "org.tukaani.xz.XZ");

  private final Path scratch;
  private final List<Path> libraries = new ArrayList<>();
  private final String link;
  private final Optional<Path> archive;

  /** Packs only plugins, for a job that has the rest. They are unpacked under the given name. */
  public Shipment(Path scratch, List<PluginJar> plugins, String link) throws IOException {
    this.scratch = scratch;
    this.link = link;
    archive = archive(plugins);
  }

  /** Packs a shipment in a folder, which must last until it has been uploaded. */
  public Shipment(Path scratch, List<PluginJar> plugins, Extensions extensions) throws IOException {
    this(scratch, plugins, ContainerHost.PLUGINS);
    for (Path place : classPath(extensions)) {
      libraries.add(Files.isDirectory(place) ? jarOf(place) : place);
    }
  }

  /** The jars and folders of this process's class path that tasks need. */
  public static List<Path> classPath(Extensions extensions) throws IOException {
    Set<Path> places = new LinkedHashSet<>();
    for (Class<?> type : Iterables.concat(markers(), onClassPath(extensions))) {
      places.add(placeOf(type));
    }
    return List.copyOf(places);
  }

  /** Registers it with a job, for Hadoop to upload when that is submitted. */
  public void addTo(Configuration job) throws IOException {
    prepare(job);
    libraries.forEach(library -> append(job, "tmpjars", library.toUri().toString()));
    archive.ifPresent(zip -> append(job, "tmparchives", zip.toUri() + "#" + link));
  }

  /**
   * Uploads it to a folder of a job that is being submitted, and has had its own files uploaded.
   */
  public void uploadFor(Configuration job, org.apache.hadoop.fs.Path folder) throws IOException {
    prepare(job);
    FileSystem fs = folder.getFileSystem(job);
    for (int i = 0; i < libraries.size(); i++) {
      Job.addFileToClassPath(upload(libraries.get(i), fs, folder, "ladle-" + i + ".jar"), job, fs);
    }
    if (archive.isPresent()) {
      URI zip = upload(archive.get(), fs, folder, link + ".zip").toUri();
      Job.addCacheArchive(URI.create(zip + "#" + link), job);
    }
    ClientDistributedCacheManager.determineTimestampsAndCacheVisibilities(job);
  }

  private static org.apache.hadoop.fs.Path upload(
      Path file, FileSystem fs, org.apache.hadoop.fs.Path folder, String name) throws IOException {
    org.apache.hadoop.fs.Path target =
        fs.makeQualified(new org.apache.hadoop.fs.Path(folder, name));
    fs.copyFromLocalFile(new org.apache.hadoop.fs.Path(file.toUri()), target);
    return target;
  }

  /** The job's own Jackson, Avro and Guava then come before the cluster's. */
  private void prepare(Configuration job) throws IOException {
    if (!libraries.isEmpty()) {
      libraries.addAll(S3Shipment.jarsFor(job));
    }
    job.setBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);
    job.setBoolean(Job.USED_GENERIC_PARSER, true);
  }

  private Optional<Path> archive(List<PluginJar> plugins) throws IOException {
    // Loose jars would land on the container's class path, and lose their own class loaders.
    Map<String, Path> entries = new LinkedHashMap<>();
    for (PluginJar plugin : plugins) {
      String rank = String.format(Locale.ROOT, "%04d-", entries.size());
      if (!entries.containsValue(plugin.jar())) {
        entries.put(rank + plugin.id() + ".jar", plugin.jar());
      }
      for (Path library : plugin.libraries()) {
        entries.put(
            String.format(Locale.ROOT, "%s/%04d.jar", plugin.id(), entries.size()), library);
      }
    }
    return entries.isEmpty()
        ? Optional.empty()
        : Optional.of(zip(scratch.resolve(link + ".zip"), entries));
  }

  private static void append(Configuration job, String key, String uri) {
    String earlier = job.get(key, "");
    job.set(key, (earlier.isEmpty() ? "" : earlier + ",") + uri.replace(",", "%2C"));
  }

  private static List<Class<?>> markers() {
    List<Class<?>> found = new ArrayList<>();
    for (String name : MARKERS) {
      try {
        found.add(Class.forName(name, false, Shipment.class.getClassLoader()));
      } catch (ClassNotFoundException absent) {
        // What this program has left out, it cannot need in its tasks.
      }
    }
    return found;
  }

  /** The extensions that are in no plugin, and the JDBC drivers beside the dialects among them. */
  private static List<Class<?>> onClassPath(Extensions extensions) {
    List<Class<?>> found = new ArrayList<>();
    for (Pluggable extension : extensions.onClassPath()) {
      found.add(extension.getClass());
      if (extension instanceof Dialect || extension instanceof DialectFactory) {
        ServiceLoader.load(Driver.class, extension.getClass().getClassLoader()).stream()
            .forEach(driver -> found.add(driver.type()));
      }
    }
    return found;
  }

  private static Path placeOf(Class<?> type) throws IOException {
    URL place = type.getProtectionDomain().getCodeSource().getLocation();
    try {
      return Path.of(place.toURI());
    } catch (URISyntaxException | FileSystemNotFoundException | IllegalArgumentException nested) {
      throw new IOException(
          "cannot ship " + place + " to the cluster; put it on the class path as a plain jar",
          nested);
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
