package io.ladle.internal.jdbc.increment;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Risk;
import io.ladle.api.connector.Split;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.option.Options;
import io.ladle.api.position.Drift;
import io.ladle.api.position.PositionTracker;
import io.ladle.api.position.Replacing;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SortKey;
import io.ladle.internal.jdbc.split.SplitQueries;
import io.ladle.internal.jdbc.split.SqlField;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one incremental run, in four zones of its column.
 *
 * <p>The {@link Window} runs from the new floor to the highest value. The position remembers which
 * of its rows were delivered, and the next run reads it again. The <i>old window</i>, as far as it
 * lies below the new floor, is read less what the stored position remembers. The <i>body</i>
 * between them is all new, and is split among the tasks. Below the old floor, and among the NULLs,
 * only the newcomers that the {@link Census} finds are read, with the body.
 */
public final class Increment {
  private static final String RELOAD =
      "To load all rows again, "
          + PositionTracker.REFRESH
          + ", or empty the target and "
          + PositionTracker.RESET;

  private final Selection rows;
  private final Peak peak;
  private final Axis axis;
  private final Writers writers;
  private final Schema schema;
  private final Scan scan;
  private final PlanContext context;
  private final Optional<Replacing> replacing;
  private final Window window;
  private final List<String> identity;

  /** The cursor's columns if the job appends rows that have no key, or else none. */
  private final List<String> marked;

  private final List<String> warnings = new ArrayList<>();
  private Start start;
  private String seen = "";
  private String fresh = "";
  private Optional<String> recognised = Optional.empty();
  private Optional<String> newcomers = Optional.empty();
  private Optional<String> counted = Optional.empty();
  private Optional<String> again = Optional.empty();
  private boolean delivers;

  /**
   * Decides the zones, in the run's snapshot, and tells the engine the position after it.
   *
   * @param schema the selected columns as they are read, with the primary key
   * @param location where the database is, with no secret in it
   * @param oneState whether the tasks will see the very rows that the scan sees
   */
  public Increment(
      Selection rows,
      Schema schema,
      Peak peak,
      Writers writers,
      Scan scan,
      Options keys,
      String location,
      boolean oneState,
      PlanContext context)
      throws IOException, SQLException {
    this.rows = rows;
    this.schema = schema;
    this.peak = peak;
    this.writers = writers;
    this.scan = scan;
    this.context = context;
    axis = peak.axis();
    PositionTracker tracker = context.positions().orElseThrow();
    replacing = tracker.replacing();
    start = Start.of(tracker, rows, schema, peak, keys, location, context);
    warnings.addAll(start.warnings());
    // A sink that replaces rows should get a row again if any part of it has changed.
    identity =
        replacing.isPresent() || schema.key().isEmpty()
            ? schema.names()
            : Stream.concat(schema.key().stream(), peak.names().stream()).distinct().toList();
    marked = replacing.isEmpty() && schema.key().isEmpty() ? peak.names() : List.of();
    boolean previews = context.rowLimit().isPresent();
    RowFingerprints samples = new RowFingerprints(rows, scan, schema, peak);
    if (!previews && samples.startedOver(start)) {
      startOver();
    }
    Optional<Drift> drift = context.drift();
    if (drift.isPresent() && !start.isFirst()) {
      fillOldRows(drift.get());
    }
    window = new Window(rows, scan, peak, start, writers, overlap(keys));
    remember(oneState);
    Tally tally = previews ? null : findNewcomers(samples, oneState);
    tracker.end(position(tracker, tally).values(), delivers || !fresh.isEmpty());
  }

  private BigDecimal overlap(Options keys) {
    String advice =
        axis.first().isEmpty()
            ? "the column is text, which has no distances; remove this"
            : axis.isTime()
                ? "the column is a time, so give a unit, as in 10m"
                : "the column is a number, so give one with no unit";
    return keys.find(IncrementKeys.OVERLAP)
        .map(
            text ->
                axis.first()
                    .flatMap(first -> first.span(text))
                    .orElseThrow(() -> context.invalid("incremental.overlap", advice)))
        .orElse(BigDecimal.ZERO);
  }

