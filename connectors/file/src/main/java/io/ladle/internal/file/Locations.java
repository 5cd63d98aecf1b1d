package io.ladle.internal.file;

import io.ladle.api.option.Option;
import io.ladle.api.option.Problems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Paths as jobs write them and as messages show them. */
public final class Locations {
  private static final Set<String> OBJECT_STORES =
      Set.of("s3", "s3a", "s3n", "gs", "wasb", "wasbs", "oss", "cosn", "obs", "tos", "swift");
  private static final int MOST_LINKS = 40;

  private Locations() {}

  /** The {@code path} key, with the rule that all paths follow. */
  public static Option<String> option(String help) {
    return Option.text("path", help)
        .where(Locations::isPath, "a path such as data/orders or hdfs://host/data/orders")
        .where(Locations::hasNoPassword, "a path with no password in it")
        .where(
            text -> !text.matches("~(/.*)?"),
            "a path with no ~, which only a shell expands; use ${env:HOME}")
        .required();
  }

  private static boolean isPath(String text) {
    try {
      return !text.isBlank() && !new Path(text).toUri().getPath().isEmpty();
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static boolean hasNoPassword(String text) {
    String authority = new Path(text).toUri().getAuthority();
    return authority == null || !authority.matches(".*:.*@.*");
  }

  /** A job's path with its scheme and from the root. */
  public static Path qualify(String text, Configuration configuration) throws IOException {
    Path path = new Path(text);
    return path.getFileSystem(configuration).makeQualified(path);
  }

  /** Reports a path whose scheme no file system has, and returns whether it has one. */
  public static boolean checkScheme(String text, Configuration configuration, Problems problems) {
    String scheme = new Path(text).toUri().getScheme();
    try {
      return scheme == null || FileSystem.getFileSystemClass(scheme, configuration) != null;
    } catch (IOException | RuntimeException e) {
      // Hadoop throws the latter for a scheme that it knows, but whose jars are absent.
      problems.add(
          "path",
          "no file system handles \"%s:\"; correct the path, or add its jars to LADLE_CLASSPATH"
              .formatted(scheme));
      return false;
    }
  }

  /** An entry of a folder. Unlike Hadoop's constructor, it takes a name with a colon. */
  public static Path child(Path folder, String name) {
    return new Path(folder, new Path(null, null, name));
  }

  /** A path as the user knows it: with no scheme if it is local. */
  public static String show(Path path) {
    return isLocal(path) ? path.toUri().getPath() : path.toString();
  }

  public static boolean isLocal(Path path) {
    return "file".equals(path.toUri().getScheme());
  }

  /** A local path as Java's own. */
  public static java.nio.file.Path local(Path path) {
    return java.nio.file.Path.of(path.toUri().getPath());
  }

  /** Where a path leads if it is a symbolic link, even if nothing is there just now. */
  public static Path followed(Path path) throws IOException {
    if (!isLocal(path) || !Files.isSymbolicLink(local(path))) {
      return path;
    }
    java.nio.file.Path end = local(path);
    for (int links = 0; links < MOST_LINKS && Files.isSymbolicLink(end); links++) {
      end = end.resolveSibling(Files.readSymbolicLink(end));
    }
    return new Path("file", null, end.toFile().getCanonicalPath());
  }

  /** Whether a path lies on a store that has no true folders. Azure's has ACLs if it has those. */
  public static boolean renamesByCopying(FileSystem fs, Path path) throws IOException {
    String scheme = path.toUri().getScheme();
    return OBJECT_STORES.contains(scheme)
        || (scheme.matches("abfss?")
            && !fs.hasPathCapability(path, CommonPathCapabilities.FS_ACLS));
  }

  public static boolean isS3(Path path) {
    return "s3".equals(path.toUri().getScheme()) || "s3a".equals(path.toUri().getScheme());
  }

  /** The folders of a relative path, each with its slash. */
  public static String folderOf(String relativePath) {
    return relativePath.substring(0, relativePath.lastIndexOf('/') + 1);
  }

  /** Whether Hive, Spark and Ladle pass over an entry of this name. */
  public static boolean isHidden(String name) {
    return name.startsWith("_") || name.startsWith(".");
  }

  /** What is at a path, if anything. */
  public static Optional<FileStatus> status(FileSystem fs, Path path) throws IOException {
    try {
      return Optional.of(fs.getFileStatus(path));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  /** A folder's entries by name, or none if it does not exist. */
  public static List<FileStatus> list(FileSystem fs, Path folder) throws IOException {
    try {
      return Arrays.stream(fs.listStatus(folder)).sorted().toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }
}
