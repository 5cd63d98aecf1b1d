package io.ladle.internal.file.sink;

import static io.ladle.internal.file.sink.FileSinkKeys.FORMAT;
import static io.ladle.internal.file.sink.FileSinkKeys.MODE;
import static io.ladle.internal.file.sink.FileSinkKeys.PATH;
import static io.ladle.internal.file.sink.FileSinkKeys.SINGLE;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.LeaseGroup;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.folder.FolderLayout;
import io.ladle.api.folder.FolderPartition;
import io.ladle.api.folder.FolderSink;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.plugin.Installed;
import io.ladle.api.position.PositionStore;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.api.table.JointSink.Staged;
import io.ladle.api.table.TableReferences;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Partitions;
import io.ladle.internal.file.S3Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Writes a folder or a single file, which it publishes whole or not at all, or else a pipe. */
public final class FileSink implements FolderSink<FileWritePlan, FileSink.Receipt> {

  private final Configuration configuration;
  private final Formats formats;
  private final Targets targets;

  /**
   * One file of an attempt.
   *
   * @param staged what its {@link PartStaging} knows it by
   * @param name its path in the target, which no other run gives
   */
  public record Written(String staged, String name, long bytes, long rows) {}

  /** One attempt's files. */
  public record Receipt(List<Written> files) {}

  public FileSink(Configuration configuration, Installed extensions) {
    this.configuration = configuration;
    formats = new Formats(extensions);
    targets = new Targets(configuration, formats);
  }

  @Override
  public String name() {
    return "file";
  }

  @Override
  public String description() {
    return "Writes a folder or a single file, whole or not at all, or a pipe";
  }

  @Override
  public Class<FileWritePlan> planType() {
    return FileWritePlan.class;
  }

  @Override
  public Class<Receipt> receiptType() {
    return Receipt.class;
  }

  @Override
  public List<Option<?>> options() {
    return FileSinkKeys.ALL;
  }

  @Override
  public Optional<List<Option<?>>> furtherOptions(Options options) {
    return formats.find(destination(options).keys().get(FORMAT)).map(Format::writeOptions);
  }

  @Override
  public void check(Options given, Problems problems) {
    Destination destination = destination(given);
    Options options = destination.keys();
    Optional<Format> found = formats.find(options.get(FORMAT));
    found.ifPresentOrElse(
        format -> format.checkWrite(options, problems),
        () -> problems.add(FORMAT.name(), formats.unknown(options.get(FORMAT))));
    FileSinkKeys.checkReplace(options, problems);
    if (!Locations.checkScheme(options.get(PATH), configuration, problems)) {
      return;
    }
    try {
      if (destination.kind() != TargetKind.FOLDER) {
        if (found.isEmpty()) {
          return;
        }
        destination.check(given, found.get(), formats, problems);
      }
      targets.of(given).refusal().ifPresent(reason -> problems.add(PATH.name(), reason));
    } catch (IOException e) {
      // A file system that fails is no fault of the job: planning meets it again, and reports it.
      return;
    }
  }

  @Override
  public List<Options> forTables(Options given, List<TableName> tables, Context context) {
    if (destination(given).kind() == TargetKind.PIPE) {
      throw new InvalidJobException(
          "$.sink.path", "a pipe takes one table; choose one, or name files with ${table}");
    }
    // A table's own name chooses no format.
    Options template =
        given.has(FORMAT) || formats.ofFile(new Path(given.get(PATH)).getName()).isPresent()
            ? given
            : given.with(FORMAT.name(), given.get(FORMAT));
    return tables.stream()
        .map(table -> TableReferences.fill(template.get(PATH), table, Partitions::escape))
        .map(path -> template.with(PATH.name(), path))
        .map(keys -> keys.with(FileSinkKeys.AMONG_MANY.name(), true))
        .toList();
  }

