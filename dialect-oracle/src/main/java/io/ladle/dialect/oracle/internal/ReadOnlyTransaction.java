package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.SnapshotSync;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One state of the database on one connection, for an account that cannot read as of an SCN. */
record ReadOnlyTransaction(OracleSyntax syntax, Duration pause) implements SnapshotSync {
  /** As with an SCN, a table whose definition has just changed is refused for a few seconds. */
  @Override
  public Agreement begin(List<Connection> readers, Scope scope) throws SQLException {
    Connection first = readers.get(0);
    for (int attempt = 1; ; attempt++) {
      first.rollback();
      try (Statement statement = first.createStatement()) {
        statement.execute("SET TRANSACTION READ ONLY");
        for (Table table : scope.tables()) {
          if (!table.isView() && TableKind.of(table).hasHistory()) {
            Sql.texts(first, "SELECT 1 FROM " + syntax.quote(table.name()) + " WHERE ROWNUM = 1");
          }
        }
        return Agreement.none(
            "reading it all as of an SCN takes EXECUTE on DBMS_FLASHBACK, and FLASHBACK on each table");
      } catch (SQLException e) {
        FlashbackSnapshots.waitOut(e, attempt, pause);
      }
    }
  }

  @Override
  public Optional<String> uncovered(Connection connection, Optional<Table> table, String sql) {
    return table
        .map(TableKind::of)
        .filter(kind -> !kind.hasHistory())
        .map(kind -> "Oracle keeps no history of this " + kind.label());
  }
}
