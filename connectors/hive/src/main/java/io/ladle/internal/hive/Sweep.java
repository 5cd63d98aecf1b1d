package io.ladle.internal.hive;

import io.ladle.api.LadleException;
import io.ladle.api.folder.FolderPartition;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Takes from the metastore what has no files: the partitions that an overwrite has emptied, and the
 * table or partitions of a run that did not commit. It hides no row, so it is safe at any time.
 *
 * @param folder the folder of the table, or of its partitions that have the fixed values
 * @param fixed the values of the table's first partition keys
 */
record Sweep(
    Metastore metastore, TableFolders<?, ?> folders, Table table, Path folder, List<String> fixed) {

  /** The metastore's entry for one of a folder's partitions. */
  static Partition partition(Table table, Path folder, List<String> fixed, FolderPartition files) {
    List<String> values = new ArrayList<>(fixed);
    files.values().forEach(value -> values.add(value.orElse(Metastore.NULL)));
    Path location = TablePlace.child(folder, files.path());
    if (values.size() != table.getPartitionKeysSize()) {
      throw new LadleException(
          "%s has files that lie in no partition of %s; move them away"
              .formatted(location, Metastore.name(table)));
    }
    StorageDescriptor stored = table.getSd().deepCopy();
    stored.setLocation(location.toString());
    return new Partition(
        values, table.getDbName(), table.getTableName(), 0, 0, stored, new HashMap<>());
  }

  /** Sweeps, and says what it did. */
  List<String> run() throws IOException {
    List<String> notes = new ArrayList<>();
    List<Partition> empty = new ArrayList<>();
    for (Partition partition : withoutFiles()) {
      Path location = location(partition);
      // Another program's partition stays while it has a folder, even an empty one.
      if (isInside(location)
          && (partition.getParameters().containsKey(Registration.MAKER)
              || !fileSystem().exists(location))) {
        empty.add(partition);
      }
    }
    if (!empty.isEmpty()) {
      metastore.dropPartitions(table, empty);
      // A run that was about to commit may have done so by now.
      Set<Path> filled = filled(folders.stored(folder));
      metastore.addPartitions(
          table,
          empty.stream()
              .filter(partition -> filled.contains(new Path(partition.getSd().getLocation())))
              .toList());
      for (Partition partition : empty) {
        removeIfEmpty(location(partition), partition.getValuesSize());
      }
      notes.add(
          "dropped %d partitions of %s that have no files"
              .formatted(empty.size(), Metastore.name(table)));
    }
    Path root = folders.qualify(table.getSd().getLocation());
    if (table.getParameters().containsKey(Registration.MAKER) && folders.stored(root).isEmpty()) {
      metastore.drop(table);
      if (folders.stored(root).isEmpty()) {
        removeIfEmpty(root, 1);
        notes.add("dropped %s, which a run made and never filled".formatted(Metastore.name(table)));
      } else {
        metastore.create(table);
      }
    }
    return notes;
  }

  /** Refuses to replace all rows if some lie in other folders, where they would stay. */
  void refuseOutliers() throws IOException {
    for (Partition partition : withoutFiles()) {
      if (!isInside(location(partition))) {
        throw new LadleException(
            "the partition %s of %s lies outside its folder, in %s, so its rows would stay; drop it, or set \"replace\" to \"partitions\""
                .formatted(
                    Metastore.partitionName(table, partition.getValues()),
                    Metastore.name(table),
                    location(partition)));
      }
    }
  }

  /** The partitions with the fixed values that have none of the folder's files. */
  private List<Partition> withoutFiles() throws IOException {
    if (table.getPartitionKeysSize() == 0) {
      return List.of();
    }
    Set<String> names = new TreeSet<>(metastore.partitionNames(table, fixed));
    if (names.isEmpty()) {
      return List.of();
    }
    List<FolderPartition> stored = folders.stored(folder);
    for (FolderPartition files : stored) {
      if (fixed.size() + files.values().size() == table.getPartitionKeysSize()) {
        names.remove(
            Metastore.partitionName(table, partition(table, folder, fixed, files).getValues()));
      }
    }
    Set<Path> filled = filled(stored);
    List<Partition> found = new ArrayList<>();
    for (Partition partition : metastore.partitions(table, names)) {
      if (!filled.contains(location(partition))) {
        found.add(partition);
      }
    }
    return found;
  }

  private Set<Path> filled(List<FolderPartition> stored) {
    return stored.stream()
        .map(files -> TablePlace.child(folder, files.path()))
        .collect(Collectors.toSet());
  }

  private Path location(Partition partition) throws IOException {
    return folders.qualify(partition.getSd().getLocation());
  }

  private boolean isInside(Path location) {
    return (location + "/").startsWith(folder + "/");
  }

  private FileSystem fileSystem() throws IOException {
    return folder.getFileSystem(folders.hadoop());
  }

  /**
   * Removes a folder that the metastore made, and up to some levels in all, while they are empty.
   */
  private void removeIfEmpty(Path deepest, int levels) throws IOException {
    Path path = deepest;
    for (int level = 0; level < levels && !path.isRoot(); level++, path = path.getParent()) {
      try {
        if (fileSystem().listStatus(path).length > 0) {
          return;
        }
        fileSystem().delete(path, false);
      } catch (FileNotFoundException | PathIsNotEmptyDirectoryException changed) {
        // It is gone already, or another run has come.
      }
    }
  }
}
