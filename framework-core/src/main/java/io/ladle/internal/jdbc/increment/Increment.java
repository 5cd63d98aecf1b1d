package io.ladle.internal.jdbc.increment;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Split;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.ColumnMapping;
import io.ladle.api.dialect.ColumnReaders;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.split.Field;
import io.ladle.internal.jdbc.split.Queries;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SortKey;
import io.ladle.internal.position.Position;
import io.ladle.internal.position.Tracker;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one incremental run, in three zones of its column.
 *
 * <p>The <i>window</i> runs from the new floor to the highest value. More rows may yet commit in
 * it, so the position remembers which of its rows were delivered, and the next run reads it again.
 * The <i>old window</i>, as far as it lies below the new floor, is read less what the stored
 * position remembers. The <i>body</i> between them is all new, and is split among the tasks.
 */
public final class Increment {
  /** The most rows that a position remembers. */
  static final int MOST_REMEMBERED = 100_000;

  private final Selection rows;
  private final Peak peak;
  private final Axis axis;
  private final Writers writers;
  private final Schema schema;
  private final Scan scan;
  private final Start start;
  private final BigDecimal overlap;

  private final List<String> identity;
  private final List<String> warnings = new ArrayList<>();
  private Floor floor;
  private @Nullable BigDecimal last;
  private boolean windowed;
  private String seen = "";
  private String fresh = "";

  /**
   * Decides the zones, in the run's snapshot, and tells the engine the position after it.
   *
   * @param schema the selected columns as they are read, with the primary key
   * @param location where the database is, with no secret in it
   */
  public Increment(
      Selection rows,
      Schema schema,
      Peak peak,
      Writers writers,
      Scan scan,
      Options keys,
      String location,
      PlanContext context)
      throws IOException, SQLException {
    this.rows = rows;
    this.schema = schema;
    this.peak = peak;
    this.writers = writers;
    this.scan = scan;
    axis = peak.axis();
    Tracker tracker = Tracker.of(context);
    start = new Start(tracker, rows, schema, peak, keys, location, context);
    warnings.addAll(start.warnings());
    overlap =
        keys.find(IncrementKeys.OVERLAP)
            .map(
                text ->
                    axis.span(text)
                        .orElseThrow(
                            () ->
                                context.invalid(
                                    "incremental.overlap",
                                    axis.isTime()
                                        ? "the column is a time, so give a unit, as in 10m"
                                        : "the column is a number, so give one with no unit")))
            .orElse(BigDecimal.ZERO);

    // A sink that replaces rows should get a row again if any part of it has changed.
    identity =
        tracker.replacing().isPresent() || schema.key().isEmpty()
            ? schema.names()
            : Stream.concat(schema.key().stream(), Stream.of(peak.field().name()))
                .distinct()
                .toList();

    floor = start.floor();
    last = start.last().orElse(null);
    if (peak.value().filter(floor::admits).isPresent()) {
      advance(peak.value().get());
    }
    warnOfRowsLeftOut();
    tracker.end(position(context.runId(), tracker.job()));
  }

  private void advance(BigDecimal highest) throws SQLException {
    floor = floor.max(safeFloor(highest));
    BigDecimal top = last == null ? highest : highest.max(last);
    long size = count(window(top));
    if (size <= MOST_REMEMBERED) {
      last = top;
      remember(top);
    } else if (isClosed(highest)) {
      last = top;
      floor = new Floor(highest, false);
    } else {
      warnings.add(
          "%d rows wait for a later run, as more may yet commit among them (%s), and a position remembers at most %d"
              .formatted(
                  size,
                  writers.all().isEmpty()
                      ? "they are within the overlap, or not yet past"
                      : "a transaction is open",
                  MOST_REMEMBERED));
    }
    if (writers.leaveNoBound(axis)) {
      warnings.add(
          "a transaction that has written is still open, so the next run looks again for its rows");
    }
  }

  /** Where the rows that are yet to commit can start. */
  private Floor safeFloor(BigDecimal highest) {
    Optional<BigDecimal> bound =
        writers.leaveNoBound(axis) ? start.settled(writers) : Optional.of(highest);
    if (bound.isEmpty()) {
      return Floor.NONE;
    }
    BigDecimal value = bound.get();
    if (axis.type().kind() == DataType.Kind.INSTANT) {
      value = value.min(peak.now());
    }
    return new Floor(axis.atOrBelow(value.subtract(reach())), true);
  }

  /** How far below the highest value a late row may lie. A clock is at least at that value. */
  private BigDecimal reach() {
    return axis.isTime()
        ? overlap.add(writers.oldest().map(Axis::seconds).orElse(BigDecimal.ZERO))
        : overlap;
  }

  /** Whether no more rows can come up to a value, but for ties in the very same tick. */
  private boolean isClosed(BigDecimal highest) {
    if (writers.leaveNoBound(axis)) {
      return false;
    }
    if (reach().signum() == 0 && !axis.isDate()) {
      // The clock has yet to pass through the instants below one that lies ahead.
      return axis.type().kind() != DataType.Kind.INSTANT || highest.compareTo(peak.now()) <= 0;
    }
    BigDecimal zones =
        axis.type().kind() == DataType.Kind.INSTANT
            ? BigDecimal.ZERO
            : Axis.seconds(Peak.WIDEST_ZONE);
    return axis.isTime()
        && highest.add(axis.step()).add(reach()).add(zones).compareTo(peak.now()) < 0;
  }

