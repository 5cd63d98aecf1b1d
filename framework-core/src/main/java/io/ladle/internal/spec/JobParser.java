package io.ladle.internal.spec;

import io.ladle.api.InvalidJobException;
import io.ladle.api.Problem;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.Risk;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.Source;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Configurable;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.option.Suggestions;
import io.ladle.api.table.TableSink;
import io.ladle.api.table.TableSource;
import io.ladle.api.transform.Transform;
import io.ladle.internal.message.Failures;
import io.ladle.internal.message.Secrets;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.spec.KeyReader.Keys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Turns the plain values of one job into its specification, or reports all its faults. */
public final class JobParser {

  private final Function<Map<String, String>, Setting> settings;
  private final KeyReader reader;
  private Predicate<Class<?>> checked = kind -> true;
  private boolean hasState;
  private boolean sinkKeepsPositions;

  /**
   * A parser for one job.
   *
   * @param settings gives the setting for the job's Hadoop properties
   */
  public JobParser(Function<Map<String, String>, Setting> settings, Variables variables) {
    this.settings = settings;
    reader = new KeyReader(variables);
  }

  /** Reads the sink's keys but does not ask it whether it could write, as suits a preview. */
  public JobParser withoutSinkCheck() {
    checked = kind -> kind != Sink.class;
    return this;
  }

  /** Reads every key but asks no part whether it could work, as suits cleaning up after a run. */
  public JobParser withoutChecks() {
    checked = kind -> false;
    return this;
  }

  /** Lets extensions ask the user, as {@link io.ladle.api.option.Surroundings#ask} says. */
  public JobParser asking(BiFunction<String, BooleanSupplier, Optional<String>> user) {
    reader.asking(user);
    return this;
  }

  /** The secrets that have been read. */
  public Secrets secrets() {
    return reader.secrets();
  }

  /**
   * Reads some keys of one part of a job, and passes over the others.
   *
   * @param check finds further faults in the keys, if each is valid
   */
  public Options parseSome(
      Map<String, Object> job,
      Map<?, ?> part,
      Configurable extension,
      List<Option<?>> options,
      BiConsumer<Options, Problems> check) {
    Keys keys = reader.open("$.source", part, providers(job)).orElseThrow();
    if (keys.read(options) && keys.complete(extension)) {
      check.accept(keys.options(), (key, message) -> reader.fault("$.source." + key, message));
    } else {
      keys.refuseSlips();
    }
    refuseFaults();
    return keys.options();
  }

  private void refuseFaults() {
    if (!reader.problems().isEmpty()) {
      throw Failures.forUser(new InvalidJobException(reader.problems()), secrets());
    }
  }

  /** Checks the job, which is called {@code defaultName} unless it has a name. */
  public JobSpec parse(Map<String, Object> json, String defaultName) {
    Keys job = reader.open("$", json, providers(json)).orElseThrow();
    job.take("$schema");
    job.read(JobKeys.all());
    Options top = job.options();
    Setting setting = settings.apply(top.get(JobKeys.HADOOP));

    Optional<Object> plainSource = job.require("source", () -> "It says where the rows come from.");
    TableKeys tables =
        new TableKeys(plainSource.orElse(null) instanceof Map<?, ?> keys ? keys : Map.of());
    Optional<JobSpec.Part> source =
        plainSource.flatMap(
            plain ->
                part(
                    "$.source",
                    plain instanceof Map ? tables.source() : plain,
                    Source.class,
                    setting));
    List<JobSpec.Part> transforms =
        job.take("transforms").map(plain -> transforms("$", plain, setting)).orElse(List.of());
    Variables given = reader.variables();
    if (source.map(setting::readsMany).orElse(true)) {
      reader.keepTableReferences();
    }
    hasState = top.has(JobKeys.STATE);
    Optional<Object> plainSink = job.require("sink", () -> "It says where the rows go.");
    Optional<JobSpec.Part> sink =
        plainSink.flatMap(plain -> sink("$.sink", plain, source, setting));
    Map<String, JobSpec.Parts> each = new LinkedHashMap<>();
    if (reader.problems().isEmpty()
        && tables.each().isPresent()
        && plainSink.orElseThrow() instanceof Map<?, ?> sinkKeys) {
      Common common =
          new Common(
              new JobSpec.Parts(source.orElseThrow(), transforms, sink.orElseThrow()),
              tables.source(),
              sinkKeys,
              given,
              setting);
      object(TableKeys.PATH, tables.each().get())
          .forEach(
              (table, own) ->
                  table(TableKeys.PATH + "." + table, own, common)
                      .ifPresent(parts -> each.put(table.toString(), parts)));
    }
    Set<Risk> allow = allowed(top, setting.hadoop());
    int retries = retries(top, setting.hadoop());
    job.refuseRest();

    refuseFaults();
    return new JobSpec(
        top.find(JobKeys.NAME).orElse(defaultName),
        source.orElseThrow(),
        transforms,
        sink.orElseThrow(),
        number(top, JobKeys.TASKS),
        rejects(top),
        new JobSpec.Limits(
            number(top.get(JobKeys.LIMITS), JobKeys.CONNECTIONS),
            number(top.get(JobKeys.LIMITS), JobKeys.ROWS_PER_SECOND)),
        top.find(JobKeys.STATE),
        top.get(JobKeys.HADOOP),
        allow,
        retries,
        each,
        List.of(),
        false);
  }

