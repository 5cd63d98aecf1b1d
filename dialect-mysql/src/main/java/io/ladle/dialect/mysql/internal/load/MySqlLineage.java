package io.ladle.dialect.mysql.internal.load;

import io.ladle.api.dialect.Lineage;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.dialect.mysql.internal.sql.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sees through the views whose text, and whose tables, the account may see. */
final class MySqlLineage implements Lineage {

  private static final String ONE = " WHERE table_schema = ? AND table_name = ?";

  /** The server writes each table of a view with its schema, after one of these words. */
  private static final Pattern TABLE_IN_VIEW =
      Pattern.compile("(?i)(?:from|join) [( ]*`((?:[^`]|``)++)`\\.`((?:[^`]|``)++)`(?!\\.)");

  @Override
  public Optional<String> database(Connection connection) throws SQLException {
    return Optional.of(MySqlServer.identity(connection));
  }

  @Override
  public Optional<String> definition(Connection connection, Table table) throws SQLException {
    String schema = Objects.requireNonNullElse(table.name().schema(), "");
    String name = table.name().name();
    if (!table.isView()) {
      String sql =
          "SELECT '' FROM information_schema.tables"
              + ONE
              + " AND UPPER(engine) NOT IN ('FEDERATED', 'MRG_MYISAM', 'SPIDER', 'CONNECT')";
      return Sql.texts(connection, sql, schema, name).stream().findFirst();
    }
    String sql =
        "SELECT view_definition FROM information_schema.views" + ONE + " AND view_definition <> ''";
    Optional<String> query = Sql.texts(connection, sql, schema, name).stream().findFirst();
    // A table that is hidden from the account may be a view of any other.
    for (Matcher used = TABLE_IN_VIEW.matcher(query.orElse("")); used.find(); ) {
      String visible = "SELECT '' FROM information_schema.tables" + ONE;
      if (Sql.texts(
              connection,
              visible,
              used.group(1).replace("``", "`"),
              used.group(2).replace("``", "`"))
          .isEmpty()) {
        return Optional.empty();
      }
    }
    return query;
  }

  @Override
  public List<String> functions(Connection connection) throws SQLException {
    return Sql.texts(
        connection,
        "SELECT routine_name FROM information_schema.routines"
            + " WHERE routine_type = 'FUNCTION' AND routine_schema <> 'sys'");
  }
}
