package io.ladle.internal.iceberg.sink;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.merge.AbsentValues;
import io.ladle.api.mirror.Extent;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.internal.iceberg.catalog.CatalogKeys;
import io.ladle.internal.iceberg.catalog.Draft;
import io.ladle.internal.iceberg.catalog.OpenCatalog;
import io.ladle.internal.iceberg.catalog.TableIds;
import io.ladle.internal.iceberg.data.IcebergTypes;
import io.ladle.internal.iceberg.data.RowFilter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types.NestedField;

/** Decides a run's columns, partitions and what it removes. It changes nothing. */
final class WritePlanner {
  private static final Pattern FOR_WRITERS =
      Pattern.compile(
          "write\\.(metadata\\.metrics\\..*|parquet\\.compression-codec|target-file-size-bytes|data\\.path)");

  private final OpenCatalog catalog;
  private final Options options;
  private final Schema input;
  private final PlanContext context;
  private final TableIdentifier name;
  private final TableMode mode;

  WritePlanner(OpenCatalog catalog, Options options, Schema input, PlanContext context) {
    this.catalog = catalog;
    this.options = options;
    this.input = input;
    this.context = context;
    name = CatalogKeys.table(options);
    mode = options.get(IcebergSinkKeys.MODE);
  }

  /** The properties of a new table. Iceberg's own default codec would slow the load. */
  static Map<String, String> newProperties(Options options) {
    Map<String, String> properties = new HashMap<>(options.get(IcebergSinkKeys.PROPERTIES));
    properties.putIfAbsent(TableProperties.PARQUET_COMPRESSION, "snappy");
    return properties;
  }

  SinkPlan<WritePlan> plan() {
    if (AbsentValues.indexIn(input) >= 0) {
      throw context.invalid(
          "mode",
          "an Iceberg row is replaced whole, so no value can stay unchanged; set the source's"
              + " \"absent\" to \"null\"");
    }
    Optional<Draft> stored = catalog.find(name);
    if (mode == TableMode.CREATE && stored.filter(Draft::hasRows).isPresent()) {
      throw context.invalid("table", Publisher.hasRows(TableIds.spell(name)));
    }
    Optional<TableMetadata> before = stored.map(Draft::current);
    List<NestedField> had = before.map(table -> table.schema().columns()).orElse(List.of());
    Map<String, String> paired =
        checked("table", () -> ColumnNames.match(input.names(), names(had)));
    List<String> columns =
        input.names().stream().map(own -> paired.getOrDefault(own, own)).toList();
    List<String> key = key(before, columns);
    ReplacedRows replaced = replaced(before, key);
    SchemaDrift drift =
        new SchemaDrift(
            before.map(TableMetadata::lastColumnId).orElse(0),
            field ->
                replaced == ReplacedRows.ALL
                    && isFree(before.orElseThrow(), field)
                    && (context.refreshes()
                        || followsValues(before.orElseThrow(), field, columns)));
    List<DataType.Member> members =
        IntStream.range(0, input.size())
            .mapToObj(i -> new DataType.Member(columns.get(i), input.column(i).type()))
            .toList();
    List<NestedField> fields =
        checked("table", () -> drift.fit(had, members, nowNullable(columns)));
    TableMetadata after = before.isPresent() ? evolve(before.get(), fields) : create(fields, key);
    List<String> matched = replaced.isByKey() || mode == TableMode.UPSERT ? key : List.of();
    if (replaced.isByKey() || mode == TableMode.UPSERT) {
      checkKey(stored.filter(table -> replaced.isByKey()), key);
    }
    List<NestedField> written = columns.stream().map(after.schema().asStruct()::field).toList();
    checkScope(after, written, replaced);
    WritePlan plan =
        new WritePlan(
            after.location(),
            before.map(WritePlanner::base).orElse(null),
            SchemaParser.toJson(after.schema()),
            PartitionSpecParser.toJson(after.spec()),
            new TreeMap<>(
                Maps.filterKeys(after.properties(), FOR_WRITERS.asMatchPredicate()::test)),
            written.stream().map(NestedField::fieldId).toList(),
            matched.stream()
                .map(column -> after.schema().asStruct().field(column).fieldId())
                .toList(),
            replaced,
            stored.isPresent() || context.positions().isPresent());
    // A row with no key could neither replace another nor be replaced.
    List<NestedField> required =
        written.stream()
            .map(field -> matched.contains(field.name()) ? field.asRequired() : field)
            .toList();
    return new SinkPlan<>(
        IcebergTypes.schema(required),
        plan,
        explain(after, plan, key, before.isEmpty() ? List.of("makes the table") : drift.changes()));
  }

  /** The columns, by the table's names, that an incremental source has dropped or lets be NULL. */
  private Set<String> nowNullable(List<String> columns) {
    Set<String> drifted =
        context
            .drift()
            .<Set<String>>map(drift -> Sets.union(drift.changed(), drift.dropped()))
            .orElse(Set.of());
    return IntStream.range(0, input.size())
        .filter(i -> input.column(i).nullable() && drifted.contains(input.column(i).name()))
        .mapToObj(columns::get)
        .collect(Collectors.toSet());
  }

