package io.ladle.internal.iceberg.sink;

import com.google.common.collect.Maps;
import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.connector.NoTask;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.RunIds;
import io.ladle.api.option.Options;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.internal.iceberg.catalog.CatalogKeys;
import io.ladle.internal.iceberg.catalog.Catalogs;
import io.ladle.internal.iceberg.catalog.Draft;
import io.ladle.internal.iceberg.catalog.OpenCatalog;
import io.ladle.internal.iceberg.data.IcebergTypes;
import io.ladle.internal.iceberg.data.TableFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Commits a run: its files, what they replace, the new columns, its id and its position. If another
 * writer comes first, it works all that out again on the newer table.
 */
final class Publisher {
  private final ConnectorContext ladle;
  private final OpenCatalog catalog;
  private final Options options;
  private final WritePlan plan;
  private final List<WriteReceipt> receipts;
  private final PublishContext context;
  private final RunFiles run;
  private final String name;

  Publisher(
      ConnectorContext ladle,
      OpenCatalog catalog,
      Options options,
      WritePlan plan,
      List<WriteReceipt> receipts,
      PublishContext context) {
    this.ladle = ladle;
    this.catalog = catalog;
    this.options = options;
    this.plan = plan;
    this.receipts = receipts;
    this.context = context;
    run = new RunFiles(catalog.storage(), plan, context.runId());
    name = options.get(CatalogKeys.TABLE);
  }

  static String hasRows(String table) {
    return table + " has rows already; set \"mode\" to append, overwrite, upsert or mirror";
  }

  /** The planned table, which is not there yet. */
  static Draft begin(OpenCatalog catalog, Options options, WritePlan plan) {
    return catalog
        .begin(
            CatalogKeys.table(options),
            plan.tableSchema(),
            plan.tableSpec(),
            WritePlanner.newProperties(options),
            plan.location())
        .orElseThrow(() -> new LadleException("the table's namespace has been dropped meanwhile"));
  }

  void publish() throws IOException {
    Optional<Draft> found = find();
    CommitTries tries = new CommitTries(catalog, options);
    while (!RunLog.has(found, context.runId())) {
      if (found.isEmpty() && plan.base() != null) {
        throw changed("been dropped");
      }
      Draft table = found.orElseGet(() -> begin(catalog, options, plan));
      if (isIdle(table)) {
        run.markIdle();
        return;
      }
      Set<String> used = stage(table);
      try {
        if (send(table)) {
          removeUnused(used);
        }
        return;
      } catch (CommitFailedException | AlreadyExistsException refusal) {
        found = tries.after(table, refusal);
      }
    }
  }

  /** A job that repeats must not fill its table with empty snapshots. */
  private boolean isIdle(Draft table) throws IOException {
    if (table.isNew()
        || !receipts.stream().allMatch(WriteReceipt::isEmpty)
        || !EnumSet.of(ReplacedRows.NONE, ReplacedRows.KEYS, ReplacedRows.KEYS_BUT_NO_DELETE)
            .contains(plan.replaced())
        || !table.current().schema().sameSchema(plan.tableSchema())) {
      return false;
    }
    if (context.move().isEmpty()) {
      return true;
    }
    Move move = context.move().get();
    Map<String, Position> positions = RunLog.positions(table, ladle);
    Position from = positions.get(move.name());
    Position to = move.applyTo(positions).get(move.name());
    return from != null
        && to != null
        && withoutRun(from).equals(withoutRun(ladle.fromJson(ladle.toJson(to), Position.class)))
        && !RunLog.isRolledBack(table, List.of(from));
  }

  private static Map<String, Object> withoutRun(Position position) {
    return Maps.filterKeys(position.fields(), key -> !key.equals(Position.RUN));
  }

