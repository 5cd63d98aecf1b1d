package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.PublishContext;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import io.ladle.api.table.JointSink;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One table's part in a try at publishing. Where its foreign keys point at tables that are loaded
 * later, the checks are deferred or suspended, or else those columns are filled in at the end.
 */
final class TableLoad {
  private final Link link;
  private final StagingLayout layout;
  private final LoadMode mode;
  private final StagedRows rows;
  private final PublishContext context;
  private final Optional<MirrorScope> scope;
  private final Optional<SurplusRows> surplus;
  private List<Load.Field> heldBack = List.of();

  TableLoad(Link link, JointSink.Staged<LoadPlan, LoadReceipt> table) throws SQLException {
    this.link = link;
    context = table.context();
    mode = table.plan().mode();
    layout = StagingLayout.of(link, table.plan());
    scope = Optional.ofNullable(table.plan().mirror());
    Changes changes =
        new Changes(
            link,
            layout,
            mode,
            table.options().get(JdbcSinkKeys.UNIQUE_KEY),
            scope.filter(MirrorScope::changesOnly).isPresent()
                || (mode.isKeyed() && RisingKeys.areDistinct(table.receipts())));
    rows = new StagedRows(link, layout, changes, table.receipts(), context.runId());
    ReplacedRange.of(link, table.plan().table(), table.options()).ifPresent(rows::confine);
    surplus =
        scope.map(mirror -> new SurplusRows(link, layout, mirror, rows, context.untracedRejects()));
  }

  /** Of a mirror: the rows to delete. */
  Optional<SurplusRows> surplus() {
    return surplus;
  }

  /** Of a mirror that is given only changes: the condition that none is to its row {@code t}. */
  Optional<String> unchanged() {
    return scope
        .filter(MirrorScope::changesOnly)
        .map(changes -> "NOT %s AND NOT %s".formatted(rows.hasKey(), rows.deletesKey()));
  }

  /** Before any row is written: see {@link UniqueValues#checkChildren}. */
  void checkChildren(Map<TableName, String> unchanged) throws SQLException {
    if (surplus.isPresent()) {
      new UniqueValues(link, layout, rows, surplus.get()).checkChildren(unchanged);
    }
  }

  /** Outside a transaction: gets ready to compare the staged keys with the target's. */
  void prepareToMatch() throws SQLException {
    rows.prepareToMatch();
  }

  StagingLayout layout() {
    return layout;
  }

  TableName table() {
    return layout.load().table();
  }

  /** A query for the rows to write. */
  String query() {
    return rows.query();
  }

  boolean referencesItself() throws SQLException {
    return ForeignKey.from(link, table()).stream().anyMatch(ForeignKey::isLoop);
  }

  /** Whether its rows can be written before the parents that one of its keys needs. */
  boolean canPrecede(ForeignKey key) {
    return key.deferrable()
        || ForeignKeyChecks.canBeSuspended(link)
        || key.columns().stream().anyMatch(column -> !isLoaded(column))
        || !clearable(key).isEmpty();
  }

  /**
   * Writes the rows.
   *
   * @param ahead its keys whose parents' rows may not be there yet
   * @param sifts whether to look for bad rows
   */
  void write(List<ForeignKey> ahead, boolean sifts, ForeignKeyChecks checks)
      throws IOException, SQLException {
    List<ForeignKey> strict = ahead.stream().filter(key -> !key.deferrable()).toList();
    if (!strict.isEmpty() && ForeignKeyChecks.canBeSuspended(link)) {
      List<ForeignKey> affected = new ArrayList<>(ForeignKey.from(link, table()));
      if (mode.isKeyed()) {
        affected.addAll(ForeignKey.to(link, table()));
      }
      checks.suspend(affected, () -> write(sifts));
    } else {
      heldBack = strict.stream().flatMap(key -> clearable(key).stream()).distinct().toList();
      rows.holdBack(heldBack);
      write(sifts);
    }
  }

  private void write(boolean sifts) throws IOException, SQLException {
    if (sifts) {
      // Putting a row off would let it override a later one with its key.
      rows.sift(context, !mode.isKeyed() && referencesItself());
    } else {
      // Not while sifting, where a row that is set aside would keep its stand-in value.
      if (surplus.isPresent()) {
        new UniqueValues(link, layout, rows, surplus.get()).free();
      }
      rows.apply();
    }
  }

  /** Once all the job's tables are written. */
  void finish() throws IOException, SQLException {
    context.skipped(rows.skipped(), rows.skippedByTask(surplus.isPresent() ? List.of() : rowKey()));
    if (!heldBack.isEmpty()) {
      List<Load.Field> key = rowKey();
      rows.fillIn(
          new Load(table(), false, Stream.concat(heldBack.stream(), key.stream()).toList(), key));
    }
    if (surplus.isPresent()) {
      context.deleted(surplus.get().count());
    }
    if (scope.isPresent() && !scope.get().source().isEmpty()) {
      new WrittenColumns(link, table(), scope.get().source()).update(layout, scope.get());
    }
    if (mode.inserts()) {
      link.executeAll(link.sql().afterInserts(layout.load()));
    }
  }

  /** Outside a transaction: gets ready for a try that sifts. */
  void index() throws SQLException {
    rows.index();
  }

  /** The fields of a foreign key that can be NULL for a while. */
  private List<Load.Field> clearable(ForeignKey foreign) {
    List<Load.Field> key = rowKey();
    return layout.load().fields().stream()
        .filter(field -> foreign.columns().contains(field.name()) && isNullable(field.column()))
        .filter(field -> mode.inserts() && !key.isEmpty() && !key.contains(field))
        .toList();
  }

  /** The fields by which a row that was written is found again, or none. */
  private List<Load.Field> rowKey() {
    if (mode.isKeyed()) {
      return layout.load().key();
    }
    Set<String> required =
        layout.load().fields().stream()
            .filter(field -> !isNullable(field.column()))
            .map(Load.Field::name)
            .collect(Collectors.toSet());
    List<String> key =
        layout.target().uniqueKeys().stream()
            .filter(unique -> required.containsAll(unique) || unique.equals(layout.primaryKey()))
            .filter(unique -> unique.stream().allMatch(this::isLoaded))
            .findFirst()
            .orElse(List.of());
    return layout.load().fields().stream().filter(field -> key.contains(field.name())).toList();
  }

  private boolean isLoaded(String column) {
    return layout.load().fields().stream().anyMatch(field -> field.name().equals(column));
  }

  private static boolean isNullable(TargetColumn column) {
    return column.column().nullable();
  }
}
