package io.ladle.internal.file.source;

import com.google.common.base.Splitter;
import io.ladle.api.LadleException;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Partitions;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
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
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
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
   */
  record Entry(
      FileStatus file, String name, Optional<Manifest> manifest, long rows, int generation) {}

  private final FileSystem fs;
  private final Map<Path, Optional<NavigableMap<String, Entry>>> tables = new HashMap<>();
  private final Map<Path, Entry> entries = new LinkedHashMap<>();
  private final Map<Path, Set<String>> missing = new HashMap<>();
  private final Set<String> lost = new TreeSet<>();
  private final Set<Path> altered = new HashSet<>();
  private final Map<Path, Manifest> manifests = new HashMap<>();
  private Optional<Manifest> first = Optional.empty();

  Listing(FileSystem fs, List<FileStatus> matches) throws IOException {
    this.fs = fs;
    for (FileStatus match : matches) {
      add(match);
    }
  }

  /** What is at a path, or else what is not hidden and matches it as a glob. */
  static List<FileStatus> matches(FileSystem fs, Path path) throws IOException {
    Optional<FileStatus> literal = Locations.status(fs, path);
    if (literal.isPresent()) {
      return List.of(literal.get());
    }
    FileStatus[] found = fs.globStatus(path);
    Set<String> written = new HashSet<>(Splitter.on('/').splitToList(path.toUri().getPath()));
    return Arrays.stream(found == null ? new FileStatus[0] : found)
        .filter(
            match ->
                Splitter.on('/')
                    .splitToStream(match.getPath().toUri().getPath())
                    .noneMatch(name -> Locations.isHidden(name) && !written.contains(name)))
        .sorted()
        .toList();
  }

  List<Entry> entries() {
    return List.copyOf(entries.values());
  }

  /** The manifest of the first folder, which knows the columns even if there is no file. */
  Optional<Manifest> manifest() {
    return first;
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (!lost.isEmpty()) {
      warnings.add(some(lost) + " written by Ladle and removed since, so rows are missing");
    }
    List<String> changed =
        entries.keySet().stream().filter(altered::contains).map(Locations::show).toList();
    if (!changed.isEmpty()) {
      warnings.add(some(changed) + " written by Ladle and changed since");
    }
    return warnings;
  }

  /** The start of a sentence about files, up to its "was" or "were". */
  static String some(Collection<String> paths) {
    String first = paths.iterator().next();
    return paths.size() == 1 ? first + " was" : first + " and " + (paths.size() - 1) + " more were";
  }

  private void add(FileStatus match) throws IOException {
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
      for (String gone : missing.getOrDefault(top, Set.of())) {
        if (gone.startsWith(prefix)) {
          lost.add(Locations.show(Locations.child(top, gone)));
        }
      }
    }
  }

  private void addForeign(FileStatus match) throws IOException {
    Map<String, FileStatus> files =
        match.isFile()
            ? Map.of(match.getPath().getName(), match)
            : DataFolder.read(fs, match.getPath()).committed(fs);
    files.forEach((name, file) -> accept(new Entry(file, name, Optional.empty(), -1, 0)));
  }

  private void accept(Entry entry) {
    String shown = Locations.show(entry.file().getPath());
    if (entry.file().isDirectory()) {
      throw new LadleException(
          shown
              + " is a folder, and not named like a partition (column=value); to read folders of"
              + " files, use a glob such as data/*, or data/*.csv for the files alone");
    }
    entries.putIfAbsent(entry.file().getPath(), entry);
  }

  /** The committed files of a folder that has a manifest, by their relative paths. */
  private Optional<NavigableMap<String, Entry>> table(Path top) throws IOException {
    Optional<NavigableMap<String, Entry>> table = tables.get(top);
    if (table == null) {
      try {
        table = describe(DataFolder.read(fs, top));
      } catch (AccessDeniedException | AccessControlException e) {
        // An account may read a file and have no right to list its folder.
        table = Optional.empty();
      }
      tables.put(top, table);
    }
    return table;
  }

  private Optional<NavigableMap<String, Entry>> describe(DataFolder folder) throws IOException {
    if (folder.table().isEmpty()) {
      return Optional.empty();
    }
    Map<String, Manifest.Part> parts = new HashMap<>();
    folder.manifest().get().files().forEach(part -> parts.put(part.name(), part));
    NavigableMap<String, Entry> table = new TreeMap<>();
    for (Map.Entry<String, FileStatus> file : folder.committed(fs).entrySet()) {
      Manifest.Part part = parts.remove(file.getKey());
      if (part != null && part.bytes() != file.getValue().getLen()) {
        altered.add(file.getValue().getPath());
      }
      long rows = part == null ? -1 : part.rows();
      table.put(
          file.getKey(),
          new Entry(
              file.getValue(),
              file.getKey(),
              folder.manifest(),
              rows,
              part == null ? 0 : part.generation()));
    }
    manifests.put(folder.path(), folder.manifest().get());
    missing.put(folder.path(), parts.keySet());
    return Optional.of(table);
  }
}
