package io.ladle.dialect.oracle.standin;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A statement, prepared or not, whose SQL is Oracle's. */
final class StandInStatement implements Forwarder {
  private final Connection session;
  private final Statement h2;
  private final Translator translator;
  private final Properties properties;
  private String sql;

  StandInStatement(
      Connection session, Statement h2, String sql, Translator translator, Properties properties) {
    this.session = session;
    this.h2 = h2;
    this.sql = sql;
    this.translator = translator;
    this.properties = properties;
  }

  @Override
  public @Nullable Object answer(Call call) throws SQLException {
    String name = call.name();
    Object[] arguments = call.arguments();
    if (name.equals("getConnection")) {
      return session;
    }
    if ((name.startsWith("execute") || name.equals("addBatch")) && arguments.length > 0) {
      sql = (String) arguments[0];
      arguments[0] = translator.translate(sql);
    }
    if (name.equals("setBytes") && arguments[1] instanceof byte[] bytes && bytes.length == 0) {
      ((PreparedStatement) h2).setNull((Integer) arguments[0], Types.VARBINARY);
      return null;
    }
    if ((name.equals("setDouble") || name.equals("setFloat"))
        && !Double.isFinite(((Number) arguments[1]).doubleValue())
        && !"true".equals(properties.getProperty("SetFloatAndDoubleUseBinary"))) {
      throw Ora.error(1426, "numeric overflow");
    }
    Object answer = call.on(h2);
    if (answer instanceof ResultSet rows) {
      return Forwarder.proxy(ResultSet.class, new StandInResult(rows, undoRows()));
    }
    if (answer instanceof ResultSetMetaData columns) {
      return ColumnTypes.describe(columns, h2.getConnection());
    }
    return answer;
  }

  private long undoRows() {
    String rows = properties.getProperty("standin.undoRows");
    return rows != null && sql.contains(" AS OF SCN ") ? Long.parseLong(rows) : Long.MAX_VALUE;
  }
}
