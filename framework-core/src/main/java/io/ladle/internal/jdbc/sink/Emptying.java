package io.ladle.internal.jdbc.sink;

import com.google.common.collect.Lists;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Deletes all the rows of a job's targets, in the connection's transaction. */
final class Emptying {
  private final Link link;
  private final ForeignKeyChecks checks;
  private final Map<TableName, Layout> full = new HashMap<>();

  Emptying(Link link, ForeignKeyChecks checks) {
    this.link = link;
    this.checks = checks;
  }

  /** Empties tables that are in the order of their loading. */
  void run(List<Layout> tables) throws IOException, SQLException {
    tables.forEach(layout -> full.put(layout.load().table(), layout));
    for (Layout layout : Lists.reverse(tables)) {
      empty(layout.load().table());
      full.remove(layout.load().table());
    }
  }

  /** Rows that are about to go too may be in the way: in a cycle, or in the table itself. */
  private void empty(TableName table) throws IOException, SQLException {
    String delete = link.sql().deleteAll(table);
    List<ForeignKey> keys = ForeignKey.to(link, table);
    if (keys.stream().noneMatch(key -> full.containsKey(key.child()))) {
      link.execute(delete);
    } else if (new RowSearch(link).attempt(() -> link.execute(delete)).isPresent()) {
      if (ForeignKeyChecks.canBeSuspended(link)) {
        checks.suspend(keys, () -> link.execute(delete));
      } else {
        for (ForeignKey key : keys) {
          clear(key);
        }
        link.execute(delete);
      }
    }
  }

  private void clear(ForeignKey key) throws SQLException {
    Layout child = full.get(key.child());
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
      link.execute("UPDATE " + link.quote(key.child()) + " SET " + cleared);
    }
  }
}
