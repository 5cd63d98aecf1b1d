package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.Table;
import java.io.Reader;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Logical decoding with {@code pgoutput}, through a slot and a publication that share one name. */
record PostgresLog(SqlSyntax syntax) implements ChangeLog {

  @Override
  public Reader open(Connection connection, String name, List<Table> tables, Duration patience) {
    return new SlotReader(
        connection,
        new Slot(connection, syntax, name),
        new Publication(connection, syntax, name, tables));
  }

  @Override
  public boolean isKeptForJobs() {
    return true;
  }

  @Override
  public void release(Connection connection, String name, String position) throws SQLException {
    new Slot(connection, syntax, name).advance(position);
  }

  @Override
  public void drop(Connection connection, String name) throws SQLException {
    new Slot(connection, syntax, name).drop();
    new Publication(connection, syntax, name, List.of()).drop();
  }
}
