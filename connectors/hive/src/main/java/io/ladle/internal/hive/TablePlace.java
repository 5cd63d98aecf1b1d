package io.ladle.internal.hive;

import com.google.common.collect.Iterables;
import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.plugin.Installed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Where a job's rows lie, as its keys and the metastore decide.
 *
 * @param table the table, if it exists
 * @param location the table's folder
 * @param fixed the values of its first partition keys, by those keys
 * @param folder the folder of the table or, with fixed values, of that partition
 */
record TablePlace(
    HiveName name,
    Optional<Table> table,
    Storage storage,
    Path location,
    Map<String, String> fixed,
    Path folder) {

  /**
   * Looks a table up.
   *
   * @param part {@code $.sink} or {@code $.source}, for a refusal
   */
  static TablePlace find(
      Options options, Metastore metastore, TableFolders<?, ?> folders, String part)
      throws IOException {
    HiveName name = HiveName.of(options);
    Optional<Table> table = metastore.table(name);
    Map<String, String> given = new LinkedHashMap<>();
    options.get(HiveKeys.PARTITION).forEach((key, value) -> given.put(HiveName.plain(key), value));
    if (table.isEmpty()) {
      String database =
          metastore
              .folderOf(name.database())
              .orElseThrow(
                  () ->
                      new InvalidJobException(
                          part + ".table",
                          "the metastore has no database %1$s; make it with CREATE DATABASE %1$s, or name another"
                              .formatted(name.database())));
      Path location =
          folders.qualify(options.find(HiveKeys.PATH).orElse(database + "/" + name.table()));
      if (isLocal(location)
          && !isLocal(new Path(database))
          && options.find(HiveKeys.PATH).filter(path -> !isLocal(new Path(path))).isPresent()) {
        throw new InvalidJobException(
            part + ".path",
            "would be on this machine's disk, but the database lies in %s; give a whole URI, or set HADOOP_CONF_DIR"
                .formatted(database));
      }
      Storage storage = Storage.named(options.get(HiveKeys.FORMAT)).orElseThrow();
      return new TablePlace(name, table, storage, location, given, child(location, given));
    }
    Table found = table.get();
    Storage storage;
    try {
      storage = PlainTables.storageOf(found);
    } catch (IllegalArgumentException e) {
      throw new InvalidJobException(part + ".table", String.valueOf(e.getMessage()));
    }
    Path location = folders.qualify(found.getSd().getLocation());
    if (options.has(HiveKeys.PATH)
        && !folders.qualify(options.get(HiveKeys.PATH)).equals(location)) {
      throw new InvalidJobException(
          part + ".path",
          "%s exists, and lies in %s; remove this, or name another table"
              .formatted(name, location));
    }
    List<String> keys = found.getPartitionKeys().stream().map(FieldSchema::getName).toList();
    Map<String, String> fixed = new LinkedHashMap<>();
    keys.stream().takeWhile(given::containsKey).forEach(key -> fixed.put(key, given.get(key)));
    if (fixed.size() < given.size()) {
      throw new InvalidJobException(
          part + ".partition",
          keys.isEmpty()
              ? name + " has no partitions; remove this"
              : "%s is partitioned by %s; give values for the first of these"
                  .formatted(name, keys));
    }
    Path folder = child(location, fixed);
    if (!fixed.isEmpty() && fixed.size() == keys.size()) {
      for (Partition own :
          metastore.partitions(
              found, List.of(Metastore.partitionName(found, List.copyOf(fixed.values()))))) {
        folder = folders.qualify(own.getSd().getLocation());
      }
    }
    return new TablePlace(name, table, storage, location, fixed, folder);
  }

  static boolean isLocal(Path path) {
    return "file".equals(path.toUri().getScheme());
  }

  private static Path child(Path location, Map<String, String> fixed) {
    return child(
        location,
        Metastore.partitionName(List.copyOf(fixed.keySet()), List.copyOf(fixed.values())));
  }

  /** A folder, or the one at a relative path in it. */
  static Path child(Path folder, String path) {
    return path.isEmpty() ? folder : folder.suffix("/" + path);
  }

  /** The table's columns that lie in its files, or none if it is new. */
  List<HivePlan.Field> columns() {
    return table.map(found -> HivePlan.Field.of(found.getSd().getCols())).orElse(List.of());
  }

  /** The table's partition keys that have no fixed value, or none if it is new. */
  List<HivePlan.Field> openKeys() {
    return table.stream()
        .flatMap(found -> HivePlan.Field.of(found.getPartitionKeys()).stream())
        .skip(fixed.size())
        .toList();
  }

  /** The marks of a table of text that exists. */
  Optional<TextLayout> layout() {
    return table
        .filter(found -> storage == Storage.TEXT)
        .map(found -> TextLayout.of(PlainTables.settings(found, found.getSd())));
  }

  /**
   * Its columns and open keys, each with a type that holds its values, where there is one.
   *
   * @param stored the columns of its folder's manifest, whose types may say more than Hive's
   */
  List<Column> typed(List<Column> stored) {
    List<Column> typed = new ArrayList<>();
    for (HivePlan.Field field : Iterables.concat(columns(), openKeys())) {
      stored.stream()
          .filter(column -> column.name().equalsIgnoreCase(field.name()))
          .map(Column::type)
          .filter(type -> HiveTypes.of(type, storage).equals(field.type()))
          .findFirst()
          .or(() -> HiveTypes.parse(field.type()))
          .ifPresent(type -> typed.add(new Column(field.name(), type)));
    }
    return typed;
  }

  /** A sink's keys for the {@code file} sink, of which a table that exists decides the format. */
  Options fileKeys(Options options, Installed installed) {
    Options keys = HiveKeys.forFolder(options, folder.toString());
    if (!storage.format().equalsIgnoreCase(keys.get(HiveKeys.FORMAT))) {
      for (Option<?> key :
          installed.named(Format.class, keys.get(HiveKeys.FORMAT)).orElseThrow().writeOptions()) {
        keys = keys.without(key);
      }
    }
    Map<String, Object> all = new LinkedHashMap<>();
    if (storage == Storage.TEXT) {
      all.putAll(
          Map.of("delimiter", TextLayout.USUAL.delimiter(), "null", TextLayout.USUAL.nullText()));
    }
    all.putAll(keys.asMap());
    all.put(HiveKeys.FORMAT.name(), storage.format());
    layout().ifPresent(marks -> all.putAll(marks.keys()));
    if (storage == Storage.TEXT) {
      // The table has one text for NULL, and its types say what a column is.
      all.put("nullNonString", all.get("null"));
      all.remove("booleanColumns");
    }
    return Options.of(all);
  }
}
