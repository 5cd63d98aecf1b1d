package io.ladle.internal.hive;

import com.google.common.base.Suppliers;
import io.ladle.api.InvalidJobException;
import io.ladle.api.TransientException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.ReadableSink;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.connector.TokenIssuer;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Column;
import io.ladle.api.data.Excerpts;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.folder.FolderDdl;
import io.ladle.api.folder.FolderLayout;
import io.ladle.api.folder.FolderSink;
import io.ladle.api.format.Format;
import io.ladle.api.job.PlanReport;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Surroundings;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.position.PositionStore;
import io.ladle.api.table.JointSink;
import io.ladle.api.table.TableReferences;
import io.ladle.api.table.TableSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Writes a table's files through the {@code file} sink, and keeps the metastore in step with them.
 */
public final class HiveSink
    implements JointSink<HivePlan, HiveSink.Receipt>,
        TableSink,
        PositionKeeper,
        ReadableSink,
        TokenIssuer,
        FolderDdl {
  /** Stands for a table's folder in a question whose answer does not depend on it. */
  private static final String ANY_FOLDER = "file:/";

  private final ConnectorContext services;

  /** Other connectors cannot be looked up while this one is being made. */
  private final Supplier<TableFolders<?, ?>> folders;

  /**
   * One attempt's files.
   *
   * @param files the receipt of the sink that wrote them, as JSON
   */
  public record Receipt(String files) {}

  HiveSink(ConnectorContext services) {
    this.services = services;
    folders = Suppliers.memoize(() -> TableFolders.of(services));
  }

  @Override
  public String name() {
    return "hive";
  }

  @Override
  public String description() {
    return "Writes a table in Hive's metastore, whole or not at all";
  }

  @Override
  public Class<HivePlan> planType() {
    return HivePlan.class;
  }

  @Override
  public Class<Receipt> receiptType() {
    return Receipt.class;
  }

  @Override
  public List<Option<?>> options() {
    List<Option<?>> keys = new ArrayList<>(HiveKeys.SHARED);
    keys.addAll(List.of(HiveKeys.EXISTS, HiveKeys.TYPES, HiveKeys.PATH, HiveKeys.FORMAT));
    files().options().stream()
        .filter(key -> !key.name().matches("path|format|single|evolve"))
        .forEach(keys::add);
    return keys;
  }

  @Override
  public Optional<List<Option<?>>> furtherOptions(Options options) {
    return format(options).map(Format::writeOptions);
  }

  private Optional<Format> format(Options options) {
    return Storage.named(options.get(HiveKeys.FORMAT))
        .flatMap(storage -> services.installed().named(Format.class, storage.format()));
  }

  @Override
  public Optional<Options> complete(Options options, Surroundings client) {
    return HiveSite.complete(options, client, folders.get().hadoop());
  }

  @Override
  public void check(Options options, Problems problems) {
    HiveName.check(options, problems);
    if (format(options).isEmpty()) {
      problems.add(
          HiveKeys.FORMAT.name(),
          "Hive reads the right values from parquet, orc, avro and text; choose one of these");
    }
    options
        .get(HiveKeys.TYPES)
        .forEach(
            (column, type) -> {
              if (HiveTypes.parse(type).isEmpty()) {
                problems.add(
                    HiveKeys.TYPES.name() + "." + column,
                    Excerpts.quote(type)
                        + " is no type of Hive that Ladle writes; expected one such as string, bigint or decimal(12,2)");
              }
            });
    if ("keep".equalsIgnoreCase(String.valueOf(options.asMap().get("emptyPartition")))) {
      problems.add(
          "emptyPartition", "Hive has no partition for the empty string; expected reject or null");
    }
  }

  @Override
  public List<Options> forTables(Options template, List<TableName> tables, Context context)
      throws IOException {
    Options before = HiveKeys.forFolder(template, template.find(HiveKeys.PATH).orElse(ANY_FOLDER));
    List<Options> filled = files().forTables(before, tables, context);
    List<Options> all = new ArrayList<>();
    for (TableName table : tables) {
      HiveName name =
          HiveName.parse(
              TableReferences.fill(template.get(HiveKeys.TABLE), table, HiveName::plain));
      Options keys = HiveKeys.changed(template, before, filled.get(all.size()));
      all.add(
          keys.with(HiveKeys.TABLE.name(), name.toString())
              .with(HiveKeys.ONE_OF_MANY.name(), true));
    }
    return all;
  }

  @Override
  public List<Options> forEachTable(Map<TableName, Options> templates, Context context)
      throws IOException {
    List<Options> filled = TableSink.super.forEachTable(templates, context);
    List<TableName> tables = List.copyOf(templates.keySet());
    for (Option<String> key : List.of(HiveKeys.TABLE, HiveKeys.PATH)) {
      Map<String, TableName> taken = new HashMap<>();
      for (int i = 0; i < tables.size(); i++) {
        TableName rival =
            filled.get(i).has(key) ? taken.put(filled.get(i).get(key), tables.get(i)) : null;
        if (rival != null) {
          throw TableReferences.collision(rival, tables.get(i));
        }
      }
    }
    return filled;
  }

  @Override
  public Options forRefresh(Options options, Problems problems) {
    Options before = anywhere(options);
    Options keys = HiveKeys.changed(options, before, files().forRefresh(before, problems));
    // The table may have partitions that the job does not name.
    return HiveKeys.hasMode(keys, "overwrite") && !HiveKeys.hasMode(options, "overwrite")
        ? keys.with("replace", "all")
        : keys;
  }

  @Override
  public boolean takesAbsentValues(Options options) {
    return true;
  }

  @Override
  public Optional<Options> forRefill(Options options, List<String> identity) {
    Options before = anywhere(options);
    return files().forRefill(before, identity).map(keys -> HiveKeys.changed(options, before, keys));
  }

  @Override
  public Options forIncrements(Options options, Problems problems) {
    if (!options.get(HiveKeys.PARTITION).isEmpty()) {
      problems.add(
          HiveKeys.PARTITION.name(),
          "each partition would keep a position of its own; give the job a \"state\" folder, or partition by a column");
    }
    Options before = anywhere(options);
    return HiveKeys.changed(options, before, files().forIncrements(before, problems));
  }

  @Override
  public PositionStore positions(Options options) throws IOException {
    return files().positions(fileKeys(options));
  }

  @Override
  public Optional<List<String>> replacesBy(Options options, Context context) throws IOException {
    return files().replacesBy(anywhere(options), context);
  }

  @Override
  public boolean matchesKeys(Options options) {
    return files().matchesKeys(anywhere(options));
  }

  @Override
  public boolean mirrors(Options options) {
    return files().mirrors(anywhere(options));
  }

  @Override
  public List<String> key(Options options) {
    return files().key(anywhere(options));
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
  public List<URI> outputs(Options options) throws IOException {
    return List.of(place(options).location().toUri());
  }

  @Override
  public List<Column> expected(Options options, Context context) throws IOException {
    TablePlace place = place(options);
    return place.typed(
        folders.get().columns(place.fileKeys(options, services.installed()), context));
  }

  /** Text has decimals here, since the table gives its columns types. */
  @Override
  public TypeWishes wishes(Options options, Context context) throws IOException {
    TablePlace place = place(options);
    TypeWishes own = files().wishes(place.fileKeys(options, services.installed()), context);
    List<Column> stored = place.table().isEmpty() ? own.fixed() : place.typed(own.former());
    return new TypeWishes(
        true,
        own.lists(),
        options.get(HiveKeys.PARTITION_BY),
        own.former(),
        HiveTypes.settled(stored, options.get(HiveKeys.TYPES)));
  }

  @Override
  public void recover(Options options) throws IOException {
    files().recover(fileKeys(options));
    sweep(options);
  }

  @Override
  public List<String> cleanup(Options options) throws IOException {
    List<String> notes = new ArrayList<>(files().cleanup(fileKeys(options)));
    notes.addAll(sweep(options));
    return notes;
  }

  private List<String> sweep(Options options) throws IOException {
    try (Metastore metastore = connect(options)) {
      TablePlace place = TablePlace.find(options, metastore, folders.get(), "$.sink");
      return place.table().isEmpty()
          ? List.of()
          : new Sweep(
                  metastore,
                  folders.get(),
                  place.table().get(),
                  place.folder(),
                  List.copyOf(place.fixed().values()))
              .run();
    }
  }

  @Override
  public SinkPlan<HivePlan> plan(Options options, Schema input, PlanContext context)
      throws IOException {
    return new HivePlanner(place(options), options, folders.get(), context).plan(input);
  }

  @Override
  public boolean replacesRows(Options options, HivePlan plan, Context context) throws IOException {
    return folders.get().replacesRows(plan, context);
  }

  @Override
  public boolean takesDeletes(Options options, HivePlan plan) {
    try {
      return folders.get().takesDeletes(plan);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Lease prepare(Options options, HivePlan plan, Context context) throws IOException {
    return prepareAll(List.of(new Planned<>(options, plan, context)));
  }

  @Override
  public Lease prepareAll(List<Planned<HivePlan>> tables) throws IOException {
    return folders.get().prepare(tables);
  }

  @Override
  public BatchWriter<Receipt> write(
      Options options, HivePlan plan, Schema schema, TaskContext context) throws IOException {
    return new HiveWriter(folders.get(), plan, schema, context);
  }

  @Override
  public void publish(
      Options options, HivePlan plan, List<Receipt> receipts, PublishContext context)
      throws IOException {
    publishAll(List.of(new Staged<>(options, plan, receipts, context)));
  }

  @Override
  public void publishAll(List<Staged<HivePlan, Receipt>> tables) throws IOException {
    for (Staged<HivePlan, Receipt> table : tables) {
      try (Metastore metastore = connect(table.options())) {
        new Registration(metastore, folders.get(), table.plan(), table.context().runId())
            .announce(folders.get().written(table.receipts()));
      }
    }
    folders.get().publish(tables);
    for (Staged<HivePlan, Receipt> table : tables) {
      try (Metastore metastore = connect(table.options())) {
        new Registration(metastore, folders.get(), table.plan(), table.context().runId())
            .confirm(folders.get().written(table.receipts()));
      }
    }
  }

  @Override
  public boolean settle(Options options, HivePlan plan, Context context) throws IOException {
    boolean committed = folders.get().settle(plan, context);
    try (Metastore metastore = connect(options)) {
      Optional<Table> table = metastore.table(HiveName.of(options));
      if (table.isPresent()) {
        if (!committed) {
          new Registration(metastore, folders.get(), plan, context.runId())
              .retract(table.get(), context);
        }
        new Sweep(metastore, folders.get(), table.get(), plan.folder(), plan.fixed()).run();
      }
    } catch (TransientException e) {
      // The outcome stands. What remains has no rows, and the next run removes it.
      return committed;
    }
    return committed;
  }

  @Override
  public String ddl(PlanReport.TableSummary table) throws IOException {
    return over(table).statements();
  }

  @Override
  public Optional<ValueCheck> valueCheck(PlanReport.TableSummary table) throws IOException {
    return over(table).valueCheck(table.sinkSchema());
  }

  private HiveDdl over(PlanReport.TableSummary table) throws IOException {
    FolderLayout layout =
        files()
            .layout(table.sinkOptions())
            .orElseThrow(
                () ->
                    new InvalidJobException(
                        "--ddl",
                        "Hive reads a folder; give the sink one as its \"path\", a \"format\", and no \"single\""));
    return new HiveDdl(table.name(), table.sinkSchema(), layout, services.installed());
  }

  private FolderSink<?, ?> files() {
    return folders.get().sink();
  }

  private static Options anywhere(Options options) {
    return HiveKeys.forFolder(options, ANY_FOLDER);
  }

  private Options fileKeys(Options options) throws IOException {
    return place(options).fileKeys(options, services.installed());
  }

  private TablePlace place(Options options) throws IOException {
    try (Metastore metastore = connect(options)) {
      return TablePlace.find(options, metastore, folders.get(), "$.sink");
    }
  }

  private Metastore connect(Options options) throws IOException {
    return new Metastore(options, folders.get().hadoop());
  }
}
