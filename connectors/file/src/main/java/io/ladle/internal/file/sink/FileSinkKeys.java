package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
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
          "The folder or file to write, on any Hadoop file system, or - for standard output. Missing parent folders are made.");
  static final Option<String> FORMAT =
      Option.text(
              "format",
              "The files' format: parquet, orc, csv, jsonl, text, avro, sequencefile or a plugin's. Without this key, the path's extension decides if it names a format, and a pipe gets csv.")
          .orElse("parquet");
  static final Option<Boolean> SINGLE =
      Option.flag(
          "single",
          "Whether the path is one file, and not a folder. By default it is one file if its extension chooses the format.");
  static final Option<FolderMode> MODE =
      Option.choice("mode", "What becomes of data that is there already.", FolderMode.class)
          .orElse(FolderMode.CREATE);
  static final Option<OverwriteScope> REPLACE =
      Option.choice(
          "replace",
          "What overwrite replaces: the partitions that get rows, or everything. For a mirror, all lets it delete rows outside the source's filter.",
          OverwriteScope.class);
  static final Option<Boolean> DELETE_OTHER_FILES =
      Option.flag(
              "deleteOtherFiles",
              "Whether overwrite and merge may delete visible files and folders that are not data files.")
          .orElse(false);
  static final Option<List<String>> KEY =
      Option.textList(
              "key",
              "The primary key, which is stored with the files and by which merge matches rows. By default it is the source's.")
          .where(FileSinkKeys::isDistinct, "each name once");
  static final Option<List<String>> PARTITION_BY =
      Option.textList(
              "partitionBy",
              "The columns whose values name subfolders, as in Hive. An entry may also be year(COLUMN), month(COLUMN), day(COLUMN) or hour(COLUMN).")
          .where(FileSinkKeys::isDistinct, "each name once");

  static final Option<EmptyPartition> EMPTY_PARTITION =
      Option.choice(
              "emptyPartition",
              "What becomes of a row whose partition value is the empty string: it is a bad row, goes to the partition of NULL, or keeps a folder of its own.",
              EmptyPartition.class)
          .orElse(EmptyPartition.REJECT);

  static final Option<Boolean> EVOLVE =
      Option.flag(
              "evolve",
              "Whether an append may add columns and widen types, also beside another program's files.")
          .orElse(false);
  static final Option<Long> MAX_FILE_SIZE =
      Option.size(
          "maxFileSize",
          "The size at which a task starts another file, such as 256MB. By default there is no limit.");
  static final Option<FileNames> FILE_NAMES =
      Option.choice(
              "fileNames",
              "How files are named. With unique, a name is part-TASK-RUN. With hadoop it is like part-m-00000, counting on from the files that stay.",
              FileNames.class)
          .orElse(FileNames.UNIQUE);

  /** No job sets this: the sink adds it to the keys of each of many tables. */
  static final Option<Boolean> AMONG_MANY =
      Option.flag("amongMany", "Whether the job has many tables.").orElse(false);

  /** Nor this: a full refresh does, for a mode that matches keys. */
  static final Option<Boolean> REFRESH =
      Option.flag("refresh", "Whether the stored rows are left out of a merge.").orElse(false);

  /** Nor this: the {@code hive} sink does, for a table that exists. */
  static final Option<Boolean> CATALOGUED =
      Option.flag("catalogued", "Whether a catalog, and not the stored files, gives the types.")
          .orElse(false);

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

  /** Reports a {@code replace} that does not go with the other keys. */
  static void checkReplace(Options options, Problems problems) {
    if (options.get(MODE) == FolderMode.MIRROR) {
      if (options.find(REPLACE).equals(Optional.of(OverwriteScope.PARTITIONS))) {
        problems.add(
            REPLACE.name(),
            "can only be \"all\" for a mirror; to replace partitions, use overwrite");
      }
    } else if (options.has(REPLACE) && options.get(MODE) != FolderMode.OVERWRITE) {
      problems.add(REPLACE.name(), "goes only with \"mode\": \"overwrite\" or \"mirror\"");
    } else if (options.find(REPLACE).equals(Optional.of(OverwriteScope.PARTITIONS))
        && options.find(PARTITION_BY).orElse(List.of()).isEmpty()) {
      problems.add(REPLACE.name(), "there are no partitions; set \"partitionBy\" too");
    }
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
