package io.ladle.dialect.oracle.standin;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** A result with the traps of Oracle's driver. */
final class StandInResult implements Forwarder {
  private final ResultSet h2;
  private final ResultSetMetaData metadata;
  private final int[] types;
  private long undoRows;
  private int furthest;

  StandInResult(ResultSet h2, long undoRows) throws SQLException {
    this.h2 = h2;
    this.undoRows = undoRows;
    Connection session = h2.getStatement().getConnection();
    metadata = ColumnTypes.describe(h2.getMetaData(), session);
    types = new int[metadata.getColumnCount() + 1];
    for (int i = 1; i < types.length; i++) {
      types[i] = metadata.getColumnType(i);
    }
  }

  @Override
  public @Nullable Object answer(Call call) throws SQLException {
    if (call.name().equals("getMetaData")) {
      return metadata;
    }
    if (call.name().equals("next")) {
      if (undoRows-- == 0) {
        throw Ora.error(1555, "snapshot too old: rollback segment too small");
      }
      furthest = 0;
    }
    if (call.name().startsWith("get")
        && call.arguments().length > 0
        && call.arguments()[0] instanceof Integer column) {
      int type = types[column];
      if ((type == Types.LONGVARCHAR || type == Types.LONGVARBINARY) && column <= furthest) {
        throw Ora.error(17027, "stream has already been closed");
      }
      furthest = Math.max(furthest, column);
      if (type == Types.SQLXML || type == ColumnTypes.JSON) {
        throw Ora.error(17004, "this type cannot be read without the driver's optional jars");
      }
    }
    return call.on(h2);
  }
}
