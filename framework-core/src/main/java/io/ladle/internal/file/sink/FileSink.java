package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.internal.convert.BatchConverter;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.message.Suggestions;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Writes a folder of files, and publishes it whole or not at all. */
public final class FileSink implements Sink<FileSink.Plan, FileSink.Receipt> {
  private static final Option<String> PATH =
      Locations.option("The folder to write, on any Hadoop file system.");
  private static final Option<String> FORMAT =
      Option.text("format", "The files' format.").orElse("parquet");
  private static final Option<Mode> MODE =
      Option.choice("mode", "What becomes of data that is there already.", Mode.class)
          .orElse(Mode.CREATE);
  private static final Option<List<String>> KEY =
      Option.textList("key", "The primary key to store with the files; by default the source's.");

  /** The schemes of stores that rename by copying. */
  private static final Set<String> OBJECT_STORES =
      Set.of("s3", "s3a", "s3n", "gs", "wasb", "wasbs", "oss", "cosn", "obs", "tos", "swift");

  private final Configuration configuration;
  private final Formats formats;
  private final TargetRules rules;

  /**
   * What the tasks and the publisher share.
   *
   * @param target the folder, with its scheme
   * @param workspace the run's hidden folder
   * @param sync whether the files must be on disk before the commit, since others go with it
   * @param readBack the format's keys that read the files
   */
  public record Plan(
      String target,
      String workspace,
      Mode mode,
      boolean sync,
      String format,
      Map<String, String> readBack,
      List<Manifest.Field> columns,
      List<String> key) {}

  /**
   * One attempt's file.
   *
   * @param staged its name in the workspace
   * @param part what it is published as
   */
  public record Receipt(String staged, Manifest.Part part) {}

  public FileSink(Configuration configuration, Extensions extensions) {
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
    return "Writes a folder of files, whole or not at all";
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
    return List.of(PATH, FORMAT, MODE, KEY);
  }

  @Override
  public Optional<List<Option<?>>> furtherOptions(Options options) {
    return formats.find(options.get(FORMAT)).map(Format::writeOptions);
  }

  @Override
  public void check(Options options, Problems problems) {
    formats
        .find(options.get(FORMAT))
        .ifPresentOrElse(
            format -> format.checkWrite(options, problems),
            () -> problems.add(FORMAT.name(), formats.unknown(options.get(FORMAT))));
    if (!Locations.checkScheme(options.get(PATH), configuration, problems)) {
      return;
    }
    try {
      Path target = target(options);
      rules
          .refusal(target.getFileSystem(configuration), target, options.get(MODE))
          .ifPresent(refusal -> problems.add(PATH.name(), refusal));
    } catch (IOException e) {
      // A file system that fails is no fault of the job: planning meets it again, and reports it.
      return;
    }
  }

  @Override
  public List<Column> expected(Options options, Context context) throws IOException {
    if (options.get(MODE) != Mode.APPEND) {
      return List.of();
    }
    Path target = target(options);
    return DataFolder.read(target.getFileSystem(configuration), target).manifest().stream()
        .flatMap(manifest -> manifest.schema().columns().stream())
        .map(column -> new Column(column.name(), column.type(), true, column.origin()))
        .toList();
  }

  @Override
  public SinkPlan<Plan> plan(Options options, Schema input, PlanContext context)
      throws IOException {
    Path target = target(options);
    FileSystem fs = target.getFileSystem(configuration);
    Mode mode = options.get(MODE);
    Format format = formats.require(options.get(FORMAT));
    refuse(rules.refusal(fs, target, mode), context);
    boolean exists = fs.exists(target);
    Schema schema = new Schema(input.columns(), key(options, input, context));
    if (mode == Mode.APPEND) {
      DataFolder folder = DataFolder.read(fs, target);
      refuse(rules.refusalToAppend(fs, folder, format.name(), format.readBack(options)), context);
      if (folder.manifest().isPresent()) {
        schema = asStored(schema, folder.manifest().get().schema(), target);
      }
    } else if (mode == Mode.OVERWRITE) {
      for (URI read : context.inputs()) {
        if (TargetRules.holds(target, new Path(read))) {
          throw context.invalid(
              PATH.name(), TargetRules.willNotOverwrite(target, "it holds the job's input"));
        }
      }
    }
    Path workspace =
        exists
            ? new Path(target, DataFolder.WORKSPACE + context.runId())
            : new Path(target.getParent(), DataFolder.workspaceBeside(target) + context.runId());
    Plan plan =
        new Plan(
            target.toString(),
            workspace.toString(),
            mode,
            exists && mode == Mode.OVERWRITE,
            format.name(),
            format.readBack(options),
            schema.columns().stream().map(Manifest.Field::of).toList(),
            schema.key());
    return new SinkPlan<>(schema, plan, explain(target, plan, exists, format.suffix(options)));
  }

