package io.ladle.internal.jdbc.increment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.api.option.Options;
import io.ladle.api.position.EmptiedTargetException;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.jdbc.split.Selection;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The position from which a run starts.
 *
 * @param name the position's name
 * @param origin a hash of where this run reads
 * @param isFirst whether the run reads all rows
 */
record Start(Axis axis, String name, String origin, boolean isFirst, CursorPosition position) {
  private static final String OWN_NAME =
      "each source needs a position of its own, by \"name\" in \"incremental\"";

  /** The stored position, checked against the job and the table. */
  static Start of(
      PositionTracker tracker,
      Selection rows,
      Schema schema,
      Peak peak,
      Options keys,
      String location,
      PlanContext context)
      throws IOException {
    String name = IncrementKeys.positionName(keys, rows.table());
    if (keys.get(IncrementKeys.DRAINED)) {
      tracker.drain();
    }
    Optional<CursorPosition> stored;
    try {
      stored =
          tracker
              .start(name)
              .map(at -> withoutDropped(at, schema, tracker))
              .map(CursorPosition::of);
    } catch (EmptiedTargetException emptied) {
      throw new LadleException(
          emptied.getMessage()
              + ". If another program takes them away, set \"drained\": true in \"incremental\"",
          emptied);
    }
    Start start =
        new Start(
            peak.axis(),
            name,
            Hashing.sha256().hashString(location, UTF_8).toString().substring(0, 16),
            stored.isEmpty(),
            stored.orElse(CursorPosition.after("", tracker.job())));
    start.check(tracker.job(), schema, peak.name(), context);
    return start;
  }

  /**
   * Without one of its columns, a whole row is taken for a changed one. The engine stops at the
   * loss of a key's column, but only if the position lists its columns.
   */
  private static Position withoutDropped(Position stored, Schema schema, PositionTracker tracker) {
    Map<String, Object> fields = new LinkedHashMap<>(stored.fields());
    if ((fields.containsKey(Position.COLUMNS) || tracker.replacing().isPresent())
        && fields.get("identity") instanceof List<?> identity) {
      fields.put(
          "identity",
          identity.stream().map(String::valueOf).filter(schema.names()::contains).toList());
    }
    return new Position(fields);
  }

  private void check(String job, Schema schema, String column, PlanContext context) {
    if (!position.column().isEmpty() && !position.column().equalsIgnoreCase(column)) {
      throw context.invalid(
          "incremental.column",
          "the stored position is of the column \"%s\"; name that, or %s, or give one for \"%s\" with ladle state JOB.json --to VALUE"
              .formatted(position.column(), PositionTracker.REFRESH, column));
    }
    // A job may be renamed, or its source may move. Both at once is more likely another job.
    if (hasMoved() && !position.job().equals(job)) {
      throw context.invalid(
          "incremental.name",
          "the position \"%s\" belongs to the job \"%s\", which reads another source; %s"
              .formatted(name, position.job(), OWN_NAME));
    }
    // No message quotes the position, since the job may hide the column.
    List<String> gone = identity().stream().filter(part -> !schema.names().contains(part)).toList();
    if (!gone.isEmpty()) {
      throw new LadleException(
          "the source no longer has %s, by which rows that were delivered are told from new ones; if that is meant, see the position with ladle state JOB.json, and set it again with ladle state JOB.json --to VALUE"
              .formatted(String.join(", ", gone)));
    }
    try {
      List.of(position.from(), position.last(), position.ahead(), position.pending())
          .forEach(this::value);
      tally().ifPresent(tally -> tally.bands().forEach(band -> value(band.next())));
    } catch (ValueException e) {
      throw context.invalid(
          "incremental.column",
          "the position does not fit the type of \"%s\"; see it with ladle state JOB.json, and give another with ladle state JOB.json --to VALUE"
              .formatted(column));
    }
  }

  private boolean hasMoved() {
    return !position.origin().isEmpty() && !position.origin().equals(origin);
  }

  /** The start of a run that reads all rows. */
  Start afresh() {
    return back(Floor.NONE);
  }

  /** The start of a run that reads all rows from a lower floor, delivered or not. */
  Start back(Floor floor) {
    CursorPosition lower =
        new CursorPosition(
            CursorPosition.VERSION,
            position.run(),
            position.job(),
            origin,
            position.column(),
            floor.print(axis),
            floor.inclusive(),
            "",
            List.of(),
            "",
            position.pending(),
            position.open(),
            "",
            position.target(),
            null);
    return new Start(axis, name, origin, floor.value() == null, lower);
  }

  private Optional<BigDecimal> value(String text) {
    return text.isEmpty() ? Optional.empty() : Optional.of(axis.parse(text));
  }

  Floor floor() {
    return new Floor(value(position.from()).orElse(null), position.inclusive());
  }

  Optional<BigDecimal> last() {
    return value(position.last());
  }

  /** Above which the position remembers rows of the future, if it does. */
  Floor ahead() {
    return new Floor(value(position.ahead()).orElse(null), false);
  }

  String seen() {
    return position.seen();
  }

  List<String> identity() {
    return seen().isEmpty() ? List.of() : position.identity();
  }

  /** The count of the rows below the floor. One that a user set, or of version 1, has none. */
  Optional<Tally> tally() {
    return Optional.ofNullable(position.tally());
  }

  /** Whether some transaction that an earlier run waited for is still open. */
  boolean isPending(Writers writers) {
    return !position.pending().isEmpty() && !Collections.disjoint(position.open(), writers.all());
  }

  /** The highest value of an earlier run, below which today's open transactions cannot write. */
  Optional<BigDecimal> settled(Writers writers) {
    return isPending(writers) ? Optional.empty() : value(position.pending());
  }

  List<String> warnings() {
    return hasMoved() && tally().isEmpty()
        ? List.of(
            "the position was stored for another URL, table or filter, and has no count of the rows below it; check the target once with ladle verify JOB.json")
        : List.of();
  }
}
