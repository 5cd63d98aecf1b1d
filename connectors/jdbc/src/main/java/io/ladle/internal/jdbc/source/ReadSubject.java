package io.ladle.internal.jdbc.source;

import io.ladle.api.connector.PlanContext;
import io.ladle.api.dialect.Catalog;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableColumns;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.TableNames;
import io.ladle.internal.jdbc.split.Selection;
import java.sql.SQLException;
import java.util.Optional;

/** The table or the query that a job reads, and the SQL for its rows. */
record ReadSubject(
    JdbcDatabase database, Options options, Optional<Table> table, PlanContext context) {
  static final String QUERY_ALIAS = " ladle_q";

  /** As messages call it. */
  String name() {
    return table
        .map(found -> new TableNames(database.dialect()).write(found.name()))
        .orElse("the query");
  }

  /** What is read, without the parts of the URL that may hold an account or settings. */
  String location() {
    return String.join(
        "\n", database.address(), sql(), options.find(JdbcSourceKeys.WHERE).orElse(""));
  }

  private String sql() {
    return table
        .map(found -> database.dialect().syntax().quote(found.name()))
        .orElseGet(() -> enclose(options.get(JdbcSourceKeys.QUERY)));
  }

  SelectedColumns columns(JdbcSession session) throws SQLException {
    Catalog catalog = database.dialect().catalog();
    TableColumns columns =
        table.isPresent()
            ? catalog.columns(session.connection(), table.get(), sql())
            : TableColumns.of(catalog.describe(session.connection(), sql() + QUERY_ALIAS));
    return new SelectedColumns(database.dialect(), options, context, table, columns);
  }

  Selection selection(SelectedColumns columns, Snapshot snapshot) {
    Dialect dialect = database.dialect();
    return new Selection(
        dialect,
        table,
        snapshot.asOf(keepsOwnOrder() ? dialect.syntax().inOrder(sql()) : sql())
            + (table.isPresent() ? "" : QUERY_ALIAS),
        snapshot::asOf,
        where(options).map(snapshot::filter),
        columns.fields(),
        columns.selected());
  }

  /** Whether the job reads a query, and neither sorts nor cuts its rows otherwise. */
  private boolean keepsOwnOrder() {
    return options.has(JdbcSourceKeys.QUERY)
        && !options.has(JdbcSourceKeys.ORDER_BY)
        && !options.has(JdbcSourceKeys.SPLIT)
        && context.positions().isEmpty();
  }

  static Optional<String> where(Options options) {
    return options
        .find(JdbcSourceKeys.WHERE)
        .filter(where -> !where.isBlank())
        .map(ReadSubject::enclose);
  }

  /** The job's SQL in parentheses, without a last semicolon, and safe from a closing comment. */
  static String enclose(String sql) {
    String bare = sql.strip().replaceFirst(";[;\\s]*(--[^\\n']*\\s*)*$", "");
    return "(" + bare + (bare.contains("--") || bare.contains("#") ? "\n)" : ")");
  }
}
