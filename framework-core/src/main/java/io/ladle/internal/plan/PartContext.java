package io.ladle.internal.plan;

import com.google.common.collect.Maps;
import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Coverage;
import io.ladle.api.connector.ForwardingContext;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.TableChoice;
import io.ladle.api.connector.TypeWishes;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.SourceDefinition;
import io.ladle.api.job.JobSpec;
import io.ladle.api.mirror.Extent;
import io.ladle.api.position.Drift;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.spec.Setting;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a source or a sink is given while it plans. It remembers the size that it is told. */
final class PartContext extends ForwardingContext implements PlanContext {
  /** Finds the sink's wishes, which few sources ask for. */
  @FunctionalInterface
  interface Wisher {
    TypeWishes of(Schema read) throws IOException;
  }

  /** Asks the source for its table's definition. */
  @FunctionalInterface
  interface Definer {
    Optional<SourceDefinition> get() throws IOException;
  }

  private final String path;
  private final JobSpec spec;
  private final Parallelism parallelism;
  private final boolean oneOfMany;
  private final OptionalInt rowLimit;
  private long estimatedBytes = -1;

  // A planner sets those that apply, before it hands the context over.
  List<Column> expected = List.of();
  List<URI> inputs = List.of();
  Optional<PositionTracker> positions = Optional.empty();
  Coverage coverage = Coverage.SELECTED;
  Extent extent = Extent.ALL;
  boolean movesPositions;
  Optional<Drift> drift = Optional.empty();
  Definer definer = Optional::empty;
  boolean replacesRows;
  boolean oneTask;
  boolean compares;
  Wisher wishes = PlanContext.super::wishes;

  /**
   * A context.
   *
   * @param path the part's JSON path
   * @param oneOfMany whether other tables share the job's {@code tasks}, which is then only an
   *     upper bound
   */
  PartContext(
      String path,
      Context run,
      JobSpec spec,
      Setting setting,
      boolean oneOfMany,
      OptionalInt rowLimit) {
    super(run);
    this.path = path;
    this.spec = spec;
    this.oneOfMany = oneOfMany;
    this.rowLimit = rowLimit;
    parallelism = Parallelism.of(setting.hadoop());
  }

  /** The source's guess at its size, or -1 for none. */
  long estimatedBytes() {
    return estimatedBytes;
  }

  @Override
  public int tasks(long bytes) {
    estimatedBytes = bytes;
    int most = oneTask ? 1 : spec.tasks().orElse(parallelism.slots());
    return tasksAreExplicit() ? most : parallelism.tasks(bytes, most);
  }

  @Override
  public boolean tasksAreExplicit() {
    return spec.tasks().isPresent() && !oneOfMany;
  }

  /** The client holds one of the allowed connections. */
  @Override
  public int threads() {
    return Math.min(parallelism.threads(), connections().orElse(Integer.MAX_VALUE) - 1);
  }

  @Override
  public OptionalInt connections() {
    return spec.limits().connections();
  }

  @Override
  public OptionalInt rowLimit() {
    return rowLimit;
  }

  @Override
  public List<Column> expected() {
    return expected;
  }

  @Override
  public TypeWishes wishes(Schema read) throws IOException {
    return wishes.of(read);
  }

  @Override
  public boolean mentions(String column) {
    Pattern word = Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(column) + "(?!\\w)");
    return Stream.concat(spec.transforms().stream(), Stream.of(spec.sink()))
        .anyMatch(part -> word.matcher(part.options().asMap().toString()).find());
  }

  @Override
  public boolean compares() {
    return compares;
  }

  @Override
  public boolean readsBack() {
    return path.equals("$.sink");
  }

  @Override
  public List<URI> inputs() {
    return inputs;
  }

  @Override
  public Optional<PositionTracker> positions() {
    return positions;
  }

  @Override
  public boolean movesPositions() {
    return movesPositions || positions.isPresent();
  }

  @Override
  public boolean refreshes() {
    return spec.fullRefresh();
  }

  @Override
  public TableChoice tableChoice() {
    return new TableChoice(
        spec.only(), Maps.transformValues(spec.each(), own -> own.source().options()));
  }

  @Override
  public Optional<SourceDefinition> definition() throws IOException {
    return definer.get();
  }

  @Override
  public Optional<Drift> drift() {
    return drift;
  }

  @Override
  public Coverage coverage() {
    return coverage;
  }

  @Override
  public Extent extent() {
    return extent;
  }

  @Override
  public boolean replacesRows() {
    return replacesRows;
  }

  @Override
  public InvalidJobException invalid(String key, String message) {
    return new InvalidJobException(key.isEmpty() ? path : path + "." + key, message);
  }
}