  private Selection window(BigDecimal top) {
    return rows.and(floor.above(axis) + " AND " + new Floor(top, false).below(axis));
  }

  /** Lists the window's rows. A task delivers only these, even if it sees a later state. */
  private void remember(BigDecimal top) throws SQLException {
    Fingerprints before = new Fingerprints(schema, start.identity(), start.seen());
    Fingerprints all = new Fingerprints(schema, identity, "");
    Fingerprints unseen = new Fingerprints(schema, identity, "");
    scan.run(
        window(top).sql(SortKey.NONE),
        rows.selected(),
        batch -> {
          for (int row = 0; row < batch.size(); row++) {
            all.add(batch, row);
            if (!before.take(batch, row)) {
              unseen.add(batch, row);
            }
          }
        });
    windowed = true;
    seen = all.store();
    fresh = unseen.store();
  }

  private long count(Selection some) throws SQLException {
    Field number =
        new Field(
            "rows",
            rows.dialect().syntax(),
            false,
            ColumnMapping.of(DataType.INT64, ColumnReaders.longs()));
    long[] count = new long[1];
    scan.run(
        some.aggregate("COUNT(*)"), List.of(number), batch -> count[0] = batch.longs(0).get(0));
    return count[0];
  }

  private void warnOfRowsLeftOut() throws SQLException {
    String name = peak.field().name();
    if (start
        .last()
        .filter(
            reached -> peak.value().filter(highest -> highest.compareTo(reached) < 0).isPresent())
        .isPresent()) {
      warnings.add(
          "the highest \"%s\" is below the position; if its values have started over, use ladle state --reset"
              .formatted(name));
    }
    long nulls =
        start.isFirst() || !peak.field().nullable()
            ? 0
            : count(rows.and(rows.dialect().syntax().isNull(axis.column())));
    if (nulls > 0) {
      warnings.add(
          "rows whose \"%s\" is NULL, which only a first run reads: %d".formatted(name, nulls));
    }
    long future = axis.isTime() ? count(rows.and(peak.horizon().above(axis))) : 0;
    if (future > 0) {
      warnings.add(
          "rows whose \"%s\" lies in the future, and which wait until then: %d"
              .formatted(name, future));
    }
  }

  private Position position(String run, String job) {
    // With no new window, what was delivered of the old one must still be remembered.
    boolean keepsOld = !windowed && start.last().filter(floor::admits).isPresent();
    boolean waits = writers.leaveNoBound(axis) && start.isPending(writers);
    boolean starts = writers.leaveNoBound(axis) && !waits;
    return new Position(
        Position.VERSION,
        run,
        job,
        start.origin(),
        peak.field().name(),
        floor.value() == null ? "" : axis.print(floor.value()),
        floor.inclusive(),
        last == null ? "" : axis.print(last),
        keepsOld ? start.identity() : identity,
        keepsOld ? start.seen() : seen,
        waits ? start.position().pending() : starts ? peak.value().map(axis::print).orElse("") : "",
        waits
            ? start.position().open()
            : starts ? Writers.ids(writers.writing()).stream().sorted().toList() : List.of());
  }

  /** The rows to split among the tasks. */
  public Selection body() {
    Floor from =
        start.seen().isEmpty() ? start.floor() : new Floor(start.last().orElseThrow(), false);
    String range = (from.value() == null ? "" : from.above(axis) + " AND ") + floor.below(axis);
    return rows.and(
        start.isFirst() && peak.field().nullable()
            ? range + " OR " + rows.dialect().syntax().isNull(axis.column())
            : range);
  }

  /** The order in which the newest row of a key comes last. */
  public SortKey byAge() {
    return SortKey.ascending(List.of(peak.field()));
  }

  /** The body's splits, with the old window before the first and the window after the last. */
  public List<Split<Queries>> around(List<Split<Queries>> body, SortKey order) {
    List<Split<Queries>> splits = new ArrayList<>(body);
    if (!start.seen().isEmpty() && !floor.equals(start.floor())) {
      String old =
          String.join(
              " AND ",
              start.floor().above(axis),
              new Floor(start.last().orElseThrow(), false).below(axis),
              floor.below(axis));
      splits.set(
          0,
          Queries.with(
              splits.get(0),
              true,
              rows.and(old).sql(order),
              new Queries.Sieve(false, start.identity(), start.seen())));
    }
    if (!fresh.isEmpty()) {
      int end = splits.size() - 1;
      splits.set(
          end,
          Queries.with(
              splits.get(end),
              false,
              window(Objects.requireNonNull(last)).sql(order),
              new Queries.Sieve(true, identity, fresh)));
    }
    return splits;
  }

  /** What the plan says. */
  public Map<String, String> facts() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "incremental",
        "%s %s%s"
            .formatted(
                peak.field().name(),
                start.isFirst() ? "from the start" : start.position().describe(),
                peak.value()
                    .map(highest -> "; the highest is now " + axis.print(highest))
                    .orElse("")));
    facts.put(
        "late",
        writers
            .blind()
            .map(
                why ->
                    why
                        + (overlap.signum() == 0
                            ? ", so a row that commits after a higher one was read is missed; set \"overlap\" to look again"
                            : ", so a row that commits later than the overlap is missed"))
            .orElse("rows of transactions that are open now arrive once, in a later run"));
    return facts;
  }

  public List<String> warnings() {
    return warnings;
  }
}
