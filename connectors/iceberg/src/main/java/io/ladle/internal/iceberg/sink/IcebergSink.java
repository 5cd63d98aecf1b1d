package io.ladle.internal.iceberg.sink;

import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.ReadableSink;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.connector.TokenIssuer;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Surroundings;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.position.PositionStore;
import io.ladle.api.table.TableSink;
import io.ladle.internal.iceberg.catalog.CatalogKeys;
import io.ladle.internal.iceberg.catalog.CatalogKind;
import io.ladle.internal.iceberg.catalog.Catalogs;
import io.ladle.internal.iceberg.catalog.Draft;
import io.ladle.internal.iceberg.catalog.OpenCatalog;
import io.ladle.internal.iceberg.catalog.TableIds;
import io.ladle.internal.iceberg.catalog.TableStorage;
import io.ladle.internal.iceberg.data.IcebergTypes;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Writes an Iceberg table, in one commit for each run. */
public final class IcebergSink
    implements Sink<WritePlan, WriteReceipt>, TableSink, PositionKeeper, ReadableSink, TokenIssuer {
  private final ConnectorContext ladle;
  private final Catalogs catalogs;

  public IcebergSink(ConnectorContext ladle) {
    this.ladle = ladle;
    catalogs = new Catalogs(ladle);
  }

  @Override
  public String name() {
    return "iceberg";
  }

  @Override
  public String description() {
    return "Writes an Iceberg table in one commit, and makes or widens it as needed";
  }

  @Override
  public Class<WritePlan> planType() {
    return WritePlan.class;
  }

  @Override
  public Class<WriteReceipt> receiptType() {
    return WriteReceipt.class;
  }

  @Override
  public List<Option<?>> options() {
    return IcebergSinkKeys.ALL;
  }

  @Override
  public Optional<Options> complete(Options options, Surroundings client) {
    return Optional.of(CatalogKeys.qualify(options, ladle));
  }

  @Override
  public void check(Options options, Problems problems) {
    IcebergSinkKeys.check(options, problems);
  }

  @Override
  public List<Options> forTables(Options template, List<TableName> tables, Context context) {
    List<Options> all = new ArrayList<>();
    for (TableName table : tables) {
      String name = TableIds.fill(template.get(CatalogKeys.TABLE), table);
      // A metastore would fold two names that differ in case into one table.
      boolean folds = CatalogKeys.kind(template) == CatalogKind.HIVE;
      Options keys =
          template.with(CatalogKeys.TABLE.name(), folds ? name.toLowerCase(Locale.ROOT) : name);
      CatalogKeys.check(
          keys,
          (key, message) -> {
            throw new InvalidJobException("$.sink." + key, message);
          });
      all.add(keys);
    }
    return all;
  }

  @Override
  public Options forIncrements(Options options, Problems problems) {
    if (!options.has(IcebergSinkKeys.MODE)) {
      return options.with(IcebergSinkKeys.MODE.name(), Option.spelling(TableMode.APPEND));
    }
    if (EnumSet.of(TableMode.CREATE, TableMode.OVERWRITE)
        .contains(options.get(IcebergSinkKeys.MODE))) {
      problems.add(
          IcebergSinkKeys.MODE.name(),
          "an incremental job adds to the rows of its earlier runs; use \"append\", \"upsert\" or \"mirror\"");
    }
    return options;
  }

  @Override
  public Options forRefresh(Options options, Problems problems) {
    return options.with(IcebergSinkKeys.REFRESH.name(), true);
  }

  @Override
  public Optional<Options> forRefill(Options options, List<String> identity) {
    return Optional.of(
        options
            .with(IcebergSinkKeys.MODE.name(), Option.spelling(TableMode.UPSERT))
            .with(IcebergSinkKeys.KEY.name(), identity));
  }

  @Override
  public PositionStore positions(Options options) {
    return new TablePositions(ladle, options);
  }

  @Override
  public boolean matchesKeys(Options options) {
    return IcebergSinkKeys.matchesKeys(options);
  }

  @Override
  public Optional<List<String>> replacesBy(Options options, Context context) {
    return matchesKeys(options) ? Optional.of(key(options)) : Optional.empty();
  }

  @Override
  public boolean mirrors(Options options) {
    return options.get(IcebergSinkKeys.MODE) == TableMode.MIRROR;
  }

  @Override
  public List<String> key(Options options) {
    return options.find(IcebergSinkKeys.KEY).orElse(List.of());
  }

  @Override
  public Options readBack(Options options, Options origin, boolean oneOfMany) {
    Options keys = ReadableSink.super.readBack(options, origin, oneOfMany);
    return IcebergSinkKeys.where(options).map(range -> keys.with("where", range)).orElse(keys);
  }

  /** A catalog says where a new table will lie only once its namespace is there. */
  @Override
  public void recover(Options options) throws IOException {
    catalogs.makeRoom(options);
  }

  @Override
  public List<URI> outputs(Options options) throws IOException {
    return catalogs.with(options, catalog -> place(catalog, options)).stream()
        .map(table -> new Path(table.location()).toUri())
        .toList();
  }

  /** The table, or else one that has the folder and the properties that it would have. */
  private static Optional<TableMetadata> place(OpenCatalog catalog, Options options) {
    TableIdentifier name = CatalogKeys.table(options);
    return catalog
        .find(name)
        .or(
            () ->
                catalog.begin(
                    name,
                    new org.apache.iceberg.Schema(
                        NestedField.optional(1, "any", Types.StringType.get())),
                    PartitionSpec.unpartitioned(),
                    WritePlanner.newProperties(options),
                    null))
        .map(Draft::current);
  }

  @Override
  public List<Column> expected(Options options, Context context) throws IOException {
    return catalogs.with(
        options,
        catalog ->
            catalog.find(CatalogKeys.table(options)).stream()
                .flatMap(table -> table.current().schema().columns().stream())
                .flatMap(
                    field ->
                        IcebergTypes.find(field.type())
                            .map(type -> new Column(field.name(), type))
                            .stream())
                .toList());
  }

  /** A number of no precision may get another decimal in a run that keeps no stored row. */
  @Override
  public TypeWishes wishes(Options options, Context context) throws IOException {
    if (options.get(IcebergSinkKeys.REFRESH)) {
      return TypeWishes.COLUMNAR.withFormer(expected(options, context));
    }
    boolean mayReplaceAll =
        mirrors(options)
            ? positions(options).read().isEmpty()
            : options.get(IcebergSinkKeys.MODE) == TableMode.OVERWRITE
                && (!options.has(IcebergSinkKeys.REPLACE)
                    || IcebergSinkKeys.rows(options).equals(Optional.of(IcebergSinkKeys.Rows.ALL)));
    return mayReplaceAll
        ? TypeWishes.COLUMNAR.withFormer(
            expected(options, context).stream()
                .filter(column -> SchemaDrift.isWidestDecimal(column.type()))
                .toList())
        : TypeWishes.COLUMNAR;
  }

  @Override
  public SinkPlan<WritePlan> plan(Options options, Schema input, PlanContext context)
      throws IOException {
    return catalogs.with(
        options, catalog -> new WritePlanner(catalog, options, input, context).plan());
  }

  @Override
  public boolean replacesRows(Options options, WritePlan plan, Context context) throws IOException {
    return EnumSet.of(ReplacedRows.ALL, ReplacedRows.PRESUMED_ALL, ReplacedRows.WHERE)
            .contains(plan.replaced())
        && catalogs.with(
            options,
            catalog -> catalog.find(CatalogKeys.table(options)).filter(Draft::hasRows).isPresent());
  }

  @Override
  public boolean takesDeletes(Options options, WritePlan plan) {
    return plan.replaced().isByKey();
  }

  @Override
  public Lease prepare(Options options, WritePlan plan, Context context) throws IOException {
    if (!plan.isPlaced()) {
      throw new LadleException(
          "the namespace of " + options.get(CatalogKeys.TABLE) + " is missing; make it first");
    }
    catalogs.with(
        options,
        catalog -> new Settlement(catalog, options).sweep(plan.location(), plan.properties()));
    return new RunFiles(TableStorage.of(options, ladle), plan, context.runId()).begin();
  }

  @Override
  public BatchWriter<WriteReceipt> write(
      Options options, WritePlan plan, Schema schema, TaskContext context) {
    return new RowRouter(
        plan.files(ladle.installed(), TableStorage.of(options, ladle), context),
        plan,
        IcebergSinkKeys.where(options));
  }

  @Override
  public void publish(
      Options options, WritePlan plan, List<WriteReceipt> receipts, PublishContext context)
      throws IOException {
    catalogs.with(
        options,
        catalog -> {
          new Publisher(ladle, catalog, options, plan, receipts, context).publish();
          return plan;
        });
  }

  @Override
  public boolean settle(Options options, WritePlan plan, Context context) throws IOException {
    return plan.isPlaced()
        && catalogs.with(
            options, catalog -> new Settlement(catalog, options).settle(plan, context.runId()));
  }

  @Override
  public List<String> cleanup(Options options) throws IOException {
    return catalogs.with(
        options,
        catalog -> {
          Optional<TableMetadata> table = place(catalog, options);
          return table.isEmpty()
              ? List.of()
              : new Settlement(catalog, options)
                  .sweep(table.get().location(), table.get().properties());
        });
  }

  @Override
  public Optional<String> tokenService(Options options) {
    return catalogs.tokenService(options);
  }

  @Override
  public String issueToken(Options options) throws IOException {
    return catalogs.issueToken(options);
  }
}
