package io.ladle.internal.jdbc.sink;

import com.google.common.collect.Lists;
import io.ladle.api.LadleException;
import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Deletes all the rows of a job's targets, or those of a range, in the connection's transaction.
 */
final class Emptying {
  private final Link link;
  private final ForeignKeyChecks checks;
  private final Map<TableName, StagingLayout> full = new HashMap<>();

  private final Map<TableName, String> incoming = new HashMap<>();
  private final Map<TableName, ReplacedRange> ranges = new HashMap<>();

  Emptying(Link link, ForeignKeyChecks checks) {
    this.link = link;
    this.checks = checks;
  }

  /** Whether emptying a table must allow for children that the account cannot see. */
  static boolean isBlind(Link link, Table table) throws SQLException {
    return ForeignKeyChecks.canBeSuspended(link)
        && !link.loading().seesAllChildren(link.connection(), table);
  }

  /** Tells which rows a table is about to get, by a query for its fields. */
  void expect(TableName table, String rows) {
    incoming.put(table, rows);
  }

  /** Leaves the rows of a table that lie outside a range. */
  void limit(ReplacedRange range) {
    ranges.put(range.table(), range);
  }

  private String where(TableName table) {
    ReplacedRange range = ranges.get(table);
    return range == null ? "" : " WHERE " + range.condition();
  }

  /** Empties tables that are in the order of their loading. */
  void run(List<StagingLayout> tables) throws IOException, SQLException {
    tables.forEach(layout -> full.put(layout.load().table(), layout));
    for (StagingLayout layout : Lists.reverse(tables)) {
      empty(layout.load().table());
      full.remove(layout.load().table());
    }
  }

  /** Rows that are about to go too may be in the way: in a cycle, or in the table itself. */
  private void empty(TableName table) throws IOException, SQLException {
    String delete = link.sql().deleteAll(table) + where(table);
    List<ForeignKey> keys = ForeignKey.to(link, table);
    for (ForeignKey key : keys) {
      if (key.cascades() && ranges.containsKey(key.child())) {
        ranges.get(key.child()).refuseCascade(key, where(table));
      }
    }

    boolean blind = isBlind(link, link.find(table).orElseThrow());
    RowSearch.Work deletion = blind ? () -> rehearse(delete) : () -> link.execute(delete);
    if (keys.stream().noneMatch(key -> full.containsKey(key.child()))) {
      if (blind) {
        refuseOrphans(Objects.requireNonNull(full.get(table)));
      }
      deletion.run();
    } else if (new RowSearch(link).attempt(deletion).isPresent()) {
      if (ForeignKeyChecks.canBeSuspended(link)) {
        checks.suspend(keys, () -> link.execute(delete));
      } else {
        for (ForeignKey key : keys) {
          clear(key);
        }
        link.execute(delete);
      }
      return;
    }
    if (blind) {
      checks.suspend(List.of(), () -> link.execute(delete));
    }
  }

  /**
   * For an account that may not see every key to a table. A key that restricts the deletion fails
   * it here, and the real one then runs with no checks, so that no key cascades.
   */
  private void rehearse(String delete) throws SQLException {
    Savepoint before = link.connection().setSavepoint();
    link.execute(delete);
    link.connection().rollback(before);
  }

  /** With no checks, a hidden child keeps its rows, and so their parents must all come back. */
  private void refuseOrphans(StagingLayout layout) throws SQLException {
    TableName table = layout.load().table();
    String rows = incoming.get(table);
    List<String> key = layout.primaryKey();
    if (rows == null || key.isEmpty()) {
      return;
    }
    boolean loaded =
        layout.load().fields().stream().map(Load.Field::name).toList().containsAll(key);
    Optional<String> kept = loaded ? Optional.of(rows) : Optional.empty();
    ReplacedRange range = ranges.get(table);
    if (range != null) {
      String select = "SELECT " + link.quote(key) + " FROM ";
      kept =
          Optional.of(
              (loaded ? select + "(" + rows + ") i UNION ALL " : "")
                  + (select + link.quote(table) + " WHERE " + range.outside()));
    }
    if (link.loading().leavesOrphans(link.connection(), table, key, kept)) {
      throw new LadleException(
          "cannot load %s: the input lacks rows that another table references by a foreign key, perhaps a table that this account cannot see; use the mode upsert, which keeps them, or have the referencing rows deleted first"
              .formatted(table));
    }
  }

  private void clear(ForeignKey key) throws SQLException {
    StagingLayout child = full.get(key.child());
    if (child == null) {
      return;
    }
    String cleared =
        child.target().columns().stream()
            .filter(column -> key.columns().contains(column.name()) && column.column().nullable())
            .map(TargetColumn::name)
            .map(name -> link.quote(name) + " = NULL")
            .collect(Collectors.joining(", "));
    if (!cleared.isEmpty()) {
      link.execute("UPDATE " + link.quote(key.child()) + " SET " + cleared + where(key.child()));
    }
  }
}
