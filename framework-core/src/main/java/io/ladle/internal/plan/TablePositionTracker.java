package io.ladle.internal.plan;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Risk;
import io.ladle.api.job.JobSpec;
import io.ladle.api.mirror.MirrorTarget;
import io.ladle.api.position.Contents;
import io.ladle.api.position.EmptiedTargetException;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionTracker;
import io.ladle.api.position.Replacing;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What passes between the engine and the source about one table's position, while it plans. */
public final class TablePositionTracker implements PositionTracker {
  /** Finds a stored position by its name, and knows the rest of the job. */
  @FunctionalInterface
  public interface Lookup {
    Optional<Position> find(String name) throws IOException;

    /** All the positions that are kept where that one is. */
    default Map<String, Position> all() throws IOException {
      return Map.of();
    }

    /** Whether the target has rows, if its sink can tell. */
    default Optional<Contents> contents() throws IOException {
      return Optional.empty();
    }

    /** Whether a transform names a column, and so may be there to hide its values. */
    default boolean isTransformed(String column) {
      return false;
    }

    /** Whether positions are kept with the target, and not in a folder of their own. */
    default boolean isWithTarget() {
      return true;
    }
  }

  private final Lookup lookup;
  private final JobSpec job;
  private final Context run;
  private final Optional<Replacing> replacing;
  private final boolean previews;
  private Optional<MirrorTarget> mirror = Optional.empty();
  private Optional<Position> found = Optional.empty();
  private boolean delivers = true;
  private boolean continuesRows;
  private Optional<List<String>> refillKey = Optional.empty();
  private String name = "";
  private String expected = "";
  private boolean reloads;
  private boolean drained;
  private Optional<Contents> contents = Optional.empty();
  private @Nullable Position next;

  TablePositionTracker(
      Lookup lookup, JobSpec job, Context run, Optional<Replacing> replacing, boolean previews) {
    this.lookup = lookup;
    this.job = job;
    this.run = run;
    this.replacing = replacing;
    this.previews = previews;
  }

  @Override
  public boolean isTransformed(String column) {
    return lookup.isTransformed(column);
  }

  @Override
  public String job() {
    return job.name();
  }

  @Override
  public Optional<Replacing> replacing() {
    return replacing;
  }

  /** An append to an emptied target stops: whoever took the rows away may not want them twice. */
  @Override
  public Optional<Position> start(String positionName) throws IOException {
    name = positionName;
    Optional<Position> stored = lookup.find(name);
    found = stored;
    expected = stored.map(Position::run).orElse("");
    reloads = stored.isEmpty();
    contents = drained || previews ? Optional.empty() : lookup.contents();
    if (job.fullRefresh()) {
      refuseSharedTarget();
      reloads = true;
      return Optional.empty();
    }
    if (stored.isEmpty()
        || contents.filter(Contents::empty).isEmpty()
        || !stored.get().hasFilled(contents.get(), lookup.isWithTarget())
        || run.allows(Risk.GAPS)) {
      continuesRows = stored.filter(this::hasFilled).isPresent();
      return stored;
    }
    if (replacing.isPresent()) {
      reloads = true;
      return Optional.empty();
    }
    throw new EmptiedTargetException(
        "%s no longer has the rows that earlier runs delivered. To load all rows again, %s. To go on without them, %s"
            .formatted(contents.get().name(), RESET, Risk.GAPS.consent()));
  }

  /** The other source would go on from its position, and never bring its rows back. */
  private void refuseSharedTarget() throws IOException {
    if (run.allows(Risk.GAPS) || contents.filter(now -> !now.empty()).isEmpty()) {
      return;
    }
    for (Map.Entry<String, Position> other : lookup.all().entrySet()) {
      if (!other.getKey().equals(name)
          && other.getValue().hasFilled(contents.get(), lookup.isWithTarget())) {
        throw new LadleException(
            "a full refresh would also delete the rows that the job \"%s\" has brought to %s, under the position \"%s\". Reset that position first, so that its next run brings them back. To go on without them, %s"
                .formatted(
                    other.getValue().text(Position.JOB),
                    contents.get().name(),
                    other.getKey(),
                    Risk.GAPS.consent()));
      }
    }
  }

  /** Says that the target is a mirror. */
  void feed(MirrorTarget target) {
    mirror = Optional.of(target);
  }

  @Override
  public Optional<MirrorTarget> mirror() {
    return mirror;
  }

  @Override
  public Optional<Position> stored() {
    return found;
  }

  @Override
  public boolean hasMoved() throws IOException {
    return lookup.find(name).filter(now -> !now.run().equals(expected)).isPresent();
  }

  @Override
  public boolean delivers() {
    return delivers;
  }

  @Override
  public void drain() {
    drained = true;
  }

  @Override
  public boolean isDrained() {
    return drained;
  }

  @Override
  public void end(Map<String, ?> values, boolean delivers) {
    this.delivers = delivers;
    String target =
        contents
            .filter(now -> delivers || !(now.empty() || job.fullRefresh()))
            .map(Contents::id)
            .orElse("");
    next = Position.of(values, run.runId(), job.name(), target);
  }

  @Override
  public Optional<Move> move() {
    return next == null ? Optional.empty() : Optional.of(new Move(name, expected, next, reloads));
  }

  private boolean hasFilled(Position position) {
    return contents
        .filter(now -> !now.empty() && position.hasFilled(now, lookup.isWithTarget()))
        .isPresent();
  }

  String name() {
    return name;
  }

  /** Whether the run goes on from a position, and the target has rows from before it. */
  boolean continuesRows() {
    return continuesRows;
  }

  /** Whether the target also has rows that came under another position. */
  boolean sharesTarget() throws IOException {
    return lookup.all().entrySet().stream()
        .anyMatch(other -> !other.getKey().equals(name) && hasFilled(other.getValue()));
  }

  void refillBy(List<String> key) {
    refillKey = Optional.of(key);
  }

  /** The columns by which this run's rows must replace stored ones, although the job appends. */
  Optional<List<String>> refillKey() {
    return refillKey;
  }

  /** After {@link #end}: adds the delivered columns to the new position. */
  void noteColumns(List<Map<String, Object>> columns) {
    if (next != null) {
      Map<String, Object> fields = new LinkedHashMap<>(next.fields());
      fields.put(Position.COLUMNS, columns);
      next = new Position(fields);
    }
  }
}
