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
import io.ladle.api.job.JobSpec;
import io.ladle.api.merge.Merging;
import io.ladle.api.merge.Removal;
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
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Partitions;
import io.ladle.internal.file.S3Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Writes a folder or a single file, which it publishes whole or not at all, or else a pipe. */
public final class FileSink implements FolderSink<FileSink.Plan, FileSink.Receipt> {

  private final Configuration configuration;
  private final Formats formats;
  private final Targets targets;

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
   * @param formatKeys the format's keys with which new files have the types of the stored ones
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
      long stamp,
      Map<String, String> formatKeys)
      implements Merging {
    public Plan {
      kind = Objects.requireNonNullElse(kind, TargetKind.FOLDER);
      formatKeys = Objects.requireNonNullElse(formatKeys, Map.of());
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
      this(
          target,
          workspace,
          mode,
          names,
          sync,
          table,
          basis,
          terms,
          TargetKind.FOLDER,
          0,
          Map.of());
    }

    Plan withFormatKeys(Map<String, String> keys) {
      return new Plan(target, workspace, mode, names, sync, table, basis, terms, kind, stamp, keys);
    }

    Options matching(Options given) {
      Map<String, Object> keys = new LinkedHashMap<>(given.asMap());
      keys.putAll(formatKeys);
      return Options.of(keys);
    }

    /** The id of the run, with which its workspace's name ends. */
    String runId() {
      return workspace.substring(workspace.length() - Workspace.RUN_ID_LENGTH);
    }

    @Override
    public List<String> mergeKey() {
      return mode == FolderMode.MERGE ? table.key() : List.of();
    }

    @Override
    public Removal removal() {
      return terms.removal();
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
    if (mirrors(options)) {
      if (options.find(FileSinkKeys.REPLACE).equals(Optional.of(OverwriteScope.PARTITIONS))) {
        problems.add(
            FileSinkKeys.REPLACE.name(),
            "can only be \"all\" for a mirror; to replace partitions, use overwrite");
      }
    } else if (options.has(FileSinkKeys.REPLACE) && options.get(MODE) != FolderMode.OVERWRITE) {
      problems.add(
          FileSinkKeys.REPLACE.name(), "goes only with \"mode\": \"overwrite\" or \"mirror\"");
    } else if (options.find(FileSinkKeys.REPLACE).equals(Optional.of(OverwriteScope.PARTITIONS))
        && options.find(FileSinkKeys.PARTITION_BY).orElse(List.of()).isEmpty()) {
      problems.add(FileSinkKeys.REPLACE.name(), "there are no partitions; set \"partitionBy\" too");
    }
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
  public SinkPlan<Plan> plan(Options options, Schema input, PlanContext context)
      throws IOException {
    return targets.of(options).plan(input, context);
  }

  @Override
  public boolean replacesRows(Options options, Plan plan, Context context) throws IOException {
    return targets.of(options, plan).replacesRows(plan, context);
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
    Map<FolderTarget, DataFolder> landed = new LinkedHashMap<>();
    for (Planned<Plan> table : tables) {
      FolderTarget target = targets.folder(new Path(table.plan().target()), table.options());
      DataFolder folder = target.read();
      if (!folder.hasCommitOf(table.plan().runId())) {
        return;
      }
      landed.put(target, folder);
    }
    for (Map.Entry<FolderTarget, DataFolder> table : landed.entrySet()) {
      Unfinished.clear(table.getKey().committer(), table.getValue());
    }
  }

  @Override
  public Lease prepare(Options options, Plan plan, Context context) throws IOException {
    return targets.of(options, plan).committer().begin(plan);
  }

  @Override
  public BatchWriter<Receipt> write(Options options, Plan plan, Schema schema, TaskContext context)
      throws IOException {
    Format format = formats.require(plan.table().format());
    BatchWriter<Receipt> files = targets.of(options, plan).write(plan, schema, context);
    return ScreeningWriter.around(files, format, options, plan, schema, context);
  }

  @Override
  public void publish(Options options, Plan plan, List<Receipt> receipts, PublishContext context)
      throws IOException {
    targets.of(options, plan).committer().publish(plan, files(receipts), context);
  }

  /** Folders land in turn, so what one of them would stop for is looked for first. */
  @Override
  public void publishAll(List<Staged<Plan, Receipt>> tables) throws IOException {
    for (Staged<Plan, Receipt> table : tables) {
      if (table.plan().terms().presumed() && table.plan().terms().amongMany()) {
        targets
            .folder(new Path(table.plan().target()), table.options())
            .checkPresumed(table.plan(), files(table.receipts()));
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
