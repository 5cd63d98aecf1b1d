package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The keys of a {@code file} sink, besides its format's. */
final class FileSinkKeys {

  static final Option<String> PATH =
      Locations.option(
          "The folder or file to write, on any Hadoop file system, or - for standard output.");
  static final Option<String> FORMAT =
      Option.text(
              "format",
              "The files' format, unless the path's extension shows one. A pipe gets csv.")
          .orElse("parquet");
  static final Option<Boolean> SINGLE =
      Option.flag(
          "single",
          "Whether the path is one file. By default it is if its extension chooses the format.");
  static final Option<FolderMode> MODE =
      Option.choice("mode", "What becomes of data that is there already.", FolderMode.class)
          .orElse(FolderMode.CREATE);
  static final Option<OverwriteScope> REPLACE =
      Option.choice(
          "replace",
          "What overwrite replaces: the partitions that get rows, or everything. all also lets a mirror delete rows outside its filter.",
          OverwriteScope.class);
  static final Option<Boolean> DELETE_OTHER_FILES =
      Option.flag(
              "deleteOtherFiles",
              "Whether overwrite also deletes visible files and folders that are not data files.")
          .orElse(false);
  static final Option<List<String>> KEY =
      Option.textList("key", "The primary key to store with the files; by default the source's.")
          .where(FileSinkKeys::isDistinct, "each name once");
  static final Option<List<String>> PARTITION_BY =
      Option.textList(
              "partitionBy",
              "The columns whose values name folders, as in Hive; or year(COLUMN), month, day or hour.")
          .where(FileSinkKeys::isDistinct, "each name once");

  static final Option<EmptyPartition> EMPTY_PARTITION =
      Option.choice(
              "emptyPartition",
              "What becomes of a row whose partition would be the empty string.",
              EmptyPartition.class)
          .orElse(EmptyPartition.REJECT);

  static final Option<Boolean> EVOLVE =
      Option.flag(
              "evolve",
              "Whether new files may have more columns and wider types than those that stay.")
          .orElse(false);
  static final Option<Long> MAX_FILE_SIZE =
      Option.size("maxFileSize", "The size at which a task starts another file.");
  static final Option<FileNames> FILE_NAMES =
      Option.choice(
              "fileNames",
              "Whether a file's name holds its run's id, or is like part-m-00000.",
              FileNames.class)
          .orElse(FileNames.UNIQUE);

  /** No job sets this: the sink adds it to the keys of each of many tables. */
  static final Option<Boolean> AMONG_MANY =
      Option.flag("amongMany", "Whether the job has many tables.").orElse(false);

  /** Nor this: a full refresh does, for a mode that matches keys. */
  static final Option<Boolean> REFRESH =
      Option.flag("refresh", "Whether the stored rows are left out of a merge.").orElse(false);

  static final List<Option<?>> ALL =
      List.of(
          PATH,
          FORMAT,
          SINGLE,
          MODE,
          REPLACE,
          DELETE_OTHER_FILES,
          KEY,
          PARTITION_BY,
          EMPTY_PARTITION,
          EVOLVE,
          MAX_FILE_SIZE,
          FILE_NAMES);

  private FileSinkKeys() {}

  private static boolean isDistinct(List<String> names) {
    return Set.copyOf(names).size() == names.size();
  }

  /** Whether stored rows stay, so that the new ones must have their columns. */
  static boolean keepsRows(Options options) {
    if (options.get(REFRESH)) {
      return false;
    }
    return options.get(MODE) == FolderMode.APPEND
        || options.get(MODE) == FolderMode.MERGE
        || options.find(REPLACE).equals(Optional.of(OverwriteScope.PARTITIONS));
  }

  /** How rows are written that have no partitions. */
  static Manifest.Table plainTable(
      Format format, Options options, Schema input, PlanContext context) {
    return new Manifest.Table(
        format.name(),
        format.readBack(options),
        input.columns().stream().map(Manifest.Field::of).toList(),
        columns(KEY, options, input, context).orElse(input.key()),
        List.of());
  }

  /** The failure of a job whose source, such as a program, has tasks of its own choosing. */
  static LadleException tooManyTasks(String target) {
    return new LadleException(
        "only one task can write %s, and the job has several; run it with one, or write a folder"
            .formatted(target));
  }

  /** The columns that a key names, as the rows spell them. */
  static Optional<List<String>> columns(
      Option<List<String>> key, Options options, Schema input, PlanContext context) {

    Set<String> found = new LinkedHashSet<>();
    for (String name : options.find(key).orElse(List.of())) {
      try {
        found.add(input.column(ColumnNames.require(name, input.names(), "columns")).name());
      } catch (IllegalArgumentException e) {
        throw context.invalid(key.name(), String.valueOf(e.getMessage()));
      }
    }
    return found.isEmpty() ? Optional.empty() : Optional.of(List.copyOf(found));
  }
}
