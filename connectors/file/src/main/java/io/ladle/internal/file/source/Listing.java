package io.ladle.internal.file.source;

import com.google.common.base.Splitter;
import io.ladle.api.LadleException;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Partitions;
import io.ladle.internal.file.S3Snapshot;
import io.ladle.internal.file.TableFormats;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** Finds the data files that a job's path stands for, and the manifests that describe them. */
final class Listing {

  /**
   * A data file.
   *
   * @param name its path from the top of its table, with any partitions' folders
   * @param manifest what Ladle stored with it
   * @param rows its rows, or -1 if no manifest knows them
   * @param generation which of the manifest's columns it has
   * @param pipe what messages call the pipe whose bytes it holds, or empty
   */
  record Entry(
      FileStatus file,
      String name,
      Optional<Manifest> manifest,
      long rows,
      int generation,
      String pipe) {
    /** One that no manifest describes. */
    Entry(FileStatus file, String name, String pipe) {
      this(file, name, Optional.empty(), -1, 0, pipe);
    }

    /** The whole file, to be read as one of a plan's origins says. */
    FileReadPlan.Piece piece(int origin) {
      long length = file.getLen();
      return new FileReadPlan.Piece(
          file.getPath().toString(), length, 0, length, origin, Partitions.of(name), pipe);
    }

    String shown() {
      return pipe.isEmpty() ? Locations.show(file.getPath()) : pipe;
    }
  }

  /** A question about a file, whose answer may take a look into it. */
  @FunctionalInterface
  interface Trait {
    boolean test(Entry entry) throws IOException;
  }

  private final FileSystem fs;
  private final Map<Path, Optional<NavigableMap<String, Entry>>> tables = new HashMap<>();
  private final Map<Path, Entry> entries = new LinkedHashMap<>();
  private final Map<Path, Map<String, String>> damaged = new HashMap<>();
  private final Map<Path, String> changes = new TreeMap<>();
  private final Set<Path> uncounted = new HashSet<>();
  private final Set<Path> inspected = new HashSet<>();
  private final Map<Path, Manifest> manifests = new HashMap<>();
  private Optional<Manifest> first = Optional.empty();

  /** Lists what a path or a glob has matched. */
  Listing(FileSystem fs, Path path, List<FileStatus> matches) throws IOException {
    this.fs = fs;
    boolean named = matches.size() == 1 && matches.get(0).getPath().equals(path);
    for (FileStatus match : matches) {
      if (match.isDirectory() || !named) {
        Path folder = match.isDirectory() ? match.getPath() : match.getPath().getParent();
        refuse(TableFormats.around(fs, folder, inspected));
      }
      add(match);
    }
    if (!named && Locations.isS3(path)) {
      addLate(path);
    }
    Predicate<String> globbed =
        named || damaged.values().stream().allMatch(Map::isEmpty) || fs.exists(path)
            ? file -> false
            : new GlobPattern(path.toUri().getPath())::matches;
    damaged.forEach(
        (top, fates) ->
            fates.forEach(
                (name, fate) -> {
                  Path file = Locations.child(top, name);
                  if (entries.containsKey(file) || globbed.test(file.toUri().getPath())) {
                    changes.put(file, fate);
                  }
                }));
  }

  /** Lists the file that holds a pipe's bytes. */
  Listing(FileSystem fs, Path saved, String pipe) throws IOException {
    this.fs = fs;
    entries.put(saved, new Entry(fs.getFileStatus(saved), saved.getName(), pipe));
  }

  /** What is at a path, or else what is not hidden and matches it as a glob. */
  static List<FileStatus> matches(FileSystem fs, Path path) throws IOException {
    Optional<FileStatus> literal = Locations.status(fs, DataFolder.locate(fs, path));
    if (literal.isPresent()) {
      return List.of(literal.get());
    }
    List<FileStatus> found = new ArrayList<>(glob(fs, path, true));
    // A run may have taken away the folder at any level that is not there as it is written.
    String rest = "";
    for (Path level = path; !level.isRoot() && !fs.exists(level); level = level.getParent()) {
      rest = "/" + level.getName() + rest;
      found.addAll(held(fs, level.getParent(), rest));
    }
    return found;
  }

  /** What matches a glob among the folders that runs have taken away from a parent. */
  static List<FileStatus> held(FileSystem fs, Path parent, String glob) throws IOException {
    try {
      List<FileStatus> found = new ArrayList<>();
      for (FileStatus shelf : glob(fs, DataFolder.heldIn(parent), false)) {
        found.addAll(glob(fs, new Path(shelf.getPath() + glob), true));
      }
      return found;
    } catch (AccessDeniedException | AccessControlException e) {
      // A workspace is as private as its target.
      return List.of();
    }
  }

