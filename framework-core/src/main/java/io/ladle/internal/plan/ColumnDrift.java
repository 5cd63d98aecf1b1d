package io.ladle.internal.plan;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.Sink;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.data.ValueException;
import io.ladle.api.job.JobSpec;
import io.ladle.api.position.Drift;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionTracker;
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
  private boolean refills;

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
                        .filter(column -> !column.dropped())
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
    refills = tracker.replacing().isPresent() || tracker.refillKey().isPresent();
    TransformChain chain = transforms.apply(read);
    List<String> key =
        identity.stream().flatMap(name -> chain.lineage().intact(name).stream()).toList();
    // Another source's rows may have the same keys.
    if (!refills
        && !key.isEmpty()
        && key.size() == identity.size()
        && !tracker.sharesTarget()
        && (takesAbsentValues() || !hasDropped(chain.schema()))
        && sink instanceof PositionKeeper keeper
        && keeper.forRefill(spec.sink().options(), key).isPresent()) {
      tracker.refillBy(key);
      // The job is planned again, with the sink's other keys.
      return true;
    }
    return refills;
  }

  private boolean takesAbsentValues() {
    return sink instanceof PositionKeeper keeper && keeper.takesAbsentValues(spec.sink().options());
  }

  private boolean hasDropped(Schema shaped) {
    return before().orElse(List.of()).stream()
        .anyMatch(old -> !shaped.names().contains(old.name()));
  }

  /** Once the source has planned: judges the changes, and notes the columns in the new position. */
  DroppedColumns settle(Schema read) {
    TransformChain chain = transforms.apply(read);
    Schema shaped = chain.schema();
    List<DeliveredColumn> before = before().orElse(List.of());
    Map<String, Column> kept =
        inTarget(
            Stream.concat(shaped.names().stream(), before.stream().map(DeliveredColumn::name))
                .distinct()
                .toList());
    boolean newlyDropped = false;
    for (DeliveredColumn old : before) {
      int index = shaped.names().indexOf(old.name());
      if (index >= 0) {
        compare(old, shaped.column(index));
      } else if (old.key() && tracker.continuesRows()) {
        throw stop("\"%s\" was part of the primary key, and is gone".formatted(old.name()));
      } else if (kept.containsKey(old.name()) || (stored.isEmpty() && tracker.continuesRows())) {
        // A sink that can write its target anew expects no columns.
        Column column = kept.getOrDefault(old.name(), new Column(old.name(), old.type()));
        dropped.add(column.withName(old.name()).withNullable(true));
        newlyDropped |= !old.dropped();
      }
    }
    tracker.noteColumns(
        Stream.concat(shaped.columns().stream(), dropped.stream())
            .map(column -> DeliveredColumn.of(column, shaped).fields())
            .toList());
    // Rows that a position remembers whole are not known again without one of their columns.
    boolean rereads =
        refills
            || (newlyDropped
                && tracker.continuesRows()
                && tracker.replacing().isPresent()
                && tracker.mirror().isEmpty());
    return rereads && !dropped.isEmpty() && takesAbsentValues()
        ? rereading(chain)
        : new DroppedColumns(dropped, false, "", 0);
  }

  private DroppedColumns rereading(TransformChain chain) {
    Position start = tracker.stored().orElseThrow();
    Schema shaped = chain.schema();
    String cursor = chain.lineage().intact(start.column()).orElse("");
    int index = shaped.names().indexOf(cursor);
    if (index >= 0 && shaped.column(index).type().isLong()) {
      Batch last = new Batch(Schema.of(shaped.column(index)));
      try {
        TextForm.of(shaped.column(index).type()).parse(start.last(), last.vector(0), 0);
        return new DroppedColumns(dropped, true, cursor, last.longs(0).get(0));
      } catch (ValueException none) {
        // No row with a cursor was delivered, or the type has changed: all rows keep their values.
      }
    }
    return new DroppedColumns(dropped, true, "", 0);
  }

  private void compare(DeliveredColumn old, Column now) {
    if (old.dropped() || !old.type().equals(now.type()) || (now.nullable() && !old.nullable())) {
      changed.add(now.name());
    }
    if (tracker.continuesRows()
        && !old.dropped()
        && !keepsValues(old.type(), now.type())
        && !followsValues(old.type(), now.type())) {
      throw stop(
          "\"%s\" was %s and is now %s, so the rows that were delivered may no longer be the source's"
              .formatted(now.name(), old.type(), now.type()));
    }
  }

  /**
   * Numbers of no precision and arrays get the types that their values need, so those change with
   * the rows alone. A mirror then reads all rows, and one that expects no columns is written anew.
   */
  private boolean followsValues(DataType was, DataType now) {
    return tracker.mirror().isPresent()
        && stored.isEmpty()
        && ((isOpenNumber(was) && isOpenNumber(now)) || (isArray(was) && isArray(now)));
  }

  private static boolean isOpenNumber(DataType type) {
    return type.equals(DataType.NUMERIC)
        || (type.kind() == DataType.Kind.DECIMAL
            && type.precision() == DataType.MAX_DECIMAL_DIGITS);
  }

  /** An array that no list can hold is text. */
  private static boolean isArray(DataType type) {
    return type.kind() == DataType.Kind.LIST || type.equals(DataType.STRING);
  }

  /** A database refuses a narrower type that would cut a value, but it rounds a fraction. */
  private static boolean keepsValues(DataType was, DataType now) {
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
