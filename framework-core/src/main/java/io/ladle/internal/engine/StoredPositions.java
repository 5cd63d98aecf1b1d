package io.ladle.internal.engine;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.IncrementalSource;
import io.ladle.api.connector.RunIds;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionStore;
import io.ladle.api.position.StoredPosition;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.JobPlanner;
import io.ladle.internal.plan.JobScope;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.plan.SinkMirror;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Shows and changes a job's incremental positions, outside any run. */
public final class StoredPositions {
  private final JobSpec spec;
  private final JobScope scope;
  private final IncrementalSource source;

  public StoredPositions(Engine engine, JobSpec spec) {
    this.spec = spec;
    scope = new JobScope(spec, engine.setting(spec.hadoop()), new Cancellation());
    source =
        scope
            .setting()
            .incremental(spec)
            .orElseThrow(
                () ->
                    new InvalidJobException(
                        "$.source", "is not incremental, so the job has no position"));
  }

  /** The positions that a job of some name keeps in a {@code state} folder. */
  public static List<Position> inFolder(String path, String job, Engine engine) throws IOException {
    return List.copyOf(
        new StateFolder(path, job, engine.setting(Map.of()).hadoop(), new PlainJson())
            .read()
            .values());
  }

  /** The positions that are kept at the job's targets, or in its folder. */
  public List<StoredPosition> read() throws IOException {
    JobPositions positions = new JobPositions(spec, scope);
    Set<StoredPosition> all = new LinkedHashSet<>();
    for (JobSpec table : new JobPlanner(spec, scope).tables()) {
      if (scope.setting().incremental(table.source()).isEmpty()) {
        continue;
      }
      positions
          .store(table.sink().options())
          .read()
          .forEach(
              (name, position) ->
                  all.add(new StoredPosition(name, position, source.describe(position))));
    }
    return List.copyOf(all);
  }

  /**
   * Makes the next run read the rows above a value or, with none, all rows.
   *
   * @param table of a job of many tables, the only one to change
   */
  public void set(Optional<String> value, Optional<String> table) throws IOException {
    JobPositions positions = new JobPositions(spec, scope);
    positions.recover();
    Optional<Position> wanted =
        value.map(text -> Position.of(source.after(text), RunIds.next(), spec.name(), ""));
    List<Target> targets = new ArrayList<>();
    List<JobSpec> others = new ArrayList<>();
    // Planning from the new position names each table's, and checks that the value fits.
    new JobPlanner(spec, scope)
        .startingFrom(
            member ->
                name -> {
                  if (table.isPresent()
                      && !table.get().equalsIgnoreCase(name)
                      && !table.get().equalsIgnoreCase(member.name())) {
                    others.add(member);
                    return Optional.empty();
                  }
                  if (value.isPresent() && scope.setting().mirrors(member.sink())) {
                    throw new InvalidJobException(
                        "--to",
                        "a mirror finds for itself what its target lacks; use --reset to have it compare all rows");
                  }
                  targets.add(new Target(name, member));
                  return wanted;
                })
        .plan(JobPlanner.Purpose.SHOW, OptionalInt.of(1))
        .close();
    if (targets.isEmpty()) {
      throw new InvalidJobException("--table", "the job has no table " + table.orElseThrow());
    }
    if (value.isPresent() && targets.size() > 1) {
      throw new InvalidJobException(
          "--table", "the job has " + targets.size() + " tables; name the one to set");
    }
    List<Position> removed = new ArrayList<>();
    for (Target target : targets) {
      PositionStore store = positions.store(target.table().sink().options());
      Position stored = store.read().get(target.name());
      if (stored != null || wanted.isPresent()) {
        store.apply(
            new Move(target.name(), stored == null ? "" : stored.run(), wanted.orElse(null)));
      }
      Optional.ofNullable(stored).ifPresent(removed::add);
    }
    if (value.isEmpty() && others.isEmpty() && spec.only().isEmpty()) {
      for (Options keys :
          targets.stream().map(target -> target.table().source().options()).distinct().toList()) {
        source.forget(keys, SinkMirror.hash(spec, scope), removed);
      }
    }
  }

  private record Target(String name, JobSpec table) {}
}
