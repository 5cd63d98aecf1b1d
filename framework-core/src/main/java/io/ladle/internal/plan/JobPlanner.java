package io.ladle.internal.plan;

import io.ladle.api.InvalidJobException;
import io.ladle.api.Problem;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.LeaseGroup;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionTracker;
import io.ladle.api.position.Replacing;
import io.ladle.api.table.JobTable;
import io.ladle.api.table.SourceGuard;
import io.ladle.api.table.TablePatterns;
import io.ladle.api.table.TableReferences;
import io.ladle.api.table.TableSink;
import io.ladle.api.table.TableSource;
import io.ladle.internal.spec.Setting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Plans a job. One of a single table is one of many with a single member. */
public final class JobPlanner {

  /** What a plan is for. */
  public enum Purpose {
    /** To say what a run would do. */
    SHOW,
    /** To read the source as a run would. The sink is left unplanned. */
    READ,
    /** To run. The sink first resolves what dead runs left at each target. */
    RUN
  }

  private final JobSpec spec;
  private final Setting setting;
  private final JobScope scope;
  private final RunContext run;

  private final Parallelism parallelism;

  /** The tables whose rows are {@linkplain io.ladle.api.position.Drift#refill all given again}. */
  private final Map<Optional<TableName>, List<String>> refills = new HashMap<>();

  private Function<JobSpec, TablePositionTracker.Lookup> positions =
      table -> name -> Optional.empty();

  public JobPlanner(JobSpec spec, JobScope scope) {
    this.spec = spec;
    this.scope = scope;
    setting = scope.setting();
    run = RunContext.start(spec.rejects().isPresent(), spec.allow(), scope.cancellation());
    parallelism = Parallelism.of(setting.hadoop());
  }

  /** Says where the position of each of the job's tables is found. */
  public JobPlanner startingFrom(Function<JobSpec, TablePositionTracker.Lookup> lookups) {
    positions = lookups;
    return this;
  }

  /**
   * Plans the job.
   *
   * @param rowLimit in a preview, the rows that will be read at most
   */
  public JobPlan plan(Purpose purpose, OptionalInt rowLimit) throws IOException {
    boolean writes = purpose != Purpose.READ;
    LeaseGroup held = new LeaseGroup();
    Lease abandoned = held;
    try {
      Optional<TableSource.Tables<?, ?>> many = pickTables(rowLimit);
      many.ifPresent(held::add);
      List<Member> members = many.isPresent() ? members(many.get()) : List.of(onlyMember(held));
      List<Options> targets = members.stream().map(table -> table.spec().sink().options()).toList();
      Sink<?, ?> sink = setting.sink(spec.sink().type());
      if (purpose == Purpose.RUN) {
        for (Options target : targets) {
          sink.recover(target);
        }
      }
      if (writes && rowLimit.isEmpty() && sink instanceof SourceGuard guard) {
        for (JobSpec.Part source :
            members.stream().map(table -> table.spec().source()).distinct().toList()) {
          guard.guard(source, many.isPresent() ? many.get().names() : List.of(), targets, run);
        }
      }
      Map<Member, TablePositionTracker> trackers = new HashMap<>();
      Map<TableName, PositionTracker> byName = new LinkedHashMap<>();
      for (Member table : members) {
        Optional<TablePositionTracker> tracker = tracker(table, purpose, rowLimit);
        if (tracker.isPresent()) {
          trackers.put(table, tracker.get());
          table.name().ifPresent(name -> byName.put(name, tracker.get()));
        }
      }
      if (many.isPresent()) {
        many.get().begin(byName);
      }
      List<TablePlan> tables = planEach(members, trackers, many.isPresent(), writes, rowLimit);
      int known = refills.size();
      trackers.forEach(
          (table, tracker) ->
              tracker.refillKey().ifPresent(key -> refills.putIfAbsent(table.name(), key)));
      if (refills.size() > known) {
        // One table's keys can change how a sink loads them all.
        abandoned = Lease.NONE;
        held.close();
        return plan(purpose, rowLimit);
      }
      if (many.isPresent()) {
        many.get().endPlanning();
      }
      JobPlan plan = schedule(many.isPresent(), tables, held);
      abandoned = Lease.NONE;
      return plan;
    } finally {
      abandoned.close();
    }
  }

