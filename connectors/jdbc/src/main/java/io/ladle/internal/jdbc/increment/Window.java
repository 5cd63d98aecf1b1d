package io.ladle.internal.jdbc.increment;

import io.ladle.api.data.DataType;
import io.ladle.internal.jdbc.split.Selection;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The range in which more rows are likely to commit, from a floor to the highest value, and the
 * rows dated far in the future. The position remembers each of its rows.
 */
final class Window {
  /** The most rows that a position remembers. */
  static final int MOST_REMEMBERED = 100_000;

  private static final int NARROWINGS = 12;

  private final Selection rows;
  private final Peak peak;
  private final Axis axis;
  private final long future;
  private final @Nullable BigDecimal top;
  private Floor floor;

  Window(Selection rows, Scan scan, Peak peak, Start start, Writers writers, BigDecimal overlap)
      throws SQLException {
    this.rows = rows;
    this.peak = peak;
    axis = peak.axis();
    future = axis.isTime() ? scan.count(rows.and(peak.horizon().above(axis))) : 0;
    top =
        Stream.concat(peak.value().stream(), start.last().stream())
            .max(BigDecimal::compareTo)
            .orElse(null);
    floor = start.floor();
    if (top != null && peak.value().filter(floor::admits).isPresent()) {
      floor = floor.max(safeFloor(peak.value().get(), start, writers, overlap));
      narrow(top, scan);
    } else if (top == null && axis.isTime()) {
      // Zero dates lie below every value, and are never the highest.
      Floor first = new Floor(axis.atOrBelow(NumberAxis.YEAR_ONE), true);
      floor = scan.count(rows.and(first.below(axis))) > 0 ? floor.max(first) : floor;
    }
  }

  /** Where the rows that are yet to commit can start. */
  private Floor safeFloor(BigDecimal highest, Start start, Writers writers, BigDecimal overlap) {
    Optional<BigDecimal> bound =
        writers.leaveNoBound(axis)
            ? start.settled(writers).map(highest::min)
            : Optional.of(highest);
    if (bound.isEmpty()) {
      return Floor.NONE;
    }
    if (!axis.isTime()) {
      return new Floor(
          overlap.signum() == 0
              ? bound.get()
              : axis.atOrBelow(axis.firstOf(bound.get()).subtract(overlap)),
          true);
    }
    // The clock has yet to pass through the times below one that lies ahead.
    BigDecimal clock =
        axis.first().orElseThrow().type().kind() == DataType.Kind.INSTANT
            ? peak.now()
            : peak.wallClock();
    BigDecimal reach =
        overlap.add(writers.oldest().map(NumberAxis::seconds).orElse(BigDecimal.ZERO));
    return new Floor(axis.atOrBelow(axis.firstOf(bound.get()).min(clock).subtract(reach)), true);
  }

  /** Raises the floor until a position can remember the rows. The census watches the others. */
  private void narrow(BigDecimal highest, Scan scan) throws SQLException {
    Floor beyond = new Floor(highest, false);
    for (int tries = 0; floor.admits(highest); tries++) {
      if (scan.count(rows.and(upTo(highest))) + future <= MOST_REMEMBERED) {
        return;
      }
      BigDecimal low = floor.value();
      if (low == null) {
        low = peak.lowest(rows, scan).orElse(highest);
      }
      Floor higher = new Floor(axis.between(low, highest, 3, 4), true);
      floor = tries < NARROWINGS && higher.isAbove(floor) ? higher : beyond;
    }
  }

  private String upTo(BigDecimal highest) {
    return floor.above(axis) + " AND " + new Floor(highest, false).below(axis);
  }

  Floor floor() {
    return floor;
  }

  /** The highest value that has been delivered after this run, but for those of the future. */
  Optional<BigDecimal> top() {
    return Optional.ofNullable(top);
  }

  /** The number of rows in the future, if they are too many to remember, and so are left out. */
  long leftOut() {
    return future > MOST_REMEMBERED ? future : 0;
  }

  /** Where the future starts, if the window has rows of it. */
  Floor ahead() {
    return future > leftOut() ? peak.horizon() : Floor.NONE;
  }

  /** Its rows, unless it can have none. */
  Optional<Selection> rows() {
    return Stream.of(
            top().filter(floor::admits).map(this::upTo),
            Optional.ofNullable(ahead().value()).map(value -> ahead().max(floor).above(axis)))
        .flatMap(Optional::stream)
        .reduce((some, next) -> some + " OR " + next)
        .map(rows::and);
  }
}