  private static void refuse(Optional<String> refusal, PlanContext context) {
    if (refusal.isPresent()) {
      throw context.invalid(PATH.name(), refusal.get());
    }
  }

  private static List<String> key(Options options, Schema input, PlanContext context) {
    List<String> key = options.find(KEY).orElse(input.key());
    for (String name : key) {
      if (!input.names().contains(name)) {
        String advice = Suggestions.advice(name, input.names(), "columns");
        throw context.invalid(KEY.name(), "there is no column \"" + name + "\"; " + advice);
      }
    }
    return key;
  }

  /** The input with the types of the files that it joins. */
  private static Schema asStored(Schema input, Schema stored, Path target) {
    String start = "cannot append to " + Locations.show(target);
    if (!input.names().equals(stored.names())) {
      throw new LadleException(
          "%s: it has the columns %s, and the job has %s; select the same ones in the same order"
              .formatted(start, stored.names(), input.names()));
    }
    List<Column> columns = new ArrayList<>();
    for (Column column : input.columns()) {
      DataType type = stored.column(columns.size()).type();
      if (!BatchConverter.canConvert(column.type(), type)) {
        throw new LadleException(
            "%s: its column \"%s\" is %s, which %s cannot become; write to another folder"
                .formatted(start, column.name(), type, column.type()));
      }
      boolean same = type.equals(column.type());
      columns.add(same ? column : new Column(column.name(), type, column.nullable(), null));
    }
    return new Schema(columns, input.key());
  }

  private static Explanation explain(Path target, Plan plan, boolean exists, String suffix) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("format", plan.format());
    facts.put("mode", Option.spelling(plan.mode()));
    facts.put("files", "part-*" + suffix);
    String guarantee =
        exists
            ? "The new files count from one rename of the manifest, and a failure before it leaves"
                + " the old data; a reader that ignores the manifest may see the moment between."
            : "The folder appears whole, by one rename, or not at all.";
    List<String> warnings =
        OBJECT_STORES.contains(target.toUri().getScheme())
            ? List.of(
                "on this object store a rename is a copy: publishing is slow and not atomic, so"
                    + " let only one job at a time use the folder")
            : List.of();
    return new Explanation(Locations.show(target), facts, guarantee, warnings);
  }

  @Override
  public Lease prepare(Options options, Plan plan, Context context) throws IOException {
    Workspace run = workspace(plan);
    new Recovery(run.fs(), new Path(plan.target())).sweep();
    return run.create();
  }

  @Override
  public BatchWriter<Receipt> write(Options options, Plan plan, Schema schema, TaskContext context)
      throws IOException {
    Format format = formats.require(plan.format());
    return new PartWriter(workspace(plan), format, schema, options, plan.sync(), context);
  }

  @Override
  public void publish(Options options, Plan plan, List<Receipt> receipts, PublishContext context)
      throws IOException {
    new Publisher(workspace(plan), new Path(plan.target()), plan, rules).publish(receipts);
  }

  @Override
  public boolean settle(Options options, Plan plan, Context context) throws IOException {
    Workspace run = workspace(plan);
    Recovery recovery = new Recovery(run.fs(), new Path(plan.target()));
    boolean committed = recovery.resolve(run);
    try {
      run.delete(run.root());
    } catch (IOException e) {
      // The outcome stands. What remains is hidden, and the next run removes it.
      return committed;
    }
    return committed;
  }

  @Override
  public List<String> cleanup(Options options) throws IOException {
    Path target = target(options);
    return target.isRoot()
        ? List.of()
        : new Recovery(target.getFileSystem(configuration), target).sweep();
  }

  private Path target(Options options) throws IOException {
    return Locations.qualify(options.get(PATH), configuration);
  }

  private Workspace workspace(Plan plan) throws IOException {
    Path root = new Path(plan.workspace());
    return new Workspace(root.getFileSystem(configuration), root);
  }
}
