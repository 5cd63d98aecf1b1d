package io.ladle.internal.hive;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.connector.TokenIssuer;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.folder.FolderPartition;
import io.ladle.api.folder.PartitionField;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Surroundings;
import io.ladle.api.plugin.ConnectorContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Reads a table's files through the {@code file} source, as the metastore describes them. */
public final class HiveSource implements Source<HiveSource.Plan, HiveSource.Share>, TokenIssuer {
  private static final Option<Long> MAX_VALUE_SIZE =
      Option.size("maxValueSize", "The size of the largest value that may be read.")
          .orElse(Batch.DEFAULT_MAX_VALUE_SIZE);

  private final ConnectorContext services;

  /**
   * What the {@code file} source does.
   *
   * @param plan its plan as JSON, or nothing if the table has no files
   */
  public record Plan(Map<String, Object> keys, String plan) {}

  /** One of its splits, as JSON. */
  public record Share(String split) {}

  HiveSource(ConnectorContext services) {
    this.services = services;
  }

  @Override
  public String name() {
    return "hive";
  }

  @Override
  public String description() {
    return "Reads a table in Hive's metastore";
  }

  @Override
  public Class<Plan> planType() {
    return Plan.class;
  }

  @Override
  public Class<Share> splitType() {
    return Share.class;
  }

  @Override
  public List<Option<?>> options() {
    return Stream.concat(HiveKeys.SHARED.stream(), Stream.of(MAX_VALUE_SIZE)).toList();
  }

  @Override
  public Optional<Options> complete(Options options, Surroundings client) {
    return HiveSite.complete(options, client, services.hadoop(Configuration.class));
  }

  @Override
  public void check(Options options, Problems problems) {
    HiveName.check(options, problems);
  }

  @Override
  public Optional<String> tokenService(Options options) {
    return Metastore.tokenService(options, services.hadoop(Configuration.class));
  }

  @Override
  public String issueToken(Options options) throws IOException {
    return Metastore.issueToken(options, services.hadoop(Configuration.class));
  }

  @Override
  public List<URI> inputs(Options options) throws IOException {
    TableFolders<?, ?> folders = TableFolders.of(services);
    try (Metastore metastore = new Metastore(options, folders.hadoop())) {
      return List.of(TablePlace.find(options, metastore, folders, "$.source").folder().toUri());
    }
  }

  @Override
  public SourcePlan<Plan, Share> plan(Options options, PlanContext context) throws IOException {
    TableFolders<?, ?> folders = TableFolders.of(services);
    TablePlace place;
    List<FolderPartition> stored;
    try (Metastore metastore = new Metastore(options, folders.hadoop())) {
      place = TablePlace.find(options, metastore, folders, "$.source");
      Table table =
          place
              .table()
              .orElseThrow(
                  () ->
                      context.invalid(
                          HiveKeys.TABLE.name(), "there is no table " + HiveName.of(options)));
      stored = folders.stored(place.folder());
      checkPartitions(metastore, folders, place, table, stored);
    }
    String name = place.name().toString();
    if (stored.isEmpty()) {
      Schema schema = new Schema(place.typed(List.of()), List.of());
      return SourcePlan.of(
          schema,
          new Plan(Map.of(), ""),
          List.of(new Split<>(new Share(""), "no rows", 0)),
          Explanation.of(name, "The table has no files."));
    }
    Options keys = fileKeys(place, folders, context);
    if (options.has(MAX_VALUE_SIZE)) {
      keys = keys.with(MAX_VALUE_SIZE.name(), options.get(MAX_VALUE_SIZE));
    }
    SourcePlan<?, ?> files = files().plan(keys, context);
    List<Split<Share>> splits = new ArrayList<>();
    for (Split<?> split : files.splits()) {
      splits.add(
          new Split<>(
              new Share(services.toJson(split.data())),
              split.description(),
              split.estimatedRows()));
    }
    Explanation told = files.explanation().withFact("folder", files.explanation().subject());
    return new SourcePlan<>(
        files.schema(),
        new Plan(keys.asMap(), services.toJson(files.shared())),
        splits,
        new Explanation(name, told.facts(), told.guarantee(), told.warnings()),
        files.lease());
  }