  private static List<FileStatus> glob(FileSystem fs, Path path, boolean onlyVisible)
      throws IOException {
    FileStatus[] found = fs.globStatus(path);
    Set<String> written = new HashSet<>(Splitter.on('/').splitToList(path.toUri().getPath()));
    return Arrays.stream(found == null ? new FileStatus[0] : found)
        .filter(
            match ->
                !onlyVisible
                    || Splitter.on('/')
                        .splitToStream(match.getPath().toUri().getPath())
                        .noneMatch(name -> Locations.isHidden(name) && !written.contains(name)))
        .sorted()
        .toList();
  }

  List<Entry> entries() {
    return List.copyOf(entries.values());
  }

  /** Leaves out the other files. */
  void keep(Predicate<Entry> wanted) {
    entries.values().removeIf(wanted.negate());
  }

  /** The manifest of the first folder, which knows the columns even if there is no file. */
  Optional<Manifest> manifest() {
    return first;
  }

  /** Says how the files differ from their manifests, if they do. */
  Optional<String> change() {
    return changes.entrySet().stream()
        .findFirst()
        .map(
            file ->
                Locations.show(file.getKey())
                    + " "
                    + file.getValue()
                    + (changes.size() == 1
                        ? ""
                        : ", and " + (changes.size() - 1) + " more differ"));
  }

  private static void refuse(Optional<String> tableFormat) {
    if (tableFormat.isPresent()) {
      throw new LadleException(
          tableFormat.get()
              + ", whose files may hold rows that were deleted, replaced or never committed; have"
              + " the table's engine write its rows to plain files, and read those");
    }
  }

  /** A pipe among files may have no writer, and a device no end. */
  private static void refusePipe(FileStatus file) {
    Path path = file.getPath();
    if (file.isFile() && Locations.isLocal(path) && !Files.isRegularFile(Locations.local(path))) {
      throw new LadleException(
          Locations.show(path)
              + " is a pipe or a device; name a pipe alone in \"path\", or save the rows in a file");
    }
  }

  /** The start of a sentence about files, up to its "was" or "were". */
  static String some(Collection<String> paths) {
    String first = paths.iterator().next();
    return paths.size() == 1 ? first + " was" : first + " and " + (paths.size() - 1) + " more were";
  }

  private void add(FileStatus match) throws IOException {
    refusePipe(match);
    Path top = match.getPath();
    String name = "";
    while (!top.isRoot()
        && ((name.isEmpty() && match.isFile())
            || (Partitions.isFolder(top.getName()) && table(top).isEmpty()))) {
      name = top.getName() + (name.isEmpty() && match.isFile() ? "" : "/" + name);
      top = top.getParent();
    }
    Optional<NavigableMap<String, Entry>> table = table(top);
    if (table.isEmpty() || (match.isFile() && !DataFolder.isPart(match.getPath().getName()))) {
      addForeign(match);
    } else if (match.isFile()) {
      Optional.ofNullable(table.get().get(name)).ifPresent(this::accept);
    } else {
      String prefix = name;
      first = first.isPresent() ? first : Optional.ofNullable(manifests.get(top));
      // The files of earlier runs come first, so that the last row of a key is its newest.
      table.get().subMap(prefix, prefix + Character.MAX_VALUE).values().stream()
          .sorted(
              Comparator.comparing(
                  entry -> DataFolder.runOf(entry.file().getPath().getName()).orElse("")))
          .forEach(this::accept);
      noteDamage(top, prefix);
    }
  }

  /** Adds the files of a commit that came after a glob was matched. */
  private void addLate(Path glob) {
    GlobPattern pattern = new GlobPattern(glob.toUri().getPath());
    tables.forEach(
        (top, table) -> {
          if (top.depth() < glob.depth() && table.isPresent()) {
            for (Entry entry : table.get().values()) {
              Path match = entry.file().getPath();
              while (match.depth() > glob.depth()) {
                match = match.getParent();
              }
              if (entry.rows() >= 0
                  && match.depth() == glob.depth()
                  && pattern.matches(match.toUri().getPath())) {
                accept(entry);
              }
            }
          }
        });
  }

  private void noteDamage(Path top, String prefix) {
    damaged
        .getOrDefault(top, Map.of())
        .forEach(
            (name, fate) -> {
              if (name.startsWith(prefix)) {
                changes.put(Locations.child(top, name), fate);
              }
            });
  }

