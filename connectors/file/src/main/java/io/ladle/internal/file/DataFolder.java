package io.ladle.internal.file;

import com.google.common.hash.Hashing;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A folder of data files as it was at one moment, and the names that Ladle gives to things in it.
 *
 * @param path the folder: in its place, or {@linkplain #locate where a run holds it}
 * @param entries all that it holds, by name; none if it does not exist
 * @param manifest its manifest, if Ladle has published there
 */
public record DataFolder(Path path, List<FileStatus> entries, Optional<Manifest> manifest) {
  /** How the name of a run's workspace starts. */
  public static final String WORKSPACE = ".ladle-";

  /** The folder of a workspace in which its run works. */
  public static final String OPEN = "open";

  /** The name of that folder once the run has been fenced. */
  public static final String CLOSED = "closed";

  /** The folder in that one to which the target is moved while its files are exchanged. */
  public static final String HELD = "_held";

  private static final String BESIDE = ".ladle.";
  private static final Pattern PART =
      Pattern.compile("part-(?:m-)?[0-9]{5,}-([a-z0-9]{16})(-[0-9]+)?(\\..*)?");
  private static final Pattern OF_TASK =
      Pattern.compile("part-([mr]-)?[0-9]{5}.*|0[0-9]{5}_[0-9].*");
  private static final Pattern WORKSPACE_NAME =
      Pattern.compile(Pattern.quote(WORKSPACE) + "[a-z0-9]{16}");
  private static final int TRIES = 5;

  public static DataFolder read(FileSystem fs, Path target) throws IOException {
    for (int tries = 1; ; tries++) {
      Path path = locate(fs, target);
      Optional<Long> changed = changed(fs, path);
      List<FileStatus> entries = Locations.list(fs, path);
      Optional<Path> newest =
          entries.stream()
              .map(FileStatus::getPath)
              .filter(entry -> Manifest.commitOf(entry.getName()) > 0)
              .max(Comparator.comparingLong(entry -> Manifest.commitOf(entry.getName())));
      if (newest.isEmpty()) {
        if (tries < TRIES
            && !(changed.equals(changed(fs, path)) && path.equals(locate(fs, target)))) {
          // It was moved while it was listed.
          continue;
        }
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

  private static Optional<Long> changed(FileSystem fs, Path folder) throws IOException {
    return Locations.isS3(folder)
        ? Optional.empty()
        : Locations.status(fs, folder).map(FileStatus::getModificationTime);
  }

  /** Where a folder is: in its place, unless a run has taken it away to exchange its files. */
  public static Path locate(FileSystem fs, Path target) throws IOException {
    if (!target.isRoot() && !Locations.isS3(target) && !fs.exists(target)) {
      for (Path workspace : workspaces(fs, target, List.of())) {
        for (String state : List.of(OPEN, CLOSED)) {
          Path held = held(new Path(workspace, state), target);
          if (fs.exists(held)) {
            return held;
          }
        }
      }
    }
    return target;
  }

  /** Where a target lies while it is away, given a workspace's open or closed folder. */
  public static Path held(Path state, Path target) throws IOException {
    return Locations.child(new Path(state, HELD), Locations.followed(target).getName());
  }

  /** The glob of the folders that hold what runs have taken away from a folder. */
  public static Path heldIn(Path parent) {
    return new Path(parent, "%s*/%s*/{%s,%s}/%s".formatted(BESIDE, WORKSPACE, OPEN, CLOSED, HELD));
  }

  /** Whether an entry is a folder of workspaces. */
  public static boolean isBeside(FileStatus entry) {
    return entry.isDirectory() && entry.getPath().getName().startsWith(BESIDE);
  }

  /** Whether no commit has replaced its manifest, and no run has moved it, since it was read. */
  public boolean isCurrent(FileSystem fs) throws IOException {
    return manifest.isEmpty() || fs.exists(new Path(path, manifest.get().fileName()));
  }

  /** The name of a task's data file. No two runs share one, so publishing replaces nothing. */
  public static String partName(int task, String runId, OptionalInt number, String suffix) {
    String name = String.format(Locale.ROOT, "part-%05d-%s", task, runId);
    return number.isEmpty()
        ? name + suffix
        : String.format(Locale.ROOT, "%s-%05d%s", name, number.getAsInt(), suffix);
  }

  /** The run that gave a data file its name. */
  public static Optional<String> runOf(String fileName) {
    Matcher name = PART.matcher(fileName);
    return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
  }

  /** The folder beside a target that holds the workspaces of its runs. */
  public static Path beside(Path target) throws IOException {
    Path real = Locations.followed(target);
    String hash = Hashing.sha256().hashString(real.getName(), StandardCharsets.UTF_8).toString();
    return new Path(real.isRoot() ? real : real.getParent(), BESIDE + hash.substring(0, 12));
  }

  /** How its files are written, if Ladle has written any. */
  public Optional<Manifest.Table> table() {
    return manifest.map(Manifest::table).filter(table -> !table.equals(Manifest.Table.NONE));
  }

  /** Whether a run has made one of its latest commits. */
  public boolean hasCommitOf(String runId) {
    return manifest.filter(found -> found.runs().contains(runId)).isPresent();
  }

  /** Whether Ladle could have given a data file this name. */
  public static boolean isPart(String fileName) {
    return fileName.startsWith("part-");
  }

  /**
   * Whether a name is like those of Hadoop's, Spark's or Hive's tasks, which may have had no rows.
   */
  public static boolean isOfTask(String fileName) {
    return OF_TASK.matcher(fileName).matches();
  }

  /** Whether a relative path ends in a name that readers pass over. */
  public static boolean isHidden(String relativePath) {
    return Locations.isHidden(relativePath.substring(relativePath.lastIndexOf('/') + 1));
  }

  /** Whether an entry is a partition's folder. */
  public static boolean isPartition(FileStatus entry) {
    return entry.isDirectory() && Partitions.isFolder(entry.getPath().getName());
  }

  /** All entries here and in partitions' folders, those folders too, by their relative paths. */
  public NavigableMap<String, FileStatus> tree(FileSystem fs) throws IOException {
    NavigableMap<String, FileStatus> tree = new TreeMap<>();
    collect(fs, "", entries, tree);
    return tree;
  }

  private static void collect(
      FileSystem fs, String prefix, List<FileStatus> entries, Map<String, FileStatus> tree)
      throws IOException {
    for (FileStatus entry : entries) {
      String name = prefix + entry.getPath().getName();
      tree.put(name, entry);
      if (isPartition(entry)) {
        collect(fs, name + "/", Locations.list(fs, entry.getPath()), tree);
      }
    }
  }

  /**
   * The data files by their relative paths, as they are once any unfinished publish is resolved.
   */
  public NavigableMap<String, FileStatus> committed(FileSystem fs) throws IOException {
    NavigableMap<String, FileStatus> files = tree(fs);
    files.entrySet().removeIf(entry -> isHidden(entry.getKey()) || isPartition(entry.getValue()));
    Set<String> unsettled = unsettled(fs);
    Set<String> listed = new HashSet<>();
    if (manifest.isPresent()) {
      manifest.get().files().forEach(part -> listed.add(part.name()));
      if (unsettled.contains(manifest.get().lastRun())) {
        manifest.get().outdated(files.keySet()).forEach(files::remove);
        manifest
            .get()
            .renames()
            .forEach(
                (from, to) ->
                    Optional.ofNullable(files.remove(from)).ifPresent(file -> files.put(to, file)));
      }
    }
    files
        .entrySet()
        .removeIf(
            file ->
                !listed.contains(file.getKey())
                    && runOf(file.getValue().getPath().getName())
                        .filter(unsettled::contains)
                        .isPresent());
    return files;
  }

  /** The runs that still have a workspace. */
  private Set<String> unsettled(FileSystem fs) throws IOException {
    List<Path> roots = new ArrayList<>(workspaces(fs, path, entries));
    if (path.depth() > 3 && path.getParent().getName().equals(HELD)) {
      roots.add(path.getParent().getParent().getParent());
    }
    return roots.stream()
        .filter(root -> root.getName().startsWith(WORKSPACE))
        .map(root -> root.getName().substring(WORKSPACE.length()))
        .collect(Collectors.toSet());
  }

  /** The workspaces of all runs that write to a target with these entries, or died doing so. */
  public static List<Path> workspaces(FileSystem fs, Path target, List<FileStatus> entries)
      throws IOException {
    List<FileStatus> all = new ArrayList<>(entries);
    all.addAll(
        target.isRoot() || Locations.isS3(target) ? List.of() : Locations.list(fs, beside(target)));
    return all.stream()
        .map(FileStatus::getPath)
        .filter(root -> WORKSPACE_NAME.matcher(root.getName()).matches())
        .toList();
  }
}
