package io.ladle.dialect.mysql.internal.binlog;

import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.Table;
import java.io.Reader;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** The binlog, which the server keeps for as long as its own settings say. */
public final class Binlog implements ChangeLog {

  @Override
  public Reader open(Connection connection, String name, List<Table> tables, Duration patience)
      throws SQLException {
    return new BinlogReader(new BinlogServer(connection), tables, patience);
  }
}