  /** The folder is read whole, so it must hold the table's partitions and no others. */
  private static void checkPartitions(
      Metastore metastore,
      TableFolders<?, ?> folders,
      TablePlace place,
      Table table,
      List<FolderPartition> stored)
      throws IOException {
    if (table.getPartitionKeysSize() == 0) {
      return;
    }
    List<String> fixed = List.copyOf(place.fixed().values());
    Map<List<String>, Path> unknown = new LinkedHashMap<>();
    for (FolderPartition files : stored) {
      unknown.put(
          Sweep.partition(table, place.folder(), fixed, files).getValues(),
          TablePlace.child(place.folder(), files.path()));
    }
    for (Partition partition :
        metastore.partitions(table, metastore.partitionNames(table, fixed))) {
      Path location = folders.qualify(partition.getSd().getLocation());
      Path found = unknown.remove(partition.getValues());
      if (found == null
          ? !folders.stored(location).isEmpty()
          : !found.equals(location) || !PlainTables.isAlike(table, partition)) {
        throw new LadleException(
            "the partition %s of %s has a folder or a format of its own; read it apart, or copy the rows to a plain table with INSERT ... SELECT"
                .formatted(Metastore.partitionName(table, partition.getValues()), place.name()));
      }
    }
    if (!unknown.isEmpty()) {
      throw new LadleException(
          "%s has files, but is no partition of %s; add it with MSCK REPAIR TABLE, or move it away"
              .formatted(unknown.values().iterator().next(), place.name()));
    }
  }

  private static Options fileKeys(TablePlace place, TableFolders<?, ?> folders, Context context)
      throws IOException {
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("path", place.folder().toString());
    keys.put("format", place.storage().format());
    Schema described =
        new Schema(folders.columns(Options.of(keys).with("single", false), context), List.of());
    List<String> columns =
        new ArrayList<>(place.columns().stream().map(HivePlan.Field::name).toList());
    for (HivePlan.Field key : place.openKeys()) {
      if (PartitionField.named(key.name(), described).flatMap(PartitionField::period).isEmpty()) {
        columns.add(key.name());
      }
    }
    keys.put("columns", columns);
    place
        .layout()
        .ifPresent(
            layout -> {
              keys.putAll(layout.keys());
              // Rows from before a column was added lack its field.
              keys.put("ragged", true);
            });
    if (described.size() == 0) {
      Map<String, String> types = new LinkedHashMap<>();
      for (Column column : place.typed(List.of())) {
        boolean untyped =
            place.storage() == Storage.TEXT
                || place.openKeys().stream().anyMatch(key -> key.name().equals(column.name()));
        if (place.storage() == Storage.TEXT
            && (column.type().isNested() || column.type().equals(DataType.BINARY))) {
          throw new LadleException(
              "column \"%s\" of %s is %s, which Hive's text spells in a way of its own; copy the rows to a table of Parquet with INSERT ... SELECT"
                  .formatted(column.name(), place.name(), column.type()));
        }
        if (place.storage() == Storage.AVRO
            && !untyped
            && column.type().leaves().stream().anyMatch(DataType::hasTicks)) {
          throw new LadleException(
              "column \"%s\" of %s has timestamps, which Hive shifts by its zone in Avro; copy the rows to a table of Parquet with INSERT ... SELECT"
                  .formatted(column.name(), place.name()));
        }
        if (untyped) {
          types.put(column.name(), column.type().toString());
        }
      }
      keys.put("types", types);
    }
    return Options.of(keys);
  }

  @Override
  public Coverage coverage(Options options, Plan plan) {
    return options.get(HiveKeys.PARTITION).isEmpty() ? Coverage.WHOLE : Coverage.UNCONFIRMED;
  }

  @Override
  public BatchReader read(
      Options options, Plan plan, Schema schema, Share share, TaskContext context)
      throws IOException {
    return plan.plan().isEmpty() ? new NoRows() : read(files(), plan, schema, share, context);
  }

  private <P extends Record, S extends Record> BatchReader read(
      Source<P, S> files, Plan plan, Schema schema, Share share, TaskContext context)
      throws IOException {
    return files.read(
        Options.of(plan.keys()),
        services.fromJson(plan.plan(), files.planType()),
        schema,
        services.fromJson(share.split(), files.splitType()),
        context);
  }

  @Override
  public Optional<Locator> locator(Options options, Plan plan, Share share) {
    return plan.plan().isEmpty() ? Optional.empty() : locator(files(), plan, share);
  }

  private <P extends Record, S extends Record> Optional<Locator> locator(
      Source<P, S> files, Plan plan, Share share) {
    try {
      return files.locator(
          Options.of(plan.keys()),
          services.fromJson(plan.plan(), files.planType()),
          services.fromJson(share.split(), files.splitType()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Source<?, ?> files() {
    return services.installed().named(Source.class, "file").orElseThrow();
  }

  private static final class NoRows implements BatchReader {
    @Override
    public @Nullable Batch next() {
      return null;
    }

    @Override
    public void close() {}
  }
}
