package io.ladle.internal.file.source;

import com.google.common.base.CharMatcher;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.IncrementalSource;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.Locator;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Retry;
import io.ladle.api.connector.Risk;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.convert.TypeOverrides;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Suggestions;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.position.Position;
import io.ladle.api.table.TablePatterns;
import io.ladle.api.table.TableSource;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Pipes;
import io.ladle.internal.file.TableFormats;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Reads a file, a folder, a glob or a pipe, in parallel where its format can be cut. */
public final class FileSource
    implements TableSource<FileReadPlan, FileReadPlan.Share>, IncrementalSource {

  private final Configuration configuration;
  private final Formats formats;
  private final ConnectorContext services;
  private final Spools spools;

  /** A source serves one job, so all its tables get the same. */
  private final Instant started = Instant.now();

  public FileSource(ConnectorContext services, Spools spools) {
    this.services = services;
    this.spools = spools;
    configuration = services.hadoop(Configuration.class);
    formats = new Formats(services.installed());
  }

  @Override
  public String name() {
    return "file";
  }

  @Override
  public String description() {
    return "Reads a file, a folder, a glob or a pipe";
  }

  @Override
  public Class<FileReadPlan> planType() {
    return FileReadPlan.class;
  }

  @Override
  public Class<FileReadPlan.Share> splitType() {
    return FileReadPlan.Share.class;
  }

  @Override
  public List<Option<?>> options() {
    return FileSourceKeys.ALL;
  }

  /** Until the files show their format, the keys of any format may stand. */
  @Override
  public Optional<List<Option<?>>> furtherOptions(Options options) {
    Optional<String> named = options.find(FileSourceKeys.FORMAT);
    if (named.isPresent()) {
      return formats.find(named.get()).map(Format::readOptions);
    }
    Map<String, Option<?>> any = new LinkedHashMap<>();
    for (Format format : formats.possibleAt(options.find(FileSourceKeys.PATH).orElse(""))) {
      format.readOptions().stream()
          .filter(option -> !option.isRequired())
          .forEach(option -> any.putIfAbsent(option.name(), option));
    }
    return Optional.of(List.copyOf(any.values()));
  }

  @Override
  public void check(Options options, Problems problems) {
    TypeOverrides.check(FileSourceKeys.TYPES, options, problems);
    TypeOverrides.checkRules(options, problems);
    options
        .find(FileSourceKeys.FORMAT)
        .ifPresent(
            name ->
                formats
                    .find(name)
                    .ifPresentOrElse(
                        format -> format.checkRead(options, problems),
                        () -> problems.add(FileSourceKeys.FORMAT.name(), formats.unknown(name))));
    Locations.checkScheme(options.get(FileSourceKeys.PATH), configuration, problems);
  }

  @Override
  public boolean variesByTable(String key) {
    return !key.equals(FileSourceKeys.PATH.name()) && !key.equals(TablePatterns.KEY.name());
  }

  @Override
  public List<URI> inputs(Options options) throws IOException {
    if (isPipe(options)) {
      return List.of();
    }
    Path path = Locations.qualify(options.get(FileSourceKeys.PATH), configuration);
    return Listing.matches(path.getFileSystem(configuration), path).stream()
        .map(match -> match.getPath().toUri())
        .toList();
  }

  @Override
  public SourcePlan<FileReadPlan, FileReadPlan.Share> plan(Options options, PlanContext context)
      throws IOException {
    return isPipe(options)
        ? planPipe(options, context)
        : plan(
            Locations.qualify(options.get(FileSourceKeys.PATH), configuration), options, context);
  }

  private boolean isPipe(Options options) throws IOException {
    return Pipes.isReadable(options.get(FileSourceKeys.PATH), configuration);
  }

  private SourcePlan<FileReadPlan, FileReadPlan.Share> planPipe(
      Options options, PlanContext context) throws IOException {
    if (isIncremental(options)) {
      throw context.invalid(
          NewFileKeys.GROUP.name(), "a pipe has no files to remember; remove this");
    }
    if (context.threads() == 0) {
      throw context.invalid(FileSourceKeys.PATH.name(), Pipes.ONLY_LOCAL);
    }
    context.limitRetry(Retry.END);
    String given = options.get(FileSourceKeys.PATH);
    Optional<Path> named =
        Pipes.isStandardInput(given)
            ? Optional.empty()
            : Optional.of(Locations.qualify(given, configuration));
    String shown = named.map(Locations::show).orElse("standard input");
    Spools.Spool spool = spools.of(named.map(Locations::local), services, context);
    Lease abandoned = spool.lease();
    try {
      Path saved =
          new Path(
              PipedFile.named(spool.file(), named.map(Path::getName).orElse(""), formats).toUri());
      Listing listing = new Listing(saved.getFileSystem(configuration), saved, shown);
      SourcePlan<FileReadPlan, FileReadPlan.Share> plan =
          new FileReadPlanner(configuration, formats, options, context, listing)
              .plan(shown, started);
      abandoned = Lease.NONE;
      return new SourcePlan<>(
          plan.schema(), plan.shared(), plan.splits(), plan.explanation(), spool.lease());
    } finally {
      abandoned.close();
    }
  }

  @Override
  public Tables<FileReadPlan, FileReadPlan.Share> tables(Options options, PlanContext context)
      throws IOException {
    if (isPipe(options)) {
      throw context.invalid(TablePatterns.KEY.name(), "a pipe holds one table; remove this");
    }
    Path path = Locations.qualify(options.get(FileSourceKeys.PATH), configuration);
    FileSystem fs = path.getFileSystem(configuration);
    if (Locations.status(fs, path).filter(FileStatus::isDirectory).isEmpty()) {
      throw new LadleException(
          "there is no folder "
              + Locations.show(path)
              + " to hold the tables; "
              + advice(fs, path));
    }
    List<FileStatus> entries = new ArrayList<>(Locations.list(fs, path));
    if (entries.stream().anyMatch(DataFolder::isBeside)) {
      entries.addAll(Listing.held(fs, path, "/*"));
    }
    Optional<String> one = TableFormats.around(fs, path);
    if (one.isPresent()) {
      throw new LadleException(
          one.get() + ", and no folder of tables; correct the source's \"path\"");
    }
    return new FolderTables(entries, formats, options, context, this::plan);
  }

  private SourcePlan<FileReadPlan, FileReadPlan.Share> plan(
      Path path, Options options, PlanContext context) throws IOException {
    FileSystem fs = path.getFileSystem(configuration);
    String shown = Locations.show(path);
    List<FileStatus> matches = Listing.matches(fs, path);
    // A glob may match nothing once the files that were loaded have been taken away.
    boolean awaits =
        isIncremental(options) && !aboveGlob(path).equals(path) && fs.exists(aboveGlob(path));
    if (matches.isEmpty() && !awaits) {
      throw new LadleException("there is no file or folder " + shown + "; " + advice(fs, path));
    }
    Listing listing = new Listing(fs, path, matches);
    if (listing.change().isPresent() && !takesChangedFiles(context)) {
      throw new LadleException(
          "%s, so the folder does not have the rows that its manifest lists. Restore it or write it again; or to read it as it is, %s"
              .formatted(listing.change().get(), Risk.CHANGED_FILES.consent()));
    }
    if (isIncremental(options)) {
      String name = readsMany(options) ? path.getName() : "files";
      return new NewFilesPlanner(configuration, formats, options, context)
          .plan(fs, listing, name, shown, started);
    }
    if (listing.entries().isEmpty() && listing.manifest().isEmpty()) {
      throw new LadleException(
          shown + " holds no data file; names that start with _ or . are passed over");
    }
    return new FileReadPlanner(configuration, formats, options, context, listing)
        .plan(shown, started);
  }

  private static Path aboveGlob(Path path) {
    Path above = path;
    while (CharMatcher.anyOf("*?[{").matchesAnyOf(above.toUri().getPath())) {
      above = above.getParent();
    }
    return above;
  }

  @Override
  public boolean isIncremental(Options options) {
    return NewFileKeys.isSet(options);
  }

  @Override
  public Options whole(Options options) {
    return options.without(NewFileKeys.GROUP);
  }

  @Override
  public Map<String, Object> after(String value) {
    return FilesPosition.after(value).values();
  }

  @Override
  public String describe(Position position) {
    return FilesPosition.of(position).describe();
  }

  /** The files that an incremental job reads are those of its merge, whose losses are gaps. */
  private static boolean takesChangedFiles(PlanContext context) {
    return context.allows(Risk.CHANGED_FILES)
        || (context.allows(Risk.GAPS) && context.positions().isPresent());
  }

  private static String advice(FileSystem fs, Path path) throws IOException {
    List<String> neighbours =
        Locations.list(fs, path.getParent()).stream()
            .map(entry -> entry.getPath().getName())
            .filter(name -> !name.equals(path.getName()))
            .toList();
    return Suggestions.closest(path.getName(), neighbours)
        .map(name -> "did you mean \"" + name + "\"?")
        .orElse("correct the source's \"path\"");
  }

  /** Even a folder that Ladle wrote may hold just one day of a table. */
  @Override
  public Coverage coverage(Options options, FileReadPlan plan) {
    return plan.confirmed() ? Coverage.SELECTED : Coverage.UNCONFIRMED;
  }

  @Override
  public BatchReader read(
      Options options,
      FileReadPlan plan,
      Schema schema,
      FileReadPlan.Share share,
      TaskContext context) {
    return new ShareReader(job(options, plan), schema, share.pieces(), context);
  }

  @Override
  public Optional<Locator> locator(Options options, FileReadPlan plan, FileReadPlan.Share share) {
    return Optional.of(ShareReader.locator(job(options, plan), share.pieces()));
  }

  private ShareReader.Job job(Options options, FileReadPlan plan) {
    return new ShareReader.Job(configuration, formats.require(plan.format()), options, plan);
  }
}