  private void startOver() {
    String what =
        "the values of \"%s\" that were delivered now belong to other rows, as when a table is emptied and its ids start over"
            .formatted(peak.name());
    if (replacing.isPresent()) {
      start = start.afresh();
      again = Optional.of("all rows are read again, as " + what);
    } else {
      gap(what, RELOAD);
    }
  }

  /** Reads all rows again, if those that were delivered have values in a column that is new. */
  private void fillOldRows(Drift drift) throws IOException, SQLException {
    List<String> added = drift.added(schema);
    if (added.isEmpty()) {
      return;
    }
    SqlSyntax syntax = rows.dialect().syntax();
    String unplaced = "NOT (" + axis.isNotNull() + ")";
    Selection valued =
        rows.and(
                added.stream()
                    .map(column -> "NOT (" + syntax.isNull(syntax.quote(column)) + ")")
                    .collect(Collectors.joining(" OR ")))
            .and(
                start.floor().max(new Floor(start.last().orElse(null), false)).below(axis)
                    + (" OR " + unplaced)
                    + (start.ahead().value() == null ? "" : " OR " + start.ahead().above(axis)));
    if (scan.count(valued) == 0) {
      return;
    }
    String what =
        "rows that were delivered have values in the new column \"%s\""
            .formatted(String.join("\", \"", added));
    boolean identified =
        replacing.isEmpty()
            && !schema.key().isEmpty()
            && !context.allows(Risk.GAPS)
            && scan.count(rows.and(unplaced)) == 0;
    if (drift.refill(schema, identified ? identity : List.of())) {
      start = start.afresh();
      again = Optional.of("all rows are read again, as " + what);
    } else if (context.allows(Risk.GAPS)) {
      warnings.add(what + "; the job allows gaps, and leaves them NULL in the target");
    } else {
      throw new LadleException(
          "%s: %s, and this append cannot find them again in the target. %s. To leave them NULL there, %s"
              .formatted(start.name(), what, RELOAD, Risk.GAPS.consent()));
    }
  }

  /** Stops the run, unless the job allows that rows are missing. */
  private void gap(String what, String wayOn) {
    if (!context.allows(Risk.GAPS)) {
      throw new LadleException(
          "%s: %s. %s. To go on without those rows, %s"
              .formatted(start.name(), what, wayOn, Risk.GAPS.consent()));
    }
    warnings.add(what + "; the job allows gaps, and goes on without those rows");
  }

  /** Lists the window's rows, and those of them that are new. */
  private void remember(boolean oneState) throws SQLException {
    Optional<KeylessRows> keyless = marked.isEmpty() ? Optional.empty() : Optional.of(recognise());
    Fingerprints before = new Fingerprints(schema, start.identity(), marked, delivered());
    Fingerprints all = new Fingerprints(schema, identity, marked, "");
    Fingerprints unseen = new Fingerprints(schema, identity, marked, "");
    if (window.rows().isPresent()) {
      scan.run(
          window.rows().get().sql(SortKey.NONE),
          rows.selected(),
          batch -> {
            for (int row = 0; row < batch.size(); row++) {
              all.add(batch, row);
              boolean isNew = !before.take(batch, row);
              if (keyless.isPresent()) {
                long mark = all.mark(batch, row);
                all.addMarks(mark, 1);
                // The task is to pass all rows of this value, whatever else they hold by then.
                if (isNew && oneState && !keyless.get().hasDelivered(mark)) {
                  unseen.addMarks(mark, 1);
                  continue;
                }
              }
              if (isNew) {
                unseen.add(batch, row);
              }
            }
          });
    }
    // A replica that lags behind the one that was read before has yet to show delivered rows.
    if (peak.value().filter(start.floor()::admits).isEmpty()
        && start.last().filter(start.floor()::admits).isPresent()
        && identity.equals(start.identity())) {
      all.addAll(keyless.map(KeylessRows::absent).orElse(before));
    }
    seen = all.store();
    fresh = unseen.store();
  }

