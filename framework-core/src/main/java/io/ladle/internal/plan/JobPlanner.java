package io.ladle.internal.plan;

import io.ladle.api.InvalidJobException;
import io.ladle.api.Problem;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.LeaseGroup;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionTracker;
import io.ladle.api.position.Replacing;
import io.ladle.api.table.SourceGuard;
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
        guard.guard(spec.source(), many.isPresent() ? many.get().names() : List.of(), targets, run);
      }
      List<TablePlan> tables = planEach(members, many.isPresent(), writes, rowLimit);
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

  /** The sink's keys for each of the job's tables. */
  public List<Options> sinkKeys() throws IOException {
    try (TableSource.Tables<?, ?> many = pickTables(OptionalInt.of(0)).orElse(null)) {
      return many == null ? List.of(spec.sink().options()) : sinkKeys(many.names());
    }
  }

  /** The tables of a job that asks for many, for the caller to close. */
  private Optional<TableSource.Tables<?, ?>> pickTables(OptionalInt rowLimit) throws IOException {
    Options keys = spec.source().options();
    return setting.source(spec.source().type()) instanceof TableSource<?, ?> source
            && source.readsMany(keys)
        ? Optional.of(
            source.tables(keys, new PartContext("$.source", run, spec, setting, true, rowLimit)))
        : Optional.empty();
  }

  /** One of the job's tables, as a job and a run of its own. */
  private record Member(JobSpec spec, RunContext run, TablePlanner.SourcePlanner source) {}

  private Member onlyMember(LeaseGroup held) {
    return new Member(
        spec,
        run,
        context -> {
          SourcePlan<?, ?> plan =
              setting.source(spec.source().type()).plan(spec.source().options(), context);
          held.add(plan.lease());
          return plan;
        });
  }

  private List<Member> members(TableSource.Tables<?, ?> tables) throws IOException {
    List<TableName> names = tables.names();
    List<Options> targets = sinkKeys(names);
    boolean oneSchema = names.stream().map(TableName::schema).distinct().count() == 1;
    List<Member> members = new ArrayList<>();
    for (TableName table : names) {
      JobSpec own =
          spec.with(
              oneSchema ? table.name() : table.toString(),
              spec.source().options(),
              targets.get(members.size()));
      members.add(new Member(own, run.sibling(), context -> tables.plan(table, context)));
    }
    return members;
  }

  /** Plans them all, so that one refusal names the faults of every table. */
  private List<TablePlan> planEach(
      List<Member> members, boolean many, boolean writes, OptionalInt rowLimit) throws IOException {
    List<TablePlan> plans = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    for (Member table : members) {
      try {
        plans.add(
            new TablePlanner(table.spec(), scope, table.run(), rowLimit)
                .plan(table.source(), many, writes, tracker(table.spec(), table.run(), rowLimit)));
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

  private Optional<PositionTracker> tracker(JobSpec table, Context context, OptionalInt rowLimit)
      throws IOException {
    if (setting.incremental(spec.source()).isEmpty()) {
      return Optional.empty();
    }
    Optional<List<String>> key =
        setting.sink(spec.sink().type()) instanceof PositionKeeper keeper
            ? keeper.replacesBy(table.sink().options(), run)
            : Optional.empty();
    UnaryOperator<Schema> transforms =
        read -> new TransformChain(scope.secrets().freezeTransforms(spec), read, scope).schema();
    return Optional.of(
        new TablePositionTracker(
            positions.apply(table),
            spec.name(),
            context,
            key.map(columns -> new Replacing(columns, transforms)),
            rowLimit.isPresent()));
  }

  private List<Options> sinkKeys(List<TableName> tables) throws IOException {
    List<Options> keys =
        setting.sink(spec.sink().type()) instanceof TableSink sink
            ? sink.forTables(spec.sink().options(), tables, run)
            : tables.stream().map(this::fillPlainly).toList();
    Map<Options, TableName> taken = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      TableName rival = taken.put(keys.get(i), tables.get(i));
      if (rival != null) {
        throw new InvalidJobException(
            "$.sink",
            "%s and %s would go to the same place; name each target with %s"
                .formatted(
                    rival,
                    tables.get(i),
                    rival.name().equals(tables.get(i).name())
                        ? "${schema} and ${table}"
                        : "${table}"));
      }
    }
    return keys;
  }

  private Options fillPlainly(TableName table) {
    Map<String, Object> keys = new LinkedHashMap<>(spec.sink().options().asMap());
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
