package io.ladle.internal.hive;

import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.folder.FolderPartition;
import io.ladle.api.format.Format;
import io.ladle.api.merge.Merging;
import io.ladle.api.merge.Removal;
import io.ladle.api.option.Options;
import io.ladle.internal.hive.HivePlan.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Table;

/** Decides how rows will be written to a table, and refuses what cannot be. It changes nothing. */
record HivePlanner(
    TablePlace place, Options options, TableFolders<?, ?> folders, PlanContext context) {
  private static final String GUARANTEE =
      "The metastore gets the table, its columns and its partitions before they have rows. ";

  /** The folder will exist by the commit, which its own guarantee does not know. */
  private static final String OF_NEW_TABLE =
      "A run that fails takes the table back; Hive may see some of its files just before the commit.";

  SinkPlan<HivePlan> plan(Schema input) throws IOException {
    Options keys = place.fileKeys(options, folders.services().installed());
    boolean first = HiveKeys.hasMode(options, "create");
    checkTable(first);
    List<String> stored = folders.columns(keys, context).stream().map(Column::name).toList();
    ColumnFit fit = new ColumnFit(place, options, input, stored, context);
    keys =
        fit.partitionBy().isEmpty()
            ? keys
            : keys.with(HiveKeys.PARTITION_BY.name(), fit.partitionBy());
    if (keys.has(HiveKeys.KEY)) {
      keys = keys.with(HiveKeys.KEY.name(), fit.inFiles(keys.get(HiveKeys.KEY)));
    }
    if (first) {
      // The metastore makes the folder before the files come.
      keys = keys.with(HiveKeys.MODE.name(), "overwrite").with("replace", "all");
    }
    boolean exists = place.table().isPresent();
    keys = keys.with("evolve", exists).with("catalogued", exists);
    folders
        .sink()
        .check(
            keys,
            (key, message) -> {
              throw context.invalid(key, message);
            });
    SinkPlan<?> files = folders.sink().plan(keys, fit.forFiles(stored), context);
    HivePlan.Definition table = define(fit, files.schema(), keys);
    List<Field> added =
        place.table().isEmpty()
            ? List.of()
            : table.columns().subList(place.columns().size(), table.columns().size());
    if (!added.isEmpty() && place.table().filter(PlainTables::isSparks).isPresent()) {
      throw context.invalid(
          HiveKeys.TABLE.name(),
          "%s lacks the columns %s, and Spark keeps its own list of them; add them in Spark, or leave them out"
              .formatted(place.name(), names(added)));
    }
    List<Integer> sources = fit.sources(files.schema());
    HivePlan plan =
        new HivePlan(
            table,
            place.table().isEmpty(),
            added,
            List.copyOf(place.fixed().values()),
            first,
            filePlan(keys, files, sources));
    List<Column> given =
        IntStream.range(0, input.size())
            .mapToObj(i -> files.schema().column(sources.indexOf(i)))
            .toList();
    return new SinkPlan<>(
        new Schema(given, files.schema().key()), plan, explain(plan, fit, files.explanation()));
  }

  private void checkTable(boolean first) throws IOException {
    HiveName name = place.name();
    Optional<Table> table = place.table();
    List<FolderPartition> stored =
        first || table.isEmpty() ? folders.stored(place.folder()) : List.of();
    boolean unfinished =
        options.get(HiveKeys.ONE_OF_MANY)
            && table
                .filter(found -> Registration.holdsOnlyItsMakersRows(found, stored))
                .isPresent();
    if (options.has(HiveKeys.EXISTS) && options.get(HiveKeys.EXISTS) != table.isPresent()) {
      throw context.invalid(
          HiveKeys.EXISTS.name(),
          table.isPresent()
              ? name
                  + " exists already; drop it, or remove this (in a Sqoop line, --create-hive-table or --create-hcatalog-table)"
              : "there is no table "
                  + name
                  + "; to make it, remove this (in a Sqoop line, add --create-hcatalog-table)");
    }
    if (table.filter(PlainTables::isBucketed).isPresent()) {
      throw context.invalid(
          HiveKeys.TABLE.name(),
          name
              + " has buckets, into which Ladle does not sort rows; load a table that has none, and move the rows with INSERT ... SELECT");
    }
    if (table.isPresent() && !stored.isEmpty() && !unfinished) {
      throw context.invalid(
          HiveKeys.MODE.name(),
          name
              + " exists already and has files; choose another table, or set this to \"overwrite\" or \"append\"");
    }
    if (table.isEmpty()
        && !stored.isEmpty()
        && (first || (!options.has(HiveKeys.PATH) && !HiveKeys.hasMode(options, "overwrite")))) {
      throw context.invalid(
          HiveKeys.PATH.name(),
          ("there is no table %s, but its folder %s has files, as a dropped table may leave them. To replace them, set \"mode\" to \"overwrite\""
                  + " (in a Sqoop line, --hive-overwrite); to keep them, name the folder here (--external-table-dir) and \"append\"")
              .formatted(name, place.folder()));
    }
  }

  private HivePlan.Definition define(ColumnFit fit, Schema files, Options keys) throws IOException {
    Map<String, String> settings = Map.of();
    Format format =
        folders.services().installed().named(Format.class, place.storage().format()).orElseThrow();
    if (place.storage() == Storage.TEXT) {
      Map<String, String> marks = format.readBack(keys);
      Optional<String> obstacle = TextLayout.obstacle(marks);
      if (obstacle.isPresent()) {
        throw context.invalid(
            HiveKeys.FORMAT.name(),
            obstacle.get() + "; remove \"quote\" and \"terminator\", or use parquet");
      }
      settings = TextLayout.ofFiles(marks).settings();
    }
    List<Field> partitionKeys = new ArrayList<>();
    place.fixed().keySet().forEach(key -> partitionKeys.add(new Field(key, "string")));
    partitionKeys.addAll(fit.partitionKeys(files));
    return new HivePlan.Definition(
        place.name().toString(),
        place.location().toString(),
        place.storage().format(),
        settings,
        fit.fields(files, folders.sink().layout(keys).orElseThrow().keys()),
        place.table().map(found -> Field.of(found.getPartitionKeys())).orElse(partitionKeys),
        !options.has(HiveKeys.PATH));
  }

  private HivePlan.FilePlan filePlan(Options keys, SinkPlan<?> files, List<Integer> sources)
      throws IOException {
    Optional<Merging> merging =
        Optional.of(files.shared()).filter(Merging.class::isInstance).map(Merging.class::cast);
    return new HivePlan.FilePlan(
        keys.asMap(),
        folders.services().toJson(files.shared()),
        files.schema(),
        sources,
        merging.map(Merging::mergeKey).orElse(List.of()),
        merging.map(Merging::removal).orElse(Removal.NONE),
        merging.flatMap(Merging::storedRows).map(part -> part.options().asMap()).orElse(Map.of()));
  }

  private Explanation explain(HivePlan plan, ColumnFit fit, Explanation files) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "table",
        plan.creates()
            ? "will be made"
            : plan.added().isEmpty()
                ? "exists"
                : "exists, and gets the columns " + names(plan.added()));
    facts.put("folder", files.subject());
    facts.putAll(files.facts());
    if (plan.onlyFirst()) {
      facts.put("mode", "create");
      facts.remove("replace");
    }
    List<String> warnings = new ArrayList<>(files.warnings());
    if (!fit.absent().isEmpty()) {
      warnings.add(
          "the new rows have NULL in the columns %s of %s, which the job lacks"
              .formatted(names(fit.absent()), place.name()));
    }
    if (options.has(HiveKeys.FORMAT)
        && !options.get(HiveKeys.FORMAT).equalsIgnoreCase(plan.table().format())) {
      warnings.add(
          "%s is stored as %s, so its new files are too"
              .formatted(place.name(), plan.table().format()));
    }
    return new Explanation(
        place.name().toString(),
        facts,
        GUARANTEE + (plan.creates() ? OF_NEW_TABLE : files.guarantee()),
        warnings);
  }

  private static String names(List<Field> fields) {
    return fields.stream().map(Field::name).collect(Collectors.joining(", "));
  }
}
