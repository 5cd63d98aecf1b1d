package io.ladle.internal.plan;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.Sink;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobSpec;
import io.ladle.api.position.Drift;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.conceal.ColumnOrigins;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares one table's columns, as they leave the transforms, with those in its position. */
final class ColumnDrift implements Drift {

  private final JobSpec spec;
  private final Sink<?, ?> sink;
  private final TablePositionTracker tracker;
  private final List<Column> stored;
  private final Function<Schema, TransformChain> transforms;
  private final Set<String> changed = new HashSet<>();
  private final List<Column> dropped = new ArrayList<>();

  /**
   * Gets ready, before the source plans.
   *
   * @param stored the columns that the target has
   */
  ColumnDrift(
      JobSpec spec,
      Sink<?, ?> sink,
      TablePositionTracker tracker,
      List<Column> stored,
      Function<Schema, TransformChain> transforms) {
    this.spec = spec;
    this.sink = sink;
    this.tracker = tracker;
    this.stored = stored;
    this.transforms = transforms;
  }

  private Optional<List<DeliveredColumn>> before() {
    return tracker.stored().flatMap(DeliveredColumn::in);
  }

  /** For a position that lists no columns, the target's own must tell. */
  @Override
  public List<String> added(Schema read) {
    if (!tracker.continuesRows() || (before().isEmpty() && stored.isEmpty())) {
      return List.of();
    }
    TransformChain chain = transforms.apply(read);
    Set<String> known =
        before()
            .map(
                columns ->
                    columns.stream()
                        .filter(column -> column.type().isPresent())
                        .map(DeliveredColumn::name)
                        .collect(Collectors.toSet()))
            .orElseGet(() -> inTarget(chain.schema().names()).keySet());
    return read.names().stream()
        .filter(
            column ->
                chain.lineage().deliveredAs(column).filter(as -> !known.contains(as)).isPresent())
        .toList();
  }

  @Override
  public boolean refill(Schema read, List<String> identity) throws IOException {
    ColumnOrigins lineage = transforms.apply(read).lineage();
    List<String> key = identity.stream().flatMap(name -> lineage.intact(name).stream()).toList();
    // Another source's rows may have the same keys.
    boolean safe =
        tracker.refillKey().isPresent()
            || (key.size() == identity.size()
                && !tracker.sharesTarget()
                && sink instanceof PositionKeeper keeper
                && keeper.forRefill(spec.sink().options(), key).isPresent());
    if (safe) {
      tracker.refillBy(key);
    }
    return safe;
  }

  /**
   * Once the source has planned: judges the changes, and notes the columns in the new position.
   *
   * @return the dropped columns that the target still has, to be given NULL
   */
  List<Column> settle(Schema shaped) {
    List<DeliveredColumn> before = before().orElse(List.of());
    Map<String, Column> kept =
        inTarget(
            Stream.concat(shaped.names().stream(), before.stream().map(DeliveredColumn::name))
                .distinct()
                .toList());
    for (DeliveredColumn old : before) {
      int index = shaped.names().indexOf(old.name());
      if (index >= 0) {
        compare(old, shaped.column(index));
      } else if (old.key() && tracker.continuesRows()) {
        throw stop("\"%s\" was part of the primary key, and is gone".formatted(old.name()));
      } else if (kept.containsKey(old.name())) {
        dropped.add(kept.get(old.name()).withName(old.name()).withNullable(true));
      }
    }
    tracker.noteColumns(
        Stream.concat(
                DeliveredColumn.of(shaped).stream(),
                dropped.stream().map(column -> DeliveredColumn.dropped(column.name())))
            .map(DeliveredColumn::fields)
            .toList());
    return List.copyOf(dropped);
  }

  private void compare(DeliveredColumn old, Column now) {
    if (!old.type().equals(Optional.of(now.type())) || (now.nullable() && !old.nullable())) {
      changed.add(now.name());
    }
    if (tracker.continuesRows()
        && old.type().filter(was -> !keepsValues(was, now.type())).isPresent()) {
      throw stop(
          "\"%s\" was %s and is now %s, so the rows that were delivered may no longer be the source's"
              .formatted(now.name(), old.type().orElseThrow(), now.type()));
    }
  }

  /** A database refuses a narrower type that would cut a value, but it rounds a fraction. */
  static boolean keepsValues(DataType was, DataType now) {
    if (was.hasTicks() && was.kind() != now.kind()) {
      return false;
    }
    boolean rounds =
        now.scale() < was.scale()
            || was.isDouble()
            || (was.kind() == DataType.Kind.NUMERIC && was.precision() == 0);
    return BatchConverter.isLossless(was, now) || (BatchConverter.isLossless(now, was) && !rounds);
  }

  private LadleException stop(String change) {
    return new LadleException(
        "the columns of %s have changed: %s. To load all rows again, %s"
            .formatted(tracker.name(), change, PositionTracker.REFRESH));
  }

  /** The target's column for each of some names that has one of its own. */
  private Map<String, Column> inTarget(List<String> names) {
    List<String> own = stored.stream().map(Column::name).toList();
    Map<String, String> matched;
    try {
      matched = ColumnNames.match(names, own);
    } catch (IllegalArgumentException ambiguous) {
      // The sink refuses such names, in its own words.
      return Map.of();
    }
    Map<String, Column> columns = new HashMap<>();
    Set<String> taken = new HashSet<>();
    for (String name : names) {
      if (matched.containsKey(name) && taken.add(matched.get(name))) {
        columns.put(name, stored.get(own.indexOf(matched.get(name))));
      }
    }
    return columns;
  }

  @Override
  public Set<String> changed() {
    return Set.copyOf(changed);
  }

  @Override
  public Set<String> dropped() {
    return dropped.stream().map(Column::name).collect(Collectors.toUnmodifiableSet());
  }
}