  private static WritePlan.Base base(TableMetadata table) {
    Snapshot now = table.currentSnapshot();
    return new WritePlan.Base(
        String.valueOf(table.uuid()),
        table.currentSchemaId(),
        table.lastColumnId(),
        now == null ? -1 : now.snapshotId());
  }

  private static List<String> names(List<NestedField> fields) {
    return fields.stream().map(NestedField::name).toList();
  }

  /** Whether nothing but the schema names a column, so that another can take its place. */
  private static boolean isFree(TableMetadata table, NestedField field) {
    return table.specs().stream()
            .allMatch(spec -> spec.getFieldsBySourceId(field.fieldId()).isEmpty())
        && table.sortOrders().stream()
            .flatMap(order -> order.fields().stream())
            .noneMatch(sorted -> sorted.sourceId() == field.fieldId());
  }

  /**
   * Whether a column's type was chosen by the values of a number of no precision, and may be chosen
   * again. Another branch is read with the table's schema, and would lose the column's values.
   */
  private boolean followsValues(TableMetadata table, NestedField field, List<String> columns) {
    int place = columns.indexOf(field.name());
    return place >= 0
        && input.column(place).hasSpareScale()
        && IcebergTypes.find(field.type()).filter(SchemaDrift::isWidestDecimal).isPresent()
        && field.isOptional()
        && table.refs().entrySet().stream()
            .allMatch(
                ref -> ref.getValue().isTag() || ref.getKey().equals(SnapshotRef.MAIN_BRANCH));
  }

  /** The key's columns, under the table's names. */
  private List<String> key(Optional<TableMetadata> before, List<String> columns) {
    List<String> own = input.key().stream().map(input.names()::indexOf).map(columns::get).toList();
    List<String> asked =
        options
            .find(IcebergSinkKeys.KEY)
            .orElseGet(
                () ->
                    own.isEmpty() && IcebergSinkKeys.matchesKeys(options)
                        ? before
                            .map(table -> List.copyOf(table.schema().identifierFieldNames()))
                            .orElse(List.of())
                        : own);
    List<String> key =
        checked(
            "key",
            () ->
                asked.stream()
                    .map(column -> columns.get(ColumnNames.require(column, columns, "columns")))
                    .distinct()
                    .toList());
    if (mode == TableMode.MIRROR
        && context.extent().changesOnly()
        && !Set.copyOf(key).equals(Set.copyOf(own))) {
      throw context.invalid(
          "key", "a mirror learns of deletes by the source's own key; remove this");
    }
    return key;
  }

  private ReplacedRows replaced(Optional<TableMetadata> before, List<String> key) {
    Optional<IcebergSinkKeys.Rows> rows = IcebergSinkKeys.rows(options);
    Extent extent = context.extent();
    boolean guarded = extent.filtered() && rows.isEmpty();
    if (context.refreshes() && mode != TableMode.OVERWRITE && mode != TableMode.MIRROR) {
      return ReplacedRows.ALL;
    }
    return switch (mode) {
      case CREATE -> ReplacedRows.NOTHING_THERE;
      case APPEND -> ReplacedRows.NONE;
      case UPSERT -> ReplacedRows.KEYS;
      case OVERWRITE -> {
        if (options.has(IcebergSinkKeys.REPLACE)) {
          yield rows.map(
                  word ->
                      word == IcebergSinkKeys.Rows.ALL ? ReplacedRows.ALL : ReplacedRows.PARTITIONS)
              .orElse(ReplacedRows.WHERE);
        }
        yield context.coverage() == Coverage.WHOLE
                || before.filter(table -> table.spec().isPartitioned()).isEmpty()
            ? ReplacedRows.ALL
            : ReplacedRows.PRESUMED_ALL;
      }
      case MIRROR -> {
        if (extent.changesOnly()) {
          yield guarded ? ReplacedRows.KEYS_BUT_NO_DELETE : ReplacedRows.KEYS;
        }
        if (guarded && key.isEmpty()) {
          throw context.invalid(
              "replace",
              "the source is filtered and has no key, so a stored row may lie outside the filter;"
                  + " set \"key\", or set this to \"all\" to delete whatever the source lacks");
        }
        yield guarded ? ReplacedRows.KEYS_OF_EVERY_ROW : ReplacedRows.ALL;
      }
    };
  }

  private TableMetadata evolve(TableMetadata table, List<NestedField> fields) {
    Set<Integer> identifiers = new HashSet<>(table.schema().identifierFieldIds());
    if (!IcebergTypes.flatten(fields)
        .filter(NestedField::isRequired)
        .map(NestedField::fieldId)
        .toList()
        .containsAll(identifiers)) {
      if (!context.refreshes()) {
        throw context.invalid(
            "table",
            "the rows lack a column of the table's key, %s; select it, or rebuild the table with --full-refresh"
                .formatted(String.join(", ", table.schema().identifierFieldNames())));
      }
      identifiers.clear();
    }
    TableMetadata after =
        checked(
            "table", () -> table.updateSchema(new org.apache.iceberg.Schema(fields, identifiers)));
    List<String> has = PartitionTerms.of(after.spec());
    if (options.has(IcebergSinkKeys.PARTITION_BY)
        && !Set.copyOf(PartitionTerms.of(partitions(after.schema()))).equals(Set.copyOf(has))) {
      throw context.invalid(
          IcebergSinkKeys.PARTITION_BY.name(),
          "%s is partitioned by %s; remove this key, or change the table's partitions first"
              .formatted(TableIds.spell(name), has.isEmpty() ? "nothing" : String.join(", ", has)));
    }
    return after;
  }

