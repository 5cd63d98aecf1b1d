package io.ladle.internal.iceberg.sink;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.internal.iceberg.catalog.Draft;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * What a table's properties say of Ladle's runs: the ids of the last ones, and each incremental
 * position. They change in the commit of the rows, and no expiry of snapshots removes them.
 */
final class RunLog {
  /** In a snapshot's summary, the run that made it. */
  static final String RUN = "ladle.run";

  private static final String RUNS = "ladle.runs";
  private static final String POSITION = "ladle.position.";
  private static final int KEPT = 100;

  private RunLog() {}

  static boolean has(Optional<Draft> table, String runId) {
    return table.filter(found -> runs(found).contains(runId)).isPresent();
  }

  private static List<String> runs(Draft table) {
    return Splitter.on(',').omitEmptyStrings().splitToList(table.current().property(RUNS, ""));
  }

  /**
   * Adds a run, and drops the oldest.
   *
   * @param unsettled which of those may yet be asked for
   */
  static void add(Draft table, String runId, Predicate<String> unsettled) {
    List<String> runs = new ArrayList<>(runs(table));
    runs.add(runId);
    runs.subList(0, Math.max(0, runs.size() - KEPT)).removeIf(unsettled.negate());
    table.change(
        now ->
            TableMetadata.buildFrom(now)
                .setProperties(Map.of(RUNS, String.join(",", runs)))
                .build());
  }

  static Map<String, Position> positions(Draft table, ConnectorContext ladle) throws IOException {
    Map<String, Position> positions = new TreeMap<>();
    for (Map.Entry<String, String> stored :
        PropertyUtil.propertiesWithPrefix(table.current().properties(), POSITION).entrySet()) {
      positions.put(stored.getKey(), ladle.fromJson(stored.getValue(), Position.class));
    }
    return positions;
  }

  /** Moves a position, unless another run has. */
  static void move(Draft table, Move move, ConnectorContext ladle) throws IOException {
    Position to = move.applyTo(positions(table, ladle)).get(move.name());
    TableMetadata.Builder next = TableMetadata.buildFrom(table.current());
    if (to == null) {
      next.removeProperties(Set.of(POSITION + move.name()));
    } else {
      next.setProperties(Map.of(POSITION + move.name(), ladle.toJson(to)));
    }
    table.change(same -> next.build());
  }

  /** Whether the table has been rolled back to before the run that stored a position. */
  static boolean isRolledBack(Draft table, Collection<Position> positions) {
    Set<String> runs = positions.stream().map(Position::run).collect(Collectors.toSet());
    List<Snapshot> line = Lists.newArrayList(SnapshotUtil.currentAncestors(table.table()));
    return !line.isEmpty()
        && table.current().snapshots().stream()
            .filter(
                snapshot ->
                    snapshot.summary() != null && runs.contains(snapshot.summary().get(RUN)))
            .anyMatch(
                snapshot ->
                    !line.contains(snapshot)
                        && line.get(line.size() - 1).timestampMillis()
                            <= snapshot.timestampMillis());
  }
}
