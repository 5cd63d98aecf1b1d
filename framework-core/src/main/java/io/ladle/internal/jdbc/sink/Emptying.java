package io.ladle.internal.jdbc.sink;

import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.TargetColumn;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Collectors;

/** Deletes all of a target's rows, in the connection's transaction. */
final class Emptying {
  private Emptying() {}

  /**
   * A database that checks foreign keys row by row refuses to delete a row before those of the same
   * table that reference it. There the references are cleared first.
   */
  static void run(Link link, Layout layout) throws SQLException {
    TableName table = layout.load().table();
    String delete = link.sql().deleteAll(table);
    Set<String> references = References.to(link, table).ownColumns();
    String cleared =
        layout.target().columns().stream()
            .filter(column -> references.contains(column.name()) && column.column().nullable())
            .map(TargetColumn::name)
            .map(name -> link.quote(name) + " = NULL")
            .collect(Collectors.joining(", "));
    if (!cleared.isEmpty()) {
      if (new RowSearch(link).attempt(() -> link.execute(delete)).isEmpty()) {
        return;
      }
      link.execute("UPDATE " + link.quote(table) + " SET " + cleared);
    }
    link.execute(delete);
  }
}