  private KeylessRows recognise() throws SQLException {
    KeylessRows keyless = new KeylessRows(schema, start, marked);
    if (!start.seen().isEmpty()) {
      String ranges =
          oldWindowEnd().below(axis)
              + (start.ahead().value() == null ? "" : " OR " + start.ahead().above(axis));
      scan.run(
          rows.and(start.floor().above(axis)).and(ranges).sql(SortKey.NONE),
          rows.selected(),
          keyless::add);
    }
    recognised = Optional.of(keyless.finish().store());
    if (keyless.isAmbiguous() && context.rowLimit().isEmpty()) {
      gap(
          "all delivered rows of one \"%s\" have changed, as when a query selects now(), and so has their number; with no primary key, an append cannot tell which are new"
              .formatted(peak.name()),
          "With the mode upsert or merge, and a key, it need not. " + RELOAD);
    }
    return keyless;
  }

  /** The rows above the old floor that earlier runs delivered. */
  private String delivered() {
    return recognised.orElseGet(start::seen);
  }

  private Tally findNewcomers(RowFingerprints samples, boolean oneState) throws SQLException {
    String column = peak.name();
    if (window.leftOut() > 0) {
      gap(
          "%d rows have a \"%s\" in the future, and a position remembers at most %d"
              .formatted(window.leftOut(), column, Window.MOST_REMEMBERED),
          "Name a column that follows the clock");
    }
    boolean open =
        key().stream()
            .map(SqlField::name)
            .noneMatch(context.positions().orElseThrow()::isTransformed);
    Census census = new Census(rows, scan, peak, key(), open, start, window.floor());
    Map<String, String> taken = samples.take(start);
    if (replacing.isEmpty()) {
      Census.Fetch fetch = census.exactly(start.tally().filter(Tally::loose).isPresent());
      newcomers = fetch.condition();
      counted = oneState ? Optional.empty() : census.hasCountedKey();
      if (!fetch.complete()) {
        gap(
            "rows have come whose \"%s\" is NULL or below the position, and an append cannot tell them from those that it has delivered"
                .formatted(column),
            "With the mode upsert or merge they are fetched. " + RELOAD);
      }
    } else if (!replacing.get().mayRepeat(schema)) {
      newcomers = census.withNeighbours().condition();
    } else if (census.lowestNewcomer().isPresent() || hasLateRow()) {
      // An old row by itself would replace the newer ones of its key.
      start = start.back(census.lowestNewcomer().orElse(start.floor()));
      again = Optional.of("rows have come below the position, so it goes back for them");
    }
    if (newcomers.isPresent()) {
      again = Optional.of("rows have come below the position or with a NULL, and are fetched");
    }
    delivers =
        again.isPresent()
            || (start.isFirst() && census.nulls() > 0)
            || census.added() > new Fingerprints(schema, start.identity(), delivered()).size();
    boolean readsSettled =
        start.isFirst() || again.isPresent() || window.floor().isAbove(start.floor());
    return census.store(readsSettled && !oneState, samples.layout(), taken);
  }

  /** Whether the old window has gained a row below the highest that was delivered. */
  private boolean hasLateRow() throws SQLException {
    Floor highest = new Floor(start.last().orElse(null), true);
    if (start.seen().isEmpty() || !highest.isAbove(start.floor())) {
      return false;
    }
    Fingerprints delivered = new Fingerprints(schema, start.identity(), start.seen());
    AtomicBoolean late = new AtomicBoolean();
    scan.run(
        rows.and(start.floor().above(axis) + " AND " + highest.below(axis)).sql(SortKey.NONE),
        rows.selected(),
        batch -> {
          for (int row = 0; row < batch.size() && !late.get(); row++) {
            late.set(!delivered.take(batch, row));
          }
        });
    return late.get();
  }

  /** The primary key or, failing that, the columns by which the sink knows a row. */
  private List<SqlField> key() {
    List<String> names =
        schema.key().isEmpty() ? replacing.map(Replacing::key).orElse(List.of()) : schema.key();
    return rows.selected().stream()
        .filter(field -> names.stream().anyMatch(field.name()::equalsIgnoreCase))
        .toList();
  }