  /**
   * The key becomes the table's identifier, where Iceberg allows its types in one. Appends may
   * bring a source's key again, and readers take an identifier for unique.
   */
  private TableMetadata create(List<NestedField> fields, List<String> key) {
    List<NestedField> keyed = fields.stream().filter(field -> key.contains(field.name())).toList();
    boolean identifies =
        (mode != TableMode.APPEND || options.has(IcebergSinkKeys.KEY))
            && keyed.stream()
                .map(field -> IcebergTypes.of(field.type()))
                .noneMatch(type -> type.isDouble() || type.isNested());
    List<NestedField> identifiers = identifies ? keyed : List.of();
    org.apache.iceberg.Schema schema =
        checked(
            "table",
            () ->
                new org.apache.iceberg.Schema(
                    fields.stream()
                        .map(field -> identifiers.contains(field) ? field.asRequired() : field)
                        .toList(),
                    identifiers.stream().map(NestedField::fieldId).collect(Collectors.toSet())));
    PartitionSpec spec = partitions(schema);
    Map<String, String> properties = newProperties(options);
    TableMetadata unplaced =
        checked(
            "properties",
            () -> TableMetadata.newTableMetadata(schema, spec, WritePlan.NOWHERE, properties));
    return catalog.begin(name, schema, spec, properties, null).map(Draft::current).orElse(unplaced);
  }

  private PartitionSpec partitions(org.apache.iceberg.Schema schema) {
    List<String> terms = options.find(IcebergSinkKeys.PARTITION_BY).orElse(List.of());
    return checked(IcebergSinkKeys.PARTITION_BY.name(), () -> PartitionTerms.spec(terms, schema));
  }

  private void checkKey(Optional<Draft> stored, List<String> key) {
    if (key.isEmpty()) {
      throw context.invalid("key", "is missing, and neither the rows nor the table have a key");
    }
    if (stored.filter(Draft::hasRows).isPresent()
        && !names(stored.get().current().schema().columns()).containsAll(key)) {
      throw context.invalid(
          "key",
          "the stored rows lack a column of the key, so it cannot tell them apart; name one that"
              + " they have, or rebuild the table with --full-refresh");
    }
  }

  private void checkScope(TableMetadata table, List<NestedField> written, ReplacedRows replaced) {
    if (replaced.isByKey() && table.formatVersion() == 1) {
      throw context.invalid("mode", RowDeletes.needsVersion2(TableIds.spell(name)));
    }
    if (replaced == ReplacedRows.PARTITIONS && table.spec().isUnpartitioned()) {
      throw context.invalid(
          "replace", "there are no partitions; set \"partitionBy\" for a new table");
    }
    IcebergSinkKeys.where(options)
        .ifPresent(text -> checked("replace.where", () -> new RowFilter(text, written)));
    for (PartitionField part : table.spec().fields()) {
      NestedField source = table.schema().asStruct().field(part.sourceId());
      if (!part.transform().isVoid()
          && (source == null || (source.writeDefault() != null && !written.contains(source)))) {
        throw context.invalid(
            "table",
            "Ladle cannot work out the partition %s, which comes from a field within a struct or from a default"
                .formatted(part.name()));
      }
    }
  }

  private Explanation explain(
      TableMetadata table, WritePlan plan, List<String> key, List<String> changes) {
    String removes =
        switch (plan.replaced()) {
          case NOTHING_THERE, NONE -> "";
          case ALL, PRESUMED_ALL -> ", in place of all rows";
          case PARTITIONS -> ", in place of the partitions that get rows";
          case WHERE ->
              ", in place of the rows where " + IcebergSinkKeys.where(options).orElseThrow();
          case KEYS, KEYS_BUT_NO_DELETE, KEYS_OF_EVERY_ROW -> ", by " + String.join(", ", key);
        };
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("mode", Option.spelling(mode) + removes);
    facts.put("location", plan.isPlaced() ? plan.location() : "in a new namespace");
    facts.put("partitions", String.join(", ", PartitionTerms.of(table.spec())));
    facts.put("schema", String.join("; ", changes));
    facts.values().removeIf(String::isEmpty);
    return new Explanation(
        TableIds.spell(name),
        facts,
        "One commit shows all the rows, or none does; no other writer's commit is lost.",
        List.of());
  }

  private <T> T checked(String key, Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException | ValidationException e) {
      throw context.invalid(key, String.valueOf(e.getMessage()));
    }
  }
}