  /** The job's own parts, checked and as they are written. */
  private record Common(
      JobSpec.Parts parts,
      Map<?, ?> source,
      Map<?, ?> sink,
      Variables variables,
      Setting setting) {}

  /** Reads one entry of {@code tables.each}. */
  private Optional<JobSpec.Parts> table(String path, Object plain, Common job) {
    Setting setting = job.setting();
    Map<Object, Object> own = object(path, plain);
    Optional<Object> ownTransforms = TableKeys.take(own, "transforms");
    Map<Object, Object> ownSink =
        TableKeys.take(own, "sink").map(keys -> object(path + ".sink", keys)).orElse(Map.of());
    Source<?, ?> reads = setting.source(job.parts().source().type());
    Sink<?, ?> writes = setting.sink(job.parts().sink().type());
    reader.use(job.variables());
    Optional<JobSpec.Part> source =
        part(
            path,
            TableKeys.lay(
                job.source(),
                own,
                declared(reads, job.parts().source()),
                key -> reads instanceof TableSource<?, ?> many && many.variesByTable(key),
                (key, message) -> reader.fault(path + "." + key, message)),
            Source.class,
            setting);
    List<JobSpec.Part> transforms =
        ownTransforms.map(list -> transforms(path, list, setting)).orElse(job.parts().transforms());
    reader.keepTableReferences();
    return sink(
            path + ".sink",
            TableKeys.lay(
                job.sink(),
                ownSink,
                declared(writes, job.parts().sink()),
                key -> !(writes instanceof TableSink many) || many.variesByTable(key),
                (key, message) -> reader.fault(path + ".sink." + key, message)),
            source,
            setting)
        .flatMap(sink -> source.map(read -> new JobSpec.Parts(read, transforms, sink)));
  }

  private static List<Option<?>> declared(Configurable extension, JobSpec.Part part) {
    return Stream.concat(
            extension.options().stream(),
            extension.furtherOptions(part.options()).orElse(List.of()).stream())
        .toList();
  }

  private Map<Object, Object> object(String path, Object plain) {
    if (plain instanceof Map<?, ?> keys) {
      return new LinkedHashMap<>(keys);
    }
    reader.fault(path, "expected an object in braces");
    return new LinkedHashMap<>();
  }

  private Optional<JobSpec.Part> sink(
      String path, Object plain, Optional<JobSpec.Part> source, Setting setting) {
    sinkKeepsPositions = !hasState && source.flatMap(setting::incremental).isPresent();
    return part(path, plain, Sink.class, setting);
  }

  private int retries(Options top, Configuration hadoop) {
    try {
      JobKeys.firstPause(hadoop);
    } catch (IllegalArgumentException malformed) {
      reader.fault(JobKeys.PAUSE_PROPERTY, "expected a time, such as 500ms or 10s");
    }
    try {
      int ofSite =
          JobKeys.RETRIES.read(hadoop.getInt(JobKeys.RETRIES_PROPERTY, JobSpec.DEFAULT_RETRIES));
      return top.has(JobKeys.RETRIES) ? top.get(JobKeys.RETRIES) : ofSite;
    } catch (IllegalArgumentException malformed) {
      reader.fault(JobKeys.RETRIES_PROPERTY, "expected a whole number from 0 to 100");
      return 0;
    }
  }