  private CursorPosition position(PositionTracker tracker, @Nullable Tally tally) {
    boolean waits = writers.leaveNoBound(axis) && start.isPending(writers);
    boolean starts = writers.leaveNoBound(axis) && !waits;
    return new CursorPosition(
        CursorPosition.VERSION,
        context.runId(),
        tracker.job(),
        start.origin(),
        peak.name(),
        window.floor().print(axis),
        window.floor().inclusive(),
        window.top().map(axis::print).orElse(""),
        identity,
        seen,
        waits ? start.position().pending() : starts ? peak.value().map(axis::print).orElse("") : "",
        waits
            ? start.position().open()
            : starts ? Writers.ids(writers.writing()).stream().sorted().toList() : List.of(),
        window.ahead().print(axis),
        "",
        tally);
  }

  /** The rows to split among the tasks. */
  public Selection body() {
    Floor from = oldWindowEnd();
    // Without an index, a server would scan the table even for a range that holds no value.
    String range =
        !window.floor().isAbove(from)
            ? Floor.NONE.below(axis)
            : (from.value() == null ? "" : from.above(axis) + " AND ")
                + window.floor().below(axis)
                + (start.ahead().value() == null ? "" : " AND " + start.ahead().below(axis));
    if (start.isFirst() && peak.isNullable()) {
      range += " OR " + peak.isNull();
    }
    return settled(range + newcomers.map(" OR "::concat).orElse(""));
  }

  /** A task that sees a later state leaves the rows with later keys to the next run's census. */
  private Selection settled(String condition) {
    return counted.map(rows::and).orElse(rows).and(condition);
  }

  private Floor oldWindowEnd() {
    return start.seen().isEmpty()
        ? start.floor()
        : start.floor().max(new Floor(start.last().orElse(null), false));
  }

  /** The order in which the newest row of a key comes last. */
  public SortKey byAge() {
    return SortKey.ascending(peak.fields());
  }

  /** The body's splits, with the old window before the first and the window after the last. */
  public List<Split<SplitQueries>> around(List<Split<SplitQueries>> body, SortKey order) {
    List<Split<SplitQueries>> splits = new ArrayList<>(body);
    Floor floor = window.floor();
    SplitQueries.Sieve undelivered =
        new SplitQueries.Sieve(false, start.identity(), marked, delivered());
    if (oldWindowEnd().isAbove(start.floor()) && floor.isAbove(start.floor())) {
      String old =
          String.join(
              " AND ", start.floor().above(axis), oldWindowEnd().below(axis), floor.below(axis));
      splits.set(0, SplitQueries.with(splits.get(0), true, settled(old).sql(order), undelivered));
    }
    int end = splits.size() - 1;
    if (start.ahead().value() != null && floor.isAbove(start.ahead())) {
      String due = start.ahead().max(oldWindowEnd()).above(axis) + " AND " + floor.below(axis);
      splits.set(
          end, SplitQueries.with(splits.get(end), false, settled(due).sql(order), undelivered));
    }
    if (window.rows().isPresent() && (!fresh.isEmpty() || start.seen().isEmpty())) {
      // An append delivers only the rows that the position lists, even if it sees a later state.
      SplitQueries.Sieve sieve =
          replacing.isPresent()
              ? undelivered
              : new SplitQueries.Sieve(true, identity, marked, fresh);
      splits.set(
          end, SplitQueries.with(splits.get(end), false, window.rows().get().sql(order), sieve));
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
                peak.name(),
                start.position().describe(),
                peak.value()
                    .map(highest -> "; the highest is now " + axis.print(highest))
                    .orElse("")));
    facts.put(
        "late",
        writers
            .blind()
            .map(
                why ->
                    why + ", so the next run finds late rows by counting those below its position")
            .orElse("rows of transactions that are open now arrive once, in a later run"));
    again.ifPresent(why -> facts.put("older rows", why));
    return facts;
  }

  public List<String> warnings() {
    return warnings;
  }
}