  /** Each of the tables that a run takes, as a job of its own. */
  public List<JobSpec> tables() throws IOException {
    try (TableSource.Tables<?, ?> many = pickTables(OptionalInt.of(0)).orElse(null)) {
      return many == null ? List.of(spec) : members(many).stream().map(Member::spec).toList();
    }
  }

  /** The tables of a job that asks for many, for the caller to close. */
  private Optional<TableSource.Tables<?, ?>> pickTables(OptionalInt rowLimit) throws IOException {
    Options keys = spec.source().options();
    if (setting.source(spec.source().type()) instanceof TableSource<?, ?> source
        && source.readsMany(keys)) {
      return Optional.of(source.tables(keys, ofSource(rowLimit)));
    }
    if (!spec.only().isEmpty()) {
      throw new InvalidJobException(
          "--only", "is for a job of many tables, whose source has \"tables\"");
    }
    return Optional.empty();
  }

  private PlanContext ofSource(OptionalInt rowLimit) {
    return new PartContext("$.source", run, spec, setting, true, rowLimit);
  }

  /** One of the job's tables, as a job and a run of its own. */
  private record Member(
      Optional<TableName> name,
      JobSpec spec,
      List<PlannedPart> transforms,
      RunContext run,
      TablePlanner.SourcePlanner source) {}

  private Member onlyMember(LeaseGroup held) {
    return new Member(
        Optional.empty(),
        refills.isEmpty()
            ? spec
            : spec.with(
                spec.name(), spec.source().options(), refilling(Optional.empty(), spec.sink())),
        scope.secrets().freezeTransforms(spec, Optional.empty()),
        run,
        context -> {
          SourcePlan<?, ?> plan =
              setting.source(spec.source().type()).plan(spec.source().options(), context);
          held.add(plan.lease());
          return plan;
        });
  }

  private Options refilling(Optional<TableName> table, JobSpec.Part sink) {
    List<String> key = refills.get(table);
    return key != null && setting.sink(sink.type()) instanceof PositionKeeper keeper
        ? keeper.forRefill(sink.options(), key).orElseThrow()
        : sink.options();
  }

  private List<Member> members(TableSource.Tables<?, ?> tables) throws IOException {
    List<JobTable> all = tables.all().orElseGet(() -> chooseAmong(tables.names()));
    List<JobTable> taken = all.stream().filter(JobTable::taken).toList();
    List<Options> targets = sinkKeys(taken);
    boolean oneSchema = all.stream().map(table -> table.name().schema()).distinct().count() == 1;
    List<Member> members = new ArrayList<>();
    for (JobTable table : taken) {
      TableName name = table.name();
      JobSpec.Parts own = partsOf(table);
      members.add(
          new Member(
              Optional.of(name),
              spec.withParts(own, spec.each())
                  .with(
                      oneSchema ? name.name() : name.toString(),
                      own.source().options(),
                      targets.get(members.size())),
              scope.secrets().freezeTransforms(spec, table.entry()),
              run.sibling(),
              context -> tables.plan(name, context)));
    }
    return members;
  }

  private List<JobTable> chooseAmong(List<TableName> names) {
    return TablePatterns.choose(
        spec.source().options(),
        names.stream()
            .map(name -> new TablePatterns.Candidate(name, List.of(name.toString()), true, true))
            .toList(),
        ofSource(OptionalInt.empty()));
  }

  private JobSpec.Parts partsOf(JobTable table) {
    return table.entry().map(spec.each()::get).orElse(spec.parts());
  }