  /** Makes all the changes in memory, and gives the names of the files that they add. */
  private Set<String> stage(Draft table) throws IOException {
    if (context.move().isPresent()) {
      RunLog.move(table, context.move().get(), ladle);
    }
    RunLog.add(table, context.runId(), this::isUnsettled);
    PartitionSpec spec = fit(table);
    List<DataFile> added =
        receipts.stream()
            .flatMap(receipt -> receipt.partitions().stream())
            .flatMap(partition -> partition.dataFiles(spec).stream())
            .toList();
    TableFiles files =
        new TableFiles(
            ladle.installed(),
            catalog.storage(),
            TableFiles.nameMapping(table.table()),
            Long.MAX_VALUE,
            context);
    RowDeletes deletes = new RowDeletes(table, added, files);
    new Overwriting(table, plan, deletes, files).remove(added, IcebergSinkKeys.where(options));
    if (!plan.key().isEmpty()) {
      new KeyMatcher(plan, receipts, files, deletes, name).match();
    }
    SnapshotUpdate<?> snapshot =
        deletes.snapshot(
            plan.files(ladle.installed(), catalog.storage(), new NoTask(context)),
            run.data() + "/" + RunIds.next());
    snapshot.set(RunLog.RUN, context.runId());
    snapshot.commit();
    return deletes.used();
  }

  private boolean isUnsettled(String runId) {
    try {
      return new RunFiles(catalog.storage(), plan, runId).mayCommit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the table the planned columns, and finds the partitions that the files were cut by. */
  private PartitionSpec fit(Draft table) {
    WritePlan.Base base = plan.base();
    TableMetadata now = table.current();
    if (base != null && !base.uuid().equals(String.valueOf(now.uuid()))) {
      throw changed("been made anew");
    }
    if (base != null
        && base.schemaId() == now.currentSchemaId()
        && base.lastColumnId() == now.lastColumnId()) {
      table.change(before -> before.updateSchema(plan.tableSchema()));
    } else if (!takesRows(now.schema())) {
      throw changed("got other columns");
    }
    PartitionSpec planned = plan.tableSpec();
    return table.current().specs().stream()
        .filter(planned::compatibleWith)
        .findFirst()
        .orElseThrow(() -> changed("got other partitions"));
  }

  /** Whether columns that another writer has made or changed still mean what the files have. */
  private boolean takesRows(org.apache.iceberg.Schema now) {
    List<NestedField> written = IcebergTypes.flatten(plan.fields(plan.columns())).toList();
    Set<Integer> ids = written.stream().map(NestedField::fieldId).collect(Collectors.toSet());
    return written.stream().allMatch(field -> isSame(field, now.findField(field.fieldId())))
        && now.columns().stream()
            .allMatch(field -> field.isOptional() || ids.contains(field.fieldId()));
  }

  private static boolean isSame(NestedField written, @Nullable NestedField now) {
    return now != null
        && now.name().equals(written.name())
        && (now.isOptional() || written.isRequired())
        && (written.type().isNestedType()
            ? now.type().typeId() == written.type().typeId()
            : now.type().equals(written.type()));
  }

  /** A new run would plan for the table as it is now. */
  private LadleException changed(String how) {
    String message =
        "%s has %s meanwhile, so this run published nothing; run the job again"
            .formatted(name, how);
    return new LadleException(message, new TransientException(message, null));
  }

  /**
   * Commits. A failure may be that of the reply alone, so the table is asked what came of it.
   *
   * @return false if the run has landed, but perhaps by an earlier publisher, with other delete
   *     files
   */
  private boolean send(Draft table) throws IOException {
    Closeable failed = run.beginCommit();
    try {
      table.send();
      return true;
    } catch (RuntimeException e) {
      if (RunLog.has(find(), context.runId())) {
        return false;
      }
      if (!(e instanceof CleanableFailure || e instanceof AlreadyExistsException)) {
        throw new TransientException(
            "the commit to " + name + " failed: " + Catalogs.describe(e), e);
      }
      failed.close();
      table.discard();
      throw e;
    }
  }

  /** Those of attempts that lost, and of earlier tries. */
  private void removeUnused(Set<String> used) throws IOException {
    if (used.isEmpty()) {
      run.removeData();
    } else {
      run.removeFiles(file -> !used.contains(file));
    }
  }

  private Optional<Draft> find() {
    return catalog.find(CatalogKeys.table(options));
  }
}