  private Set<Risk> allowed(Options top, Configuration hadoop) {
    Set<Risk> allow = new HashSet<>(top.get(JobKeys.ALLOW));
    try {
      allow.addAll(JobKeys.ALLOW.read(List.of(hadoop.getTrimmedStrings(JobKeys.ALLOW_PROPERTY))));
    } catch (IllegalArgumentException unknown) {
      reader.fault(JobKeys.ALLOW_PROPERTY, String.valueOf(unknown.getMessage()));
    }
    return allow;
  }

  /** The configuration in which a Hadoop property finds a credential: its siblings name where. */
  private Configuration providers(Map<String, Object> json) {
    String key = "hadoop.security.credential.provider.path";
    return settings
        .apply(
            json.get("hadoop") instanceof Map<?, ?> given && given.get(key) instanceof String path
                ? Map.of(key, path)
                : Map.of())
        .hadoop();
  }

  private static OptionalInt number(Options options, Option<Integer> key) {
    return options.find(key).map(OptionalInt::of).orElse(OptionalInt.empty());
  }

  private static Optional<JobSpec.Rejects> rejects(Options top) {
    Options keys = top.get(JobKeys.REJECTS);
    return top.has(JobKeys.REJECTS)
        ? Optional.of(
            new JobSpec.Rejects(keys.get(JobKeys.REJECTS_MAX), keys.get(JobKeys.REJECTS_PATH)))
        : Optional.empty();
  }

  private List<JobSpec.Part> transforms(String owner, Object plain, Setting setting) {
    if (!(plain instanceof List<?> items)) {
      reader.fault(owner + ".transforms", "expected a list in brackets");
      return List.of();
    }
    List<JobSpec.Part> parts = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      part(owner + ".transforms[" + i + "]", items.get(i), Transform.class, setting)
          .ifPresent(parts::add);
    }
    return parts;
  }

  private Optional<JobSpec.Part> part(
      String path, Object plain, Class<? extends Configurable> kind, Setting setting) {
    return reader
        .open(path, plain, setting.hadoop())
        .flatMap(
            keys ->
                extension(path, keys, kind, setting.extensions())
                    .map(extension -> configure(path, keys, extension, kind)));
  }

  private Optional<? extends Configurable> extension(
      String path, Keys keys, Class<? extends Configurable> kind, Extensions extensions) {
    int before = reader.problems().size();
    Optional<String> type =
        keys.require(
                "type", () -> "It is one of " + String.join(", ", extensions.names(kind)) + ".")
            .map(plain -> keys.resolve(path + ".type", plain, false).toString().strip());
    Optional<? extends Configurable> found = type.flatMap(name -> extensions.named(kind, name));
    if (type.isEmpty()) {
      keys.refuseSlips();
    } else if (found.isEmpty() && reader.problems().size() == before) {
      reader.fault(
          path + ".type",
          "unknown type \"%s\"; %s%s"
              .formatted(
                  type.get(),
                  Suggestions.advice(type.get(), extensions.names(kind), "types"),
                  extensions.faultNote()));
    }
    return found;
  }

  private JobSpec.Part configure(String path, Keys keys, Configurable extension, Class<?> kind) {
    boolean complete = keys.read(extension.options()) && keys.complete(extension);
    Optional<List<Option<?>>> further =
        complete ? extension.furtherOptions(keys.options()) : Optional.empty();
    if (further.isPresent()) {
      complete = keys.read(further.get());
      keys.refuseRest();
    } else {
      keys.refuseSlips();
    }
    Options options =
        complete && sinkKeepsPositions && extension instanceof PositionKeeper keeper
            ? keeper.forIncrements(
                keys.options(), (key, message) -> reader.fault(path + "." + key, message))
            : keys.options();
    if (complete && checked.test(kind)) {
      List<String> refused = reader.problems().stream().map(Problem::path).toList();
      Problems faults =
          (key, message) -> {
            // A key that is misspelt, or whose value was refused, has its one fault already.
            if (!keys.isMisspelt(key) && !refused.contains(path + "." + key)) {
              reader.fault(path + "." + key, message);
            }
          };
      if (path.startsWith(TableKeys.PATH) && extension instanceof TableSource<?, ?> many) {
        many.checkTable(options, faults);
      } else {
        extension.check(options, faults);
      }
    }
    return new JobSpec.Part(extension.name(), options);
  }
}
