package io.ladle.internal.iceberg.source;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.connector.TokenIssuer;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.mirror.Extent;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Surroundings;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.table.JobTable;
import io.ladle.api.table.TablePatterns;
import io.ladle.api.table.TableSource;
import io.ladle.internal.iceberg.catalog.CatalogKeys;
import io.ladle.internal.iceberg.catalog.Catalogs;
import io.ladle.internal.iceberg.catalog.Draft;
import io.ladle.internal.iceberg.catalog.OpenCatalog;
import io.ladle.internal.iceberg.catalog.TableIds;
import io.ladle.internal.iceberg.catalog.TableStorage;
import io.ladle.internal.iceberg.data.RowFile;
import io.ladle.internal.iceberg.data.RowFilter;
import io.ladle.internal.iceberg.data.TableFiles;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Tables;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types.StructType;

/** Reads one snapshot of a table, or of each of many. */
public final class IcebergSource
    implements TableSource<IcebergSource.Plan, IcebergSource.Share>, TokenIssuer {
  static final Option<List<String>> COLUMNS =
      Option.textList("columns", "The columns to read, in this order. By default all are read.");
  static final Option<String> WHERE =
      Option.text(
          "where", "The condition that rows must meet, written as for the filter transform.");
  static final Option<String> SNAPSHOT =
      Option.quantity(
          "snapshot",
          "The snapshot to read, by its id, a branch or a tag. By default it is the current one.");
  static final Option<Long> MAX_VALUE_SIZE =
      Option.size("maxValueSize", "The size of the largest value that may be read.")
          .orElse(Batch.DEFAULT_MAX_VALUE_SIZE);

  private final ConnectorContext ladle;
  private final Catalogs catalogs;

  /**
   * What the tasks share.
   *
   * @param schema the snapshot's columns, in Iceberg's JSON
   */
  public record Plan(String schema, String nameMapping) {}

  /** A range of a file's bytes. */
  public record Slice(RowFile file, long start, long end) {}

  /** What one task reads. */
  public record Share(List<Slice> slices) {}

  public IcebergSource(ConnectorContext ladle) {
    this.ladle = ladle;
    catalogs = new Catalogs(ladle);
  }

  @Override
  public String name() {
    return "iceberg";
  }

  @Override
  public String description() {
    return "Reads a snapshot of an Iceberg table, without its deleted rows";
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
    return List.of(
        CatalogKeys.CATALOG,
        CatalogKeys.TABLE,
        TablePatterns.KEY,
        COLUMNS,
        WHERE,
        SNAPSHOT,
        MAX_VALUE_SIZE);
  }

  @Override
  public Optional<Options> complete(Options options, Surroundings client) {
    return Optional.of(CatalogKeys.qualify(options, ladle));
  }

  @Override
  public void check(Options options, Problems problems) {
    CatalogKeys.check(options, problems);
    if (options.has(CatalogKeys.TABLE) == readsMany(options)) {
      problems.add(CatalogKeys.TABLE.name(), "set either this or \"tables\"");
    }
  }

  @Override
  public boolean variesByTable(String key) {
    return Stream.of(COLUMNS, WHERE, SNAPSHOT, MAX_VALUE_SIZE)
        .anyMatch(own -> own.name().equals(key));
  }

  @Override
  public List<URI> inputs(Options options) throws IOException {
    Optional<String> folder =
        readsMany(options)
            ? CatalogKeys.warehouse(options)
            : catalogs.with(
                options,
                catalog ->
                    catalog
                        .find(CatalogKeys.table(options))
                        .map(table -> table.current().location()));
    return folder.map(path -> new Path(path).toUri()).stream().toList();
  }

  @Override
  public SourcePlan<Plan, Share> plan(Options options, PlanContext context) throws IOException {
    return plan(options, CatalogKeys.table(options), context);
  }

  private SourcePlan<Plan, Share> plan(Options options, TableIdentifier name, PlanContext context)
      throws IOException {
    return catalogs.with(
        options,
        catalog -> {
          Draft found =
              catalog
                  .find(name)
                  .orElseThrow(
                      () ->
                          context.invalid(
                              CatalogKeys.TABLE.name(),
                              "the catalog has no table " + TableIds.spell(name)));
          return new ScanPlanner(found.table(), options, context).plan();
        });
  }

  @Override
  public Tables<Plan, Share> tables(Options options, PlanContext context) throws IOException {
    List<TablePatterns.Candidate> candidates =
        catalogs.with(options, OpenCatalog::tables).stream()
            .map(
                table ->
                    new TablePatterns.Candidate(
                        new TableName(table.namespace().level(0), table.name()),
                        List.of(TableIds.spell(table)),
                        true,
                        true))
            .toList();
    Map<TableName, JobTable> picked = new LinkedHashMap<>();
    TablePatterns.select(options, candidates, context)
        .forEach(table -> picked.put(table.name(), table));
    return new Tables<>() {
      @Override
      public List<TableName> names() {
        return List.copyOf(picked.keySet());
      }

      @Override
      public Optional<List<JobTable>> all() {
        return Optional.of(List.copyOf(picked.values()));
      }

      @Override
      public SourcePlan<Plan, Share> plan(TableName table, PlanContext own) throws IOException {
        return IcebergSource.this.plan(
            Objects.requireNonNull(picked.get(table)).keys(),
            TableIdentifier.of(table.schema(), table.name()),
            own);
      }
    };
  }

  @Override
  public Coverage coverage(Options options, Plan plan) {
    return options.has(WHERE) ? Coverage.SELECTED : Coverage.WHOLE;
  }

  @Override
  public Extent extent(Options options, Plan plan) {
    return new Extent(false, options.has(WHERE), Optional.empty());
  }

  @Override
  public BatchReader read(
      Options options, Plan plan, Schema schema, Share share, TaskContext context) {
    TableStorage storage = TableStorage.of(options, ladle);
    StructType stored = SchemaParser.fromJson(plan.schema()).asStruct();
    return new SliceReader(
        new TableFiles(
            ladle.installed(), storage, plan.nameMapping(), options.get(MAX_VALUE_SIZE), context),
        storage,
        share.slices(),
        schema.names().stream().map(stored::field).toList(),
        options.find(WHERE).map(text -> new RowFilter(text, stored.fields())).orElse(null),
        context);
  }

  @Override
  public Optional<Locator> locator(Options options, Plan plan, Share share) {
    return Optional.of(position -> SliceReader.locate(share.slices(), position));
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
