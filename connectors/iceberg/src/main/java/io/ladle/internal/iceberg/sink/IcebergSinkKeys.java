package io.ladle.internal.iceberg.sink;

import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.internal.iceberg.catalog.CatalogKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys of an {@code iceberg} sink. */
final class IcebergSinkKeys {
  /** The words that {@code replace} takes. */
  enum Rows {
    PARTITIONS,
    ALL
  }

  static final Option<TableMode> MODE =
      Option.choice(
              "mode",
              "What happens to the rows that the table already has. In an incremental job the default is append.",
              TableMode.class)
          .orElse(TableMode.CREATE);
  private static final Option<Rows> ROWS =
      Option.choice(
          "rows",
          "Replaces the partitions that get rows, or all rows. The word alone may stand for the whole of replace.",
          Rows.class);
  private static final Option<String> WHERE =
      Option.text(
          "where",
          "Replaces the rows that meet this condition, written as for the filter transform.");
  static final Option<Options> REPLACE =
      Option.group(
          "replace",
          "Which stored rows overwrite replaces: \"all\", \"partitions\" or {\"where\": CONDITION}. With mirror, \"all\" lets it delete rows outside the source's filter.",
          List.of(ROWS, WHERE));
  static final Option<List<String>> KEY =
      Option.textList(
          "key",
          "The columns that tell rows apart. By default they are the source's primary key, or else the table's identifier fields.");
  static final Option<List<String>> PARTITION_BY =
      Option.textList(
          "partitionBy",
          "A new table's partitions. Each is a column, year(COLUMN), month(COLUMN), day(COLUMN), hour(COLUMN), bucket(N, COLUMN) or truncate(N, COLUMN).");
  static final Option<Map<String, String>> PROPERTIES =
      Option.textMap(
          "properties",
          "Iceberg's properties for a new table, such as format-version, which is 2 by default.");

  /** No job sets this: the sink adds it for a full refresh. */
  static final Option<Boolean> REFRESH = Option.flag("refresh", "Whether it is one.").orElse(false);

  static final List<Option<?>> ALL =
      List.of(
          CatalogKeys.CATALOG,
          CatalogKeys.TABLE.required(),
          MODE,
          REPLACE,
          KEY,
          PARTITION_BY,
          PROPERTIES);

  private IcebergSinkKeys() {}

  static Optional<Rows> rows(Options options) {
    return options.get(REPLACE).find(ROWS);
  }

  static Optional<String> where(Options options) {
    return options.get(REPLACE).find(WHERE);
  }

  static boolean matchesKeys(Options options) {
    return options.get(MODE) == TableMode.UPSERT || options.get(MODE) == TableMode.MIRROR;
  }

  static void check(Options options, Problems problems) {
    CatalogKeys.check(options, problems);
    if (CatalogKeys.lacksAtomicCommit(options)) {
      problems.add(
          "catalog.type",
          "a hadoop catalog commits by a rename, which is atomic only on HDFS and local disks; for"
              + " this warehouse use a rest, jdbc or hive catalog");
    }
    if (!options.has(REPLACE)) {
      return;
    }
    if (rows(options).isPresent() == where(options).isPresent()) {
      problems.add(REPLACE.name(), "expected \"partitions\", \"all\" or {\"where\": CONDITION}");
    } else if (options.get(MODE) != TableMode.OVERWRITE
        && !(options.get(MODE) == TableMode.MIRROR
            && rows(options).equals(Optional.of(Rows.ALL)))) {
      problems.add(
          REPLACE.name(), "goes only with \"mode\": \"overwrite\", or as \"all\" with \"mirror\"");
    }
  }
}
