package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Column;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Partitions;
import io.ladle.internal.file.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** The rules by which new files may join those of a folder. */
final class Appending {

  private final Formats formats;
  private final FileSystem fs;
  private final DataFolder folder;
  private final String shown;

  Appending(Formats formats, FileSystem fs, DataFolder folder) {
    this.formats = formats;
    this.fs = fs;
    this.folder = folder;
    shown = Locations.show(folder.path());
  }

  /**
   * The job's columns, with the types and in the order of the stored ones of the same names.
   *
   * @param stored the columns of the files that stay
   * @param grows whether the table may get more columns and wider types
   */
  List<Manifest.Field> asStored(Schema input, Schema stored, boolean grows) {
    Map<String, Column> given = new LinkedHashMap<>();
    input.columns().forEach(column -> given.put(column.name(), column));
    if (!given.keySet().containsAll(stored.names()) || (!grows && given.size() > stored.size())) {
      throw new LadleException(otherColumns(stored.names(), input.names()));
    }
    List<Column> columns = new ArrayList<>();
    for (Column old : stored.columns()) {
      Column column = Objects.requireNonNull(given.remove(old.name()));
      if (!BatchConverter.canConvert(column.type(), old.type())) {
        throw new LadleException(
            "cannot append to %s: its column \"%s\" is %s, which %s cannot become; write elsewhere"
                .formatted(shown, column.name(), old.type(), column.type()));
      }
      boolean kept =
          old.type().equals(column.type())
              || (grows && BatchConverter.isLossless(old.type(), column.type()));
      columns.add(kept ? column : new Column(old.name(), old.type(), column.nullable(), null));
    }
    columns.addAll(given.values());
    return columns.stream().map(Manifest.Field::of).toList();
  }

  /**
   * The table that holds the folder's rows, in whatever way they were written, and the new ones.
   */
  Manifest.Table rewritten(Manifest.Table added) {
    List<Manifest.Field> columns =
        folder
            .table()
            .map(old -> join(old, added).columns())
            .orElseGet(
                () ->
                    added.columns().stream()
                        .map(
                            field ->
                                new Manifest.Field(
                                    field.name(),
                                    field.type(),
                                    field.nullable() || !folder.entries().isEmpty(),
                                    field.origin()))
                        .toList());
    return added.with(columns, added.key());
  }

  /** What is true of a table's old rows and of the new. */
  static Manifest.Table join(Manifest.Table old, Manifest.Table added) {
    if (added.equals(Manifest.Table.NONE)) {
      return old;
    }
    List<Manifest.Field> columns = new ArrayList<>();
    for (Manifest.Field field : added.columns()) {
      Manifest.Field before =
          columns.size() < old.columns().size() ? old.columns().get(columns.size()) : null;
      boolean sameOrigin =
          before == null
              || Objects.equals(field.origin(), before.origin())
              || !field.type().equals(before.type());
      columns.add(
          new Manifest.Field(
              field.name(),
              field.type(),
              field.nullable() || before == null || before.nullable(),
              sameOrigin ? field.origin() : null));
    }
    return added.with(columns, added.key().equals(old.key()) ? old.key() : List.of());
  }

  private String otherColumns(List<String> stored, List<String> added) {
    return "cannot append to %s: it has the columns %s, and the job has %s; select the same ones"
        .formatted(shown, stored, added);
  }

  /** Why files that are written so cannot join the folder. */
  Optional<String> refusal(Manifest.Table added) throws IOException {
    if (added.equals(Manifest.Table.NONE)) {
      return Optional.empty();
    }
    if (folder.table().isPresent()) {
      return refusal(folder.table().get(), added);
    }
    for (Map.Entry<String, FileStatus> file : folder.committed(fs).entrySet()) {
      Optional<String> refusal =
          otherFormat(formats.ofFile(file.getKey()).map(Format::name).orElse(added.format()), added)
              .or(() -> otherFolders(List.copyOf(Partitions.of(file.getKey()).keySet()), added));
      if (refusal.isPresent()) {
        return refusal;
      }
    }
    return Optional.empty();
  }

  private Optional<String> refusal(Manifest.Table stored, Manifest.Table added) {
    if (!holds(added.schema(), stored.schema())) {
      return Optional.of(otherColumns(describe(stored), describe(added)));
    }
    return otherFormat(stored.format(), added)
        .or(() -> otherFolders(stored.partitionBy(), added))
        .or(
            () ->
                stored.options().entrySet().stream()
                    .filter(key -> !key.getValue().equals(added.options().get(key.getKey())))
                    .findFirst()
                    .map(
                        key ->
                            "%s was written with \"%s\" set to %s; set the same to append to it"
                                .formatted(shown, key.getKey(), Excerpts.quote(key.getValue()))))
        .or(
            () ->
                added.options().keySet().stream()
                    .filter(key -> !stored.options().containsKey(key))
                    .findFirst()
                    .map(
                        key ->
                            "%s was written without \"%s\"; remove it to append to it"
                                .formatted(shown, key)));
  }

  /** Whether one schema starts with another's columns, in types that hold all their values. */
  private static boolean holds(Schema wide, Schema narrow) {
    return wide.size() >= narrow.size()
        && IntStream.range(0, narrow.size())
            .allMatch(
                i ->
                    wide.column(i).name().equals(narrow.column(i).name())
                        && BatchConverter.isLossless(
                            narrow.column(i).type(), wide.column(i).type()));
  }

  static List<String> describe(Manifest.Table table) {
    return table.columns().stream().map(column -> column.name() + " " + column.type()).toList();
  }

  private Optional<String> otherFormat(String held, Manifest.Table added) {
    return Optional.of(
            "%s holds %s files, and the job would add %s; set \"format\" to \"%s\""
                .formatted(shown, held, added.format(), held))
        .filter(refusal -> !held.equals(added.format()));
  }

  private Optional<String> otherFolders(List<String> held, Manifest.Table added) {
    return Optional.of(
            held.isEmpty()
                ? shown + " has no partitions; remove \"partitionBy\" to append to it"
                : shown + " is partitioned by " + held + "; set \"partitionBy\" to the same")
        .filter(refusal -> !held.equals(added.partitionBy()));
  }

  /**
   * Refuses to merge with rows that have other columns. All are written anew, in the job's types.
   */
  void requireNames(Schema input, Schema stored) {
    if (!Set.copyOf(stored.names()).equals(Set.copyOf(input.names()))) {
      throw new LadleException(otherColumns(stored.names(), input.names()));
    }
  }

  /** The format's keys with which new files have the types of the newest stored one. */
  Map<String, String> formatKeys(
      Manifest.Table added, Inventory stored, Configuration configuration) throws IOException {
    Optional<FileStatus> newest =
        stored.files().values().stream()
            .filter(file -> file.isFile() && file.getLen() > 0)
            .max(Comparator.comparingLong(FileStatus::getModificationTime));
    if (newest.isEmpty()) {
      return Map.of();
    }
    InputFile file = new StoredFile(configuration, newest.get().getPath(), newest.get().getLen());
    return StoredFile.naming(
        "cannot append beside " + Locations.show(newest.get().getPath()),
        () -> formats.require(added.format()).toMatch(file, added.fileSchema()));
  }
}