  private void addForeign(FileStatus match) throws IOException {
    if (match.isFile()) {
      accept(new Entry(match, match.getPath().getName(), ""));
      return;
    }
    FileSystem seen = S3Snapshot.between(fs, match.getPath());
    DataFolder folder = DataFolder.read(seen, match.getPath());
    NavigableMap<String, FileStatus> files = folder.committed(seen);
    // Each partition may be a job's own target, or another system's table.
    for (Map.Entry<String, FileStatus> entry : folder.tree(seen).entrySet()) {
      Path path = entry.getValue().getPath();
      refuse(TableFormats.shownBy(seen, entry.getValue()));
      if (isMarker(entry.getValue())) {
        noteUncounted(seen, DataFolder.read(seen, path.getParent()));
      }
      if (Manifest.commitOf(path.getName()) > 0 && table(path.getParent()).isPresent()) {
        noteDamage(path.getParent(), "");
      } else if (DataFolder.isBeside(entry.getValue())
          && !held(fs, path.getParent(), "/*=*").isEmpty()) {
        throw new LadleException(
            "a partition of %s is being replaced, or the run that did so has died; wait for that job, or run it again, or give its file to the command cleanup"
                .formatted(Locations.show(path.getParent())));
      }
    }
    files.forEach((name, file) -> accept(new Entry(file, name, "")));
  }

  /** Whether an entry shows a run on S3, whose files lie in its folder before they count. */
  private static boolean isMarker(FileStatus entry) {
    return entry.isFile()
        && Locations.isS3(entry.getPath())
        && entry.getPath().getName().startsWith(DataFolder.WORKSPACE);
  }

  private void noteUncounted(FileSystem seen, DataFolder folder) throws IOException {
    Collection<FileStatus> files = new HashSet<>(folder.committed(seen).values());
    for (Map.Entry<String, FileStatus> entry : folder.tree(seen).entrySet()) {
      if (!DataFolder.isHidden(entry.getKey()) && !files.contains(entry.getValue())) {
        uncounted.add(entry.getValue().getPath());
      }
    }
  }

  private void accept(Entry entry) {
    String shown = Locations.show(entry.file().getPath());
    if (entry.file().isDirectory()) {
      throw new LadleException(
          shown
              + " is a folder, and not named like a partition (column=value); to read folders of"
              + " files, use a glob such as data/*, or data/*.csv for the files alone");
    }
    if (entry.file().getLen() == 0) {
      refusePipe(entry.file());
    }
    if (entry.rows() >= 0 || !uncounted.contains(entry.file().getPath())) {
      entries.putIfAbsent(entry.file().getPath(), entry);
    }
  }

  /** The committed files of a folder that has a manifest, by their relative paths. */
  private Optional<NavigableMap<String, Entry>> table(Path top) throws IOException {
    Optional<NavigableMap<String, Entry>> table = tables.get(top);
    if (table == null) {
      try {
        table = describe(top);
      } catch (AccessDeniedException | AccessControlException e) {
        // An account may read a file and have no right to list its folder.
        table = Optional.empty();
      }
      tables.put(top, table);
    }
    return table;
  }

  private Optional<NavigableMap<String, Entry>> describe(Path top) throws IOException {
    DataFolder folder = DataFolder.read(fs, top);
    FileSystem seen = fs;
    if (Locations.isS3(top)
        && (folder.table().isPresent() || folder.entries().stream().anyMatch(Listing::isMarker))) {
      seen = S3Snapshot.between(fs, top);
      folder = DataFolder.read(seen, top);
      noteUncounted(seen, folder);
    }
    if (folder.table().isEmpty()) {
      return Optional.empty();
    }
    Inventory inventory = Inventory.of(seen, folder);
    if (!folder.isCurrent(seen)) {
      // A run has published while the partitions were listed.
      return describe(top);
    }
    Map<String, Manifest.Part> parts = new HashMap<>();
    folder.manifest().orElseThrow().files().forEach(part -> parts.put(part.name(), part));
    NavigableMap<String, Entry> table = new TreeMap<>();
    for (Map.Entry<String, FileStatus> file : inventory.files().entrySet()) {
      Manifest.Part part = parts.get(file.getKey());
      long rows = part == null ? -1 : part.rows();
      table.put(
          file.getKey(),
          new Entry(
              file.getValue(),
              file.getKey(),
              folder.manifest(),
              rows,
              part == null ? 0 : part.generation(),
              ""));
    }
    manifests.put(top, folder.manifest().orElseThrow());
    Map<String, String> fates = new HashMap<>();
    inventory.damaged().forEach(part -> fates.put(part.name(), inventory.fate(part)));
    damaged.put(top, fates);
    return Optional.of(table);
  }
}