  /** Tables with other keys of their own could still name one path. */
  @Override
  public List<Options> forEachTable(Map<TableName, Options> templates, Context context)
      throws IOException {
    List<Options> filled = FolderSink.super.forEachTable(templates, context);
    Map<Path, TableName> taken = new HashMap<>();
    for (TableName table : templates.keySet()) {
      TableName rival =
          taken.put(Locations.qualify(filled.get(taken.size()).get(PATH), configuration), table);
      if (rival != null) {
        throw TableReferences.collision(rival, table);
      }
    }
    return filled;
  }

  @Override
  public boolean takesAbsentValues(Options options) {
    return true;
  }

  @Override
  public Optional<Options> forRefill(Options options, List<String> identity) {
    return Optional.of(
            options
                .with(MODE.name(), Option.spelling(FolderMode.MERGE))
                .with(FileSinkKeys.KEY.name(), identity))
        .filter(keys -> options.get(MODE) == FolderMode.APPEND);
  }

  @Override
  public Options forRefresh(Options options, Problems problems) {
    if (destination(options).kind() == TargetKind.PIPE
        || options.get(MODE) == FolderMode.OVERWRITE
        || mirrors(options)) {
      return options;
    }
    if (options.get(MODE) != FolderMode.APPEND && options.get(MODE) != FolderMode.CREATE) {
      return options.with(FileSinkKeys.REFRESH.name(), true);
    }
    Options keys = options.with(MODE.name(), Option.spelling(FolderMode.OVERWRITE));
    return keys.has(FileSinkKeys.PARTITION_BY)
        ? keys.with(FileSinkKeys.REPLACE.name(), Option.spelling(OverwriteScope.ALL))
        : keys;
  }

  @Override
  public Options forIncrements(Options given, Problems problems) {
    if (given.find(SINGLE).orElse(false) || destination(given).kind() == TargetKind.PIPE) {
      // Asking for the positions then says what the job lacks.
      return given;
    }
    Options options = given.with(SINGLE.name(), false);
    if (options.has(MODE)
        && (options.get(MODE) == FolderMode.CREATE || options.get(MODE) == FolderMode.OVERWRITE)) {
      problems.add(
          MODE.name(),
          "an incremental job adds to the rows of its earlier runs; use \"append\" or \"merge\"");
    } else if (options.has(MODE)) {
      return options;
    }
    return options.with(MODE.name(), Option.spelling(FolderMode.APPEND));
  }

  @Override
  public PositionStore positions(Options options) throws IOException {
    return targets.of(options).positions();
  }

