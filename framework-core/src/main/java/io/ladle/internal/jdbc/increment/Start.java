package io.ladle.internal.jdbc.increment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.position.Position;
import io.ladle.internal.position.Tracker;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The stored position from which a run starts, checked against the job and the table. */
final class Start {
  private final Axis axis;
  private final boolean first;
  private final Position position;
  private final String origin;
  private final Floor floor;
  private final Optional<BigDecimal> last;
  private final List<String> warnings = new ArrayList<>();

  Start(
      Tracker tracker,
      Selection rows,
      Schema schema,
      Peak peak,
      Options keys,
      String location,
      PlanContext context)
      throws IOException {
    axis = peak.axis();
    String name =
        keys.find(IncrementKeys.NAME)
            .orElse(rows.table().map(table -> table.name().name()).orElse("query"));
    Optional<Position> stored = tracker.start(name);
    first = stored.isEmpty();
    position = stored.orElse(Position.after("", "", tracker.job()));
    origin = Hashing.sha256().hashString(location, UTF_8).toString().substring(0, 16);
    String column = peak.field().name();
    if (!position.column().isEmpty() && !position.column().equalsIgnoreCase(column)) {
      throw context.invalid(
          "incremental.column",
          "the stored position is of the column \"%s\"; name that, or give one for \"%s\" with ladle state --to"
              .formatted(position.column(), column));
    }
    checkOrigin(tracker.job(), name, context);
    List<String> gone = identity().stream().filter(part -> !schema.names().contains(part)).toList();
    if (!gone.isEmpty()) {
      throw new LadleException(
          "the source no longer has %s, by which rows that were delivered are told from new ones; if that is meant, go on with ladle state --to '%s'"
              .formatted(String.join(", ", gone), position.last()));
    }
    try {
      floor = new Floor(value(position.from()).orElse(null), position.inclusive());
      last = value(position.last());
    } catch (ValueException e) {
      throw context.invalid(
          "incremental.column",
          "the position does not fit \"%s\": %s; give another with ladle state --to"
              .formatted(column, e.getMessage()));
    }
  }

  /** A job may be renamed, or its source may move. Both at once is more likely another job. */
  private void checkOrigin(String job, String name, PlanContext context) {
    if (position.origin().isEmpty() || position.origin().equals(origin)) {
      return;
    }
    String advice = "each source needs a position of its own, by \"name\" in \"incremental\"";
    if (!position.job().equals(job)) {
      throw context.invalid(
          "incremental.name",
          "the position \"%s\" belongs to the job \"%s\", which reads another source; %s"
              .formatted(name, position.job(), advice));
    }
    warnings.add(
        "the position was stored for another URL, table or filter, and the run goes on from it; "
            + advice);
  }

  private Optional<BigDecimal> value(String text) {
    return text.isEmpty() ? Optional.empty() : Optional.of(axis.parse(text));
  }

  boolean isFirst() {
    return first;
  }

  Position position() {
    return position;
  }

  String origin() {
    return origin;
  }

  Floor floor() {
    return floor;
  }

  Optional<BigDecimal> last() {
    return last;
  }

  String seen() {
    return position.seen();
  }

  List<String> identity() {
    return seen().isEmpty() ? List.of() : position.identity();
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
    return warnings;
  }
}
