package io.ladle.internal.file;

import com.google.common.hash.Hashing;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A folder of data files as it was at one moment, and the names that Ladle gives to things in it.
 *
 * @param path the folder
 * @param entries all that it holds, by name; none if it does not exist
 * @param manifest its manifest, if Ladle has published there
 */
public record DataFolder(Path path, List<FileStatus> entries, Optional<Manifest> manifest) {
  /** How the name of a run's workspace starts when it lies inside its target. */
  public static final String WORKSPACE = ".ladle-";

  private static final Pattern PART = Pattern.compile("part-[0-9]{5,}-([a-z0-9]{16})(\\..*)?");
  private static final int TRIES = 5;

  public static DataFolder read(FileSystem fs, Path path) throws IOException {
    for (int tries = 1; ; tries++) {
      List<FileStatus> entries = Locations.list(fs, path);
      Optional<Path> newest =
          entries.stream()
              .map(FileStatus::getPath)
              .filter(entry -> Manifest.commitOf(entry.getName()) > 0)
              .max(Comparator.comparingLong(entry -> Manifest.commitOf(entry.getName())));
      if (newest.isEmpty()) {
        return new DataFolder(path, entries, Optional.empty());
      }
      try {
        return new DataFolder(path, entries, Optional.of(Manifest.read(fs, newest.get())));
      } catch (FileNotFoundException e) {
        // A commit has replaced it since the listing.
        if (tries == TRIES) {
          throw e;
        }
      }
    }
  }

  /** The name of a task's data file. No two runs share one, so publishing replaces nothing. */
  public static String partName(int task, String runId, String suffix) {
    return String.format(Locale.ROOT, "part-%05d-%s%s", task, runId, suffix);
  }

  /** The run that gave a data file its name. */
  public static Optional<String> runOf(String fileName) {
    Matcher name = PART.matcher(fileName);
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }

  /** How the name of a run's workspace starts when it lies beside its target. */
  public static String workspaceBeside(Path target) {
    String hash = Hashing.sha256().hashString(target.getName(), StandardCharsets.UTF_8).toString();
    return ".ladle." + hash.substring(0, 12) + "-";
  }

  /** The entries that other readers take for data. */
  public List<FileStatus> visible() {
    return entries.stream()
        .filter(entry -> !Locations.isHidden(entry.getPath().getName()))
        .toList();
  }

  /** Whether Ladle could have given a data file this name. */
  public static boolean isPart(String fileName) {
    return fileName.startsWith("part-");
  }

  /** All that is visible here and in partitions' folders, but those folders, by relative path. */
  public SortedMap<String, FileStatus> files(FileSystem fs) throws IOException {
    SortedMap<String, FileStatus> files = new TreeMap<>();
    collect(fs, "", entries, files);
    return files;
  }

  private static void collect(
      FileSystem fs, String prefix, List<FileStatus> entries, Map<String, FileStatus> files)
      throws IOException {
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      if (entry.isDirectory() && Partitions.isFolder(name)) {
        collect(fs, prefix + name + "/", Locations.list(fs, entry.getPath()), files);
      } else if (!Locations.isHidden(name)) {
        files.put(prefix + name, entry);
      }
    }
  }

  /** The {@link #files}, less what an unfinished publish has placed or has yet to remove. */
  public SortedMap<String, FileStatus> committed(FileSystem fs) throws IOException {
    SortedMap<String, FileStatus> files = files(fs);
    Set<String> listed = new HashSet<>();
    if (manifest.isPresent()) {
      manifest.get().files().forEach(part -> listed.add(part.name()));
      List<String> runs = manifest.get().runs();
      if (!runs.isEmpty() && isUnsettled(fs, runs.get(runs.size() - 1))) {
        manifest.get().replaces().forEach(files::remove);
      }
    }
    for (Map.Entry<String, FileStatus> file : new TreeMap<>(files).entrySet()) {
      Optional<String> run = runOf(file.getValue().getPath().getName());
      if (run.isPresent() && !listed.contains(file.getKey()) && isUnsettled(fs, run.get())) {
        files.remove(file.getKey());
      }
    }
    return files;
  }

  private boolean isUnsettled(FileSystem fs, String runId) throws IOException {
    Path parent = path.getParent();
    return entries.stream().anyMatch(entry -> entry.getPath().getName().equals(WORKSPACE + runId))
        || (parent != null && fs.exists(Locations.child(parent, workspaceBeside(path) + runId)));
  }
}
