package io.ladle.internal.jdbc.increment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import io.ladle.api.data.Schema;
import io.ladle.internal.jdbc.split.Selection;
import io.ladle.internal.jdbc.split.SortKey;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The fingerprints of a few whole rows. When a table is emptied and its ids start over, new rows
 * take the ids of old ones, and no count of ids can tell.
 */
record RowFingerprints(Selection rows, Scan scan, Schema schema, Peak peak) {
  private static final int STEPS = 16;

  /** More rows than this mean a column with ties, which is no sequence. */
  private static final int MOST_ROWS = 4 * STEPS;

  /** What changes when the same row would get another fingerprint. */
  String layout() {
    String columns =
        schema.columns().stream()
            .map(column -> column.name() + " " + column.type())
            .collect(Collectors.joining("\n"));
    return Hashing.sha256().hashString(columns, UTF_8).toString().substring(0, 16);
  }

  /**
   * Whether no sample is as it was, and another row has the lowest one's value or a lower one. A
   * query's values may differ at each reading, so there the highest value must have fallen too.
   */
  boolean startedOver(Start start) throws SQLException {
    Map<String, String> old = stored(start);
    boolean fell =
        start.last().isPresent()
            && peak.value().filter(now -> now.compareTo(start.last().get()) < 0).isPresent();
    if (old.isEmpty() || !(isKey() || fell)) {
      return false;
    }
    Map<String, String> now = read(old.keySet().stream().map(BigDecimal::new));
    String lowest = old.keySet().stream().min(Comparator.comparing(BigDecimal::new)).orElseThrow();
    return Maps.difference(old, now).entriesInCommon().isEmpty()
        && (now.containsKey(lowest) || hasGoneBelow(new BigDecimal(lowest), start));
  }

  /**
   * After retention, ids that start over lie below all samples. Late rows above the floor do not.
   */
  private boolean hasGoneBelow(BigDecimal lowest, Start start) throws SQLException {
    return (isKey() ? peak.lowest(rows, scan) : peak.value())
        .filter(value -> value.compareTo(lowest) < 0 && !start.floor().admits(value))
        .isPresent();
  }

  /** Samples from the lowest value to the highest. With no new row, the stored ones will do. */
  Map<String, String> take(Start start) throws SQLException {
    if (peak.axis().isTime() || !(peak.axis() instanceof NumberAxis) || peak.value().isEmpty()) {
      return Map.of();
    }
    if (!isKey() && peak.value().equals(start.last()) && ofThisLayout(start).isPresent()) {
      return stored(start);
    }
    BigDecimal high = peak.value().get();
    BigDecimal low = peak.lowest(rows, scan).orElse(high);
    return read(
        Stream.concat(
            Stream.of(low, high),
            IntStream.range(1, STEPS).mapToObj(i -> peak.axis().between(low, high, i, STEPS))));
  }

  private Map<String, String> stored(Start start) {
    return ofThisLayout(start).map(Tally::samples).orElse(Map.of());
  }

  private Optional<Tally> ofThisLayout(Start start) {
    return start.tally().filter(tally -> tally.layout().equals(layout()));
  }

  private boolean isKey() {
    return schema.key().equals(peak.names());
  }

  private Map<String, String> read(Stream<BigDecimal> values) throws SQLException {
    NumberAxis axis = peak.axis().first().orElseThrow();
    Selection some =
        rows.and(
            values
                .map(axis::literal)
                .distinct()
                .collect(Collectors.joining(", ", axis.column() + " IN (", ")")));
    if (!isKey() && scan.count(some) > MOST_ROWS) {
      return Map.of();
    }
    int column = schema.names().indexOf(peak.name());
    Map<String, Fingerprints> found = new HashMap<>();
    scan.run(
        some.sql(SortKey.NONE),
        rows.selected(),
        batch -> {
          for (int row = 0; row < batch.size(); row++) {
            found
                .computeIfAbsent(
                    axis.print(axis.read(batch.vector(column), row)),
                    value -> new Fingerprints(schema, schema.names(), ""))
                .add(batch, row);
          }
        });
    return Map.copyOf(Maps.transformValues(found, Fingerprints::store));
  }
}