  /** Plans them all, so that one refusal names the faults of every table. */
  private List<TablePlan> planEach(
      List<Member> members,
      Map<Member, TablePositionTracker> trackers,
      boolean many,
      boolean writes,
      OptionalInt rowLimit)
      throws IOException {
    List<TablePlan> plans = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    boolean movesPositions =
        members.stream().anyMatch(table -> setting.incremental(table.spec().source()).isPresent());
    for (Member table : members) {
      try {
        TablePlan plan =
            new TablePlanner(
                    table.spec(), table.transforms(), scope, table.run(), rowLimit, movesPositions)
                .plan(table.source(), many, writes, Optional.ofNullable(trackers.get(table)));
        if (!table.spec().transforms().equals(spec.transforms())) {
          MaskCheck.require(
              scope.secrets().freezeTransforms(spec, Optional.empty()),
              table.transforms(),
              plan.sourceSchema(),
              scope);
        }
        plans.add(plan);
      } catch (InvalidJobException refused) {
        String which = many ? "table " + table.spec().name() + ": " : "";
        refused
            .problems()
            .forEach(fault -> problems.add(new Problem(fault.path(), which + fault.message())));
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidJobException(problems);
    }
    return plans;
  }

  private Optional<TablePositionTracker> tracker(
      Member member, Purpose purpose, OptionalInt rowLimit) throws IOException {
    JobSpec table = member.spec();
    if (setting.incremental(table.source()).isEmpty()) {
      return Optional.empty();
    }
    Optional<List<String>> key =
        setting.sink(spec.sink().type()) instanceof PositionKeeper keeper
                && !refills.containsKey(member.name())
            ? keeper.replacesBy(table.sink().options(), run)
            : Optional.empty();
    UnaryOperator<Schema> transforms =
        read -> new TransformChain(member.transforms(), read, scope).schema();
    TablePositionTracker tracker =
        new TablePositionTracker(
            positions.apply(table),
            spec,
            member.run(),
            key.map(columns -> new Replacing(columns, transforms)),
            rowLimit.isPresent());
    if (setting.mirrors(table.sink())) {
      tracker.feed(
          new SinkMirror(
              SinkMirror.hash(spec, scope),
              purpose == Purpose.RUN,
              table,
              member.transforms(),
              key,
              scope,
              member.run()));
    }
    Optional.ofNullable(refills.get(member.name())).ifPresent(tracker::refillBy);
    return Optional.of(tracker);
  }

  private List<Options> sinkKeys(List<JobTable> members) throws IOException {
    Map<TableName, Options> templates = new LinkedHashMap<>();
    members.forEach(
        table ->
            templates.put(
                table.name(), refilling(Optional.of(table.name()), partsOf(table).sink())));
    List<TableName> tables = List.copyOf(templates.keySet());
    List<Options> keys =
        setting.sink(spec.sink().type()) instanceof TableSink sink
            ? sink.forEachTable(templates, run)
            : templates.entrySet().stream()
                .map(table -> fillPlainly(table.getValue(), table.getKey()))
                .toList();
    Map<Options, TableName> taken = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      TableName rival = taken.put(keys.get(i), tables.get(i));
      if (rival != null) {
        throw TableReferences.collision(rival, tables.get(i));
      }
    }
    return keys;
  }

  private static Options fillPlainly(Options template, TableName table) {
    Map<String, Object> keys = new LinkedHashMap<>(template.asMap());
    keys.replaceAll(
        (key, value) ->
            value instanceof String text ? TableReferences.fill(text, table, name -> name) : value);
    return Options.of(keys);
  }

  /** The client holds one of the allowed connections, for its snapshot or its lease. */
  private JobPlan schedule(boolean many, List<TablePlan> tables, Lease lease) {
    List<JobPlan.Share> maps = SplitAssigner.assign(tables, spec.tasks(), parallelism);
    OptionalInt concurrency =
        spec.limits().connections().stream().map(allowed -> allowed - 1).findAny();
    if (spec.limits().rowsPerSecond().isEmpty()) {
      return new JobPlan(spec.name(), many, tables, maps, concurrency, lease);
    }
    int atOnce =
        Math.min(maps.size(), Math.min(concurrency.orElse(Integer.MAX_VALUE), parallelism.slots()));
    double pace = (double) spec.limits().rowsPerSecond().getAsInt() / atOnce;
    return new JobPlan(
        spec.name(),
        many,
        tables.stream().map(table -> table.with(table.rejects(), pace)).toList(),
        maps,
        OptionalInt.of(atOnce),
        lease);
  }
}
