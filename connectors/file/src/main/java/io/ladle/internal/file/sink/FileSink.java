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
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.ReadableSink;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.format.Format;
import io.ladle.api.job.JobSpec;
import io.ladle.api.merge.Merging;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.plugin.Installed;
import io.ladle.api.position.PositionStore;
import io.ladle.api.table.JointSink;
import io.ladle.api.table.TableReferences;
import io.ladle.api.table.TableSink;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Partitions;
import io.ladle.internal.file.Pipes;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Writes a folder or a single file, which it publishes whole or not at all, or else a pipe. */
public final class FileSink
    implements JointSink<FileSink.Plan, FileSink.Receipt>, TableSink, PositionKeeper, ReadableSink {

  private final Configuration configuration;
  private final Formats formats;
  private final TargetRules rules;

  /** The runs of this process that have given a pipe all their rows. */
  private final Set<String> piped = ConcurrentHashMap.newKeySet();

  /**
   * What the tasks and the publisher share.
   *
   * @param target the folder or file, with its scheme, or the pipe
   * @param workspace the run's hidden folder
   * @param sync whether the files must be on disk before the commit, since others go with it
   * @param table how the new files are written
   * @param basis for a merge, a hash of the list of files that it reads, or empty if there are none
   * @param terms what the run may do to the folder that it finds
   * @param kind what the target is; the plans in older state files have none, and mean a folder
   * @param stamp the time that an incremental run gives to its single file, or 0
   */
  public record Plan(
      String target,
      String workspace,
      FolderMode mode,
      FileNames names,
      boolean sync,
      Manifest.Table table,
      String basis,
      Terms terms,
      TargetKind kind,
      long stamp)
      implements Merging {
    public Plan {
      kind = Objects.requireNonNullElse(kind, TargetKind.FOLDER);
    }

    /** The plan for a folder. */
    Plan(
        String target,
        String workspace,
        FolderMode mode,
        FileNames names,
        boolean sync,
        Manifest.Table table,
        String basis,
        Terms terms) {
      this(target, workspace, mode, names, sync, table, basis, terms, TargetKind.FOLDER, 0);
    }

    @Override
    public List<String> mergeKey() {
      return mode == FolderMode.MERGE ? table.key() : List.of();
    }

    @Override
    public Optional<JobSpec.Part> storedRows() {
      Map<String, Object> keys = new LinkedHashMap<>(table.options());
      keys.putAll(Map.of("path", target, "format", table.format(), "maxValueSize", "1GB"));
      return basis.isEmpty()
          ? Optional.empty()
          : Optional.of(new JobSpec.Part("file", Options.of(keys)));
    }
  }

  /**
   * One file of an attempt.
   *
   * @param staged its name in the workspace
   * @param name its path in the target, which no other run gives
   */
  public record Written(String staged, String name, long bytes, long rows) {}

  /** One attempt's files. */
  public record Receipt(List<Written> files) {}

  public FileSink(Configuration configuration, Installed extensions) {
    this.configuration = configuration;
    formats = new Formats(extensions);
    rules = new TargetRules(formats);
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
  public Class<Plan> planType() {
    return Plan.class;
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
    if (options.has(FileSinkKeys.REPLACE) && options.get(MODE) != FolderMode.OVERWRITE) {
      problems.add(FileSinkKeys.REPLACE.name(), "goes only with \"mode\": \"overwrite\"");
    } else if (options.find(FileSinkKeys.REPLACE).equals(Optional.of(OverwriteScope.PARTITIONS))
        && options.find(FileSinkKeys.PARTITION_BY).orElse(List.of()).isEmpty()) {
      problems.add(FileSinkKeys.REPLACE.name(), "there are no partitions; set \"partitionBy\" too");
    }
    if (!Locations.checkScheme(options.get(PATH), configuration, problems)) {
      return;
    }
    try {
      Optional<String> refusal = Optional.empty();
      if (destination.kind() == TargetKind.FOLDER) {
        Path target = target(options);
        refusal =
            rules.refusal(
                target.getFileSystem(configuration), target, options.get(MODE), Terms.of(options));
      } else if (found.isPresent()) {
        destination.check(given, found.get(), formats, problems);
        refusal = destination.kind() == TargetKind.FILE ? single(options).refusal() : refusal;
      }
      refusal.ifPresent(reason -> problems.add(PATH.name(), reason));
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
    Path target = target(options);
    FileSystem fs = target.getFileSystem(configuration);
    TargetKind kind = destination(options).kind();
    boolean grows = kind == TargetKind.FILE && options.get(MODE) == FolderMode.APPEND;
    return kind == TargetKind.FOLDER
        ? new FolderPositions(fs, target, rules)
        : new NoPositions(fs, grows ? Optional.of(target) : Optional.empty());
  }

  @Override
  public Options readBack(Options options, Options origin, boolean oneOfMany) {
    Destination destination = destination(options);
    if (destination.kind() == TargetKind.PIPE) {
      throw new InvalidJobException(
          "$.sink.path",
          "what goes to a pipe cannot be read back; to verify the rows, write a file");
    }
    Options keys =
        ReadableSink.super.readBack(
            destination.kind() == TargetKind.FOLDER ? options : destination.keys(),
            origin,
            oneOfMany);
    if (destination.kind() == TargetKind.FILE) {
      // No manifest says how it was written.
      for (Map.Entry<String, String> key :
          formats.require(keys.get(FORMAT)).readBack(keys).entrySet()) {
        keys = keys.with(key.getKey(), key.getValue());
      }
    }
    return keys;
  }

  @Override
  public boolean needsOneTask(Options options) {
    Destination destination = destination(options);
    return destination.kind() == TargetKind.PIPE
        || (destination.kind() == TargetKind.FILE
            && formats
                .require(destination.keys().get(FORMAT))
                .joiner(destination.keys())
                .isEmpty());
  }

  @Override
  public List<String> key(Options options) {
    return options.find(FileSinkKeys.KEY).orElse(List.of());
  }

  @Override
  public List<URI> outputs(Options options) throws IOException {
    return isPipe(options) ? List.of() : List.of(target(options).toUri());
  }

  @Override
  public boolean matchesKeys(Options options) {
    return options.get(FileSinkKeys.MODE) == FolderMode.MERGE;
  }

  @Override
  public Optional<List<String>> replacesBy(Options options, Context context) {
    return options.get(MODE) == FolderMode.MERGE
        ? Optional.of(options.find(FileSinkKeys.KEY).orElse(List.of()))
        : Optional.empty();
  }

  @Override
  public void recover(Options options) throws IOException {
    Path target = target(options);
    if (!target.isRoot() && !isPipe(options)) {
      Recovery recovery = new Recovery(target.getFileSystem(configuration), target);
      recovery.sweep();
      recovery.awaitTarget();
    }
  }

  @Override
  public List<Column> expected(Options options, Context context) throws IOException {
    if (!FileSinkKeys.keepsRows(options) || isPipe(options)) {
      return List.of();
    }
    Path target = target(options);
    return DataFolder.read(target.getFileSystem(configuration), target).manifest().stream()
        .flatMap(manifest -> manifest.table().schema().columns().stream())
        .map(column -> new Column(column.name(), column.type(), true, column.origin()))
        .toList();
  }

  @Override
  public SinkPlan<Plan> plan(Options options, Schema input, PlanContext context)
      throws IOException {
    Destination destination = destination(options);
    Options keys = destination.keys();
    return switch (destination.kind()) {
      case FOLDER ->
          new FolderPlanner(configuration, formats, target(keys), keys, context).plan(input);
      case FILE -> single(keys).plan(input, context);
      case PIPE ->
          PipeWriter.plan(
              Pipes.isStandardOutput(keys.get(PATH)) ? "-" : Locations.show(target(keys)),
              formats.require(keys.get(FORMAT)),
              keys,
              input,
              context);
    };
  }

  @Override
  public boolean replacesRows(Options options, Plan plan, Context context) throws IOException {
    if (plan.kind() != TargetKind.FOLDER) {
      return plan.mode() == FolderMode.OVERWRITE
          && single(options, plan).hasRows(plan.table().schema(), context);
    }
    Path target = new Path(plan.target());
    FileSystem fs = target.getFileSystem(configuration);
    return plan.mode() == FolderMode.OVERWRITE
        && plan.terms().replace() == OverwriteScope.ALL
        && Inventory.of(fs, DataFolder.read(fs, target)).hasRows();
  }

  @Override
  public Lease prepareAll(List<Planned<Plan>> tables) throws IOException {
    LeaseGroup leases = new LeaseGroup();
    Lease abandoned = leases;
    try {
      for (Planned<Plan> table : tables) {
        leases.add(prepare(table.options(), table.plan(), table.context()));
      }
      abandoned = Lease.NONE;
    } finally {
      abandoned.close();
    }
    List<Planned<Plan>> created =
        tables.stream()
            .filter(
                table ->
                    table.plan().mode() == FolderMode.CREATE && table.plan().terms().amongMany())
            .toList();
    if (!created.isEmpty()) {
      leases.add(() -> finishCreating(created));
    }
    return leases;
  }

  /** Once every table has landed, no later run may create one of them again. */
  private void finishCreating(List<Planned<Plan>> tables) throws IOException {
    Map<Workspace, DataFolder> landed = new LinkedHashMap<>();
    for (Planned<Plan> table : tables) {
      Workspace run = workspace(table.plan());
      DataFolder folder = DataFolder.read(run.fs(), new Path(table.plan().target()));
      if (!Recovery.isCommitted(folder, run)) {
        return;
      }
      landed.put(run, folder);
    }
    for (Map.Entry<Workspace, DataFolder> table : landed.entrySet()) {
      Unfinished.clear(table.getKey(), table.getValue());
    }
  }

  @Override
  public Lease prepare(Options options, Plan plan, Context context) throws IOException {
    if (plan.kind() == TargetKind.PIPE) {
      return Lease.NONE;
    }
    Workspace run = workspace(plan);
    new Recovery(run.fs(), new Path(plan.target())).sweep();
    return run.begin(new Path(plan.target()));
  }

  @Override
  public BatchWriter<Receipt> write(Options options, Plan plan, Schema schema, TaskContext context)
      throws IOException {
    Manifest.Table table = plan.table();
    Format format = formats.require(table.format());
    if (plan.kind() == TargetKind.PIPE) {
      return new PipeWriter(plan, format, keys(options, plan), context);
    }
    Options keys =
        plan.kind() == TargetKind.FILE
            ? single(options, plan).partKeys(context.task())
            : keys(options, plan);
    PartWriter parts = new PartWriter(workspace(plan), format, keys, plan, context);
    if (!table.partitionBy().isEmpty()) {
      return new PartitionWriter(parts, schema, table, context);
    }
    return schema.names().equals(table.schema().names())
        ? parts
        : new ReorderingWriter(parts, schema, table.schema());
  }

  @Override
  public void publish(Options options, Plan plan, List<Receipt> receipts, PublishContext context)
      throws IOException {
    switch (plan.kind()) {
      case FOLDER ->
          new FolderPublisher(workspace(plan), new Path(plan.target()), plan, rules, context.move())
              .publish(files(receipts));
      case FILE ->
          new FilePublisher(workspace(plan), single(options, plan), plan)
              .publish(files(receipts), context);
      case PIPE -> piped.add(context.runId());
    }
  }

  /** Folders land in turn, so what one of them would stop for is looked for first. */
  @Override
  public void publishAll(List<Staged<Plan, Receipt>> tables) throws IOException {
    for (Staged<Plan, Receipt> table : tables) {
      if (table.plan().terms().presumed() && table.plan().terms().amongMany()) {
        Workspace run = workspace(table.plan());
        Path target = new Path(table.plan().target());
        DataFolder folder = DataFolder.read(run.fs(), target);
        if (!Recovery.isCommitted(folder, run)) {
          Replacement.checkPresumed(
              target, Inventory.of(run.fs(), folder), table.plan(), files(table.receipts()));
        }
      }
    }
    for (Staged<Plan, Receipt> table : tables) {
      publish(table.options(), table.plan(), table.receipts(), table.context());
    }
  }

  private static List<Written> files(List<Receipt> receipts) {
    return receipts.stream().flatMap(receipt -> receipt.files().stream()).toList();
  }

  @Override
  public boolean settle(Options options, Plan plan, Context context) throws IOException {
    if (plan.kind() == TargetKind.PIPE) {
      return piped.contains(context.runId());
    }
    Workspace run = workspace(plan);
    Recovery recovery = new Recovery(run.fs(), new Path(plan.target()));
    boolean committed = recovery.resolve(run) || FilePublisher.isStamped(run.fs(), plan);
    try {
      run.remove(new Path(plan.target()));
    } catch (IOException e) {
      // The outcome stands. What remains is hidden, and the next run removes it.
      return committed;
    }
    return committed;
  }

  @Override
  public List<String> cleanup(Options options) throws IOException {
    Path target = target(options);
    return target.isRoot() || isPipe(options)
        ? List.of()
        : new Recovery(target.getFileSystem(configuration), target).sweep();
  }

  private Destination destination(Options options) {
    return Destination.of(options, formats, configuration);
  }

  private boolean isPipe(Options options) throws IOException {
    return Pipes.isWritable(options.get(PATH), configuration);
  }

  private Options keys(Options options, Plan plan) {
    return Destination.of(plan.kind(), plan.table().format(), options, formats).keys();
  }

  private SingleFile single(Options keys) throws IOException {
    return new SingleFile(configuration, target(keys), formats.require(keys.get(FORMAT)), keys);
  }

  /** Only the plan has the whole path, since a task has another working folder. */
  private SingleFile single(Options options, Plan plan) {
    return new SingleFile(
        configuration,
        new Path(plan.target()),
        formats.require(plan.table().format()),
        keys(options, plan));
  }

  private Path target(Options options) throws IOException {
    return Locations.qualify(options.get(PATH), configuration);
  }

  private Workspace workspace(Plan plan) throws IOException {
    Path root = new Path(plan.workspace());
    return new Workspace(root.getFileSystem(configuration), root);
  }
}