  @Override
  public Options readBack(Options options, Options origin, boolean oneOfMany) {
    try {
      return targets
          .of(options)
          .readBack(options, keys -> FolderSink.super.readBack(keys, origin, oneOfMany));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean needsOneTask(Options options) throws IOException {
    return targets.of(options).needsOneTask();
  }

  @Override
  public List<String> key(Options options) {
    return options.find(FileSinkKeys.KEY).orElse(List.of());
  }

  @Override
  public Optional<FolderLayout> layout(Options options) throws IOException {
    return targets.of(options) instanceof FolderTarget folder
        ? Optional.of(folder.layout())
        : Optional.empty();
  }

  @Override
  public List<FolderPartition> stored(Options options) throws IOException {
    Path target = Locations.qualify(options.get(PATH), configuration);
    FileSystem fs = S3Snapshot.between(target.getFileSystem(configuration), target);
    return Partitions.holding(DataFolder.read(fs, target).committed(fs).keySet());
  }

  @Override
  public List<FolderPartition> written(List<Receipt> receipts) {
    return Partitions.holding(files(receipts).stream().map(Written::name).toList());
  }

  @Override
  public List<URI> outputs(Options options) throws IOException {
    return targets.of(options).outputs();
  }

  @Override
  public boolean matchesKeys(Options options) {
    return options.get(FileSinkKeys.MODE) == FolderMode.MERGE || mirrors(options);
  }

  @Override
  public boolean mirrors(Options options) {
    return options.get(MODE) == FolderMode.MIRROR;
  }

  @Override
  public Optional<List<String>> replacesBy(Options options, Context context) {
    return matchesKeys(options)
        ? Optional.of(options.find(FileSinkKeys.KEY).orElse(List.of()))
        : Optional.empty();
  }

  @Override
  public void recover(Options options) throws IOException {
    targets.of(options).committer().recover();
  }

  @Override
  public List<Column> expected(Options options, Context context) throws IOException {
    return targets.of(options).expected();
  }

  /** A number in a folder's name would get a decimal's zeros. */
  @Override
  public TypeWishes wishes(Options given, Context context) throws IOException {
    Options options = destination(given).keys();
    TypeWishes ofFormat = formats.require(options.get(FORMAT)).wishes();
    if (ofFormat.equals(TypeWishes.NONE)) {
      return ofFormat;
    }
    List<Column> former = targets.of(given).former();
    return ofFormat
        .withExcept(options.find(FileSinkKeys.PARTITION_BY).orElse(List.of()))
        .withFormer(former)
        .withFixed(FileSinkKeys.keepsRows(options) ? former : List.of());
  }

  @Override
  public SinkPlan<FileWritePlan> plan(Options options, Schema input, PlanContext context)
      throws IOException {
    return targets.of(options).plan(input, context);
  }

  @Override
  public boolean replacesRows(Options options, FileWritePlan plan, Context context)
      throws IOException {
    return targets.of(options, plan).replacesRows(plan, context);
  }

  @Override
  public Lease prepareAll(List<Planned<FileWritePlan>> tables) throws IOException {
    LeaseGroup leases = new LeaseGroup();
    Lease abandoned = leases;
    try {
      for (Planned<FileWritePlan> table : tables) {
        leases.add(prepare(table.options(), table.plan(), table.context()));
      }
      abandoned = Lease.NONE;
    } finally {
      abandoned.close();
    }
    List<Planned<FileWritePlan>> created =
        tables.stream()
            .filter(
                table ->
                    table.plan().mode() == FolderMode.CREATE && table.plan().terms().amongMany())
            .toList();
    if (!created.isEmpty()) {
      leases.add(() -> Unfinished.clearIfAllLanded(created, targets));
    }
    return leases;
  }

  @Override
  public Lease prepare(Options options, FileWritePlan plan, Context context) throws IOException {
    return targets.of(options, plan).committer().begin(plan);
  }

  @Override
  public BatchWriter<Receipt> write(
      Options options, FileWritePlan plan, Schema schema, TaskContext context) throws IOException {
    Format format = formats.require(plan.table().format());
    BatchWriter<Receipt> files = targets.of(options, plan).write(plan, schema, context);
    return ScreeningWriter.around(files, format, options, plan, schema, context);
  }

  @Override
  public void publish(
      Options options, FileWritePlan plan, List<Receipt> receipts, PublishContext context)
      throws IOException {
    targets.of(options, plan).committer().publish(plan, files(receipts), context);
  }

  /** Folders land in turn, so what one of them would stop for is looked for first. */
  @Override
  public void publishAll(List<Staged<FileWritePlan, Receipt>> tables) throws IOException {
    for (Staged<FileWritePlan, Receipt> table : tables) {
      if (table.plan().terms().presumed() && table.plan().terms().amongMany()) {
        targets
            .folder(new Path(table.plan().target()), table.options())
            .checkPresumed(table.plan(), files(table.receipts()));
      }
    }
    for (Staged<FileWritePlan, Receipt> table : tables) {
      publish(table.options(), table.plan(), table.receipts(), table.context());
    }
  }

  private static List<Written> files(List<Receipt> receipts) {
    return receipts.stream().flatMap(receipt -> receipt.files().stream()).toList();
  }

  @Override
  public boolean settle(Options options, FileWritePlan plan, Context context) throws IOException {
    return targets.of(options, plan).committer().settle(plan, context);
  }

  @Override
  public List<String> cleanup(Options options) throws IOException {
    return targets.of(options).committer().sweep();
  }

  private Destination destination(Options options) {
    return targets.destination(options);
  }
}
