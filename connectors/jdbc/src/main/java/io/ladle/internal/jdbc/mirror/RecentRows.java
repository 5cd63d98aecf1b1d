package io.ladle.internal.jdbc.mirror;

import com.google.common.math.LongMath;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.DataType;
import io.ladle.api.data.LongVector;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.UnavailableException;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.increment.IncrementKeys;
import io.ladle.internal.jdbc.increment.Scan;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SqlField;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The rows that may change again and keep their time of change, as two updates within one second
 * do. No comparison would show that, so the next run reads them again.
 *
 * <p>A position keeps two floors, in the ticks of the column. One follows this machine's clock, and
 * the rows from there up are always read. The other follows the column's highest value, and so
 * holds for a writer whose clock or zone lags; it is passed over if it has very many rows, as after
 * a bulk load.
 */
final class RecentRows {
  private static final int MOST_TIES = 10_000;

  /**
   * A moment before the snapshot.
   *
   * @param oldest the age of the oldest transaction that was open then
   */
  record Moment(Instant now, Duration oldest) {}

  private final SqlField field;
  private final Moment before;
  private final Duration overlap;
  private final List<List<String>> ties = new ArrayList<>();
  private long highest = Long.MIN_VALUE;
  private boolean watched;

  private RecentRows(SqlField field, Moment before, Duration overlap) {
    this.field = field;
    this.before = before;
    this.overlap = overlap;
  }

  /** Those of a column, if it holds times. */
  static Optional<RecentRows> of(SqlField field, Moment before, Options keys, PlanContext context) {
    return switch (field.mapping().type().kind()) {
      case DATE, TIMESTAMP, INSTANT ->
          Optional.of(new RecentRows(field, before, IncrementKeys.overlapTime(keys, context)));
      default -> Optional.empty();
    };
  }

  /** Before the snapshot: looks at the open transactions. */
  static Moment look(Dialect dialect, Connection connection, List<Table> tables)
      throws SQLException {
    Instant now = Instant.now();
    try {
      return new Moment(
          now,
          dialect.increments().openTransactions(connection, tables).stream()
              .flatMap(transaction -> transaction.age().stream())
              .max(Comparator.naturalOrder())
              .orElse(Duration.ZERO));
    } catch (UnavailableException blind) {
      return new Moment(now, Duration.ZERO);
    }
  }

  /** Takes the recent ones from some of all the table's rows, whose first columns are the key's. */
  void watch(Batch batch, List<Long> floors, PrimaryKey key, ChangedKeys changes) {
    LongVector times = batch.longs(batch.schema().names().indexOf(field.name()));
    long byClock = floors.get(0);
    long byValue = floors.get(1);
    watched = true;
    for (int row = 0; row < batch.size(); row++) {
      if (!times.isNull(row)) {
        long time = times.get(row);
        highest = Math.max(highest, time);
        if (time >= byClock) {
          changes.add(key.of(batch, row));
        } else if (time >= byValue && ties.size() <= MOST_TIES) {
          ties.add(key.of(batch, row));
        }
      }
    }
  }

  void finish(ChangedKeys changes) {
    if (ties.size() <= MOST_TIES) {
      ties.forEach(changes::add);
    }
  }

  /** The floors for the next run. */
  List<Long> floors(Selection rows, Scan scan) throws SQLException {
    if (!watched) {
      scan.run(
          rows.aggregate(field.mapping().select().apply("MAX(" + field.quoted() + ")")),
          List.of(field),
          batch -> {
            if (batch.size() > 0 && !batch.vector(0).isNull(0)) {
              highest = batch.longs(0).get(0);
            }
          });
    }
    Instant from = before.now().minus(before.oldest()).minus(overlap);
    // A column with no zone is filled in UTC, or perhaps in this machine's zone.
    int offset = ZoneId.systemDefault().getRules().getOffset(from).getTotalSeconds();
    boolean zoned = field.mapping().type().kind() == DataType.Kind.INSTANT;
    long byClock = ticks(from.plusSeconds(zoned ? 0 : Math.min(0, offset)));
    long reach = ticks(Instant.EPOCH.plus(before.oldest().plus(overlap)));
    return List.of(byClock, LongMath.saturatedSubtract(highest, reach));
  }

  private long ticks(Instant time) {
    DataType type = field.mapping().type();
    return type.kind() == DataType.Kind.DATE
        ? Math.floorDiv(time.getEpochSecond(), Duration.ofDays(1).toSeconds())
        : LongMath.saturatedMultiply(time.getEpochSecond(), type.ticksPerSecond());
  }
}
