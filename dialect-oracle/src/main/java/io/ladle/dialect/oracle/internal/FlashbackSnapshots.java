package io.ladle.dialect.oracle.internal;

import io.ladle.api.dialect.Snapshots;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.UnavailableException;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * One system change number for all tasks, each of which reads {@code AS OF} it. Nothing is locked:
 * if a table's definition changes meanwhile, Oracle fails the query.
 */
final class FlashbackSnapshots implements Snapshots {
  /** TIMESTAMP_TO_SCN needs no grant, but lags by seconds and so would miss committed rows. */
  private static final List<String> CURRENT_SCN =
      List.of(
          "SELECT DBMS_FLASHBACK.GET_SYSTEM_CHANGE_NUMBER FROM dual",
          "SELECT current_scn FROM v$database");

  private static final int ATTEMPTS = 20;

  private final OracleSyntax syntax;
  private final Duration pause;

  /** Snapshots that pause this long between tries while a table's definition is too new. */
  FlashbackSnapshots(OracleSyntax syntax, Duration pause) {
    this.syntax = syntax;
    this.pause = pause;
  }

  /**
   * Oracle dates an SCN only to within about three seconds, so it refuses a table whose definition
   * changed that recently. A later SCN is then taken; nothing has been read yet.
   */
  @Override
  public String take(Connection connection, List<Table> tables)
      throws SQLException, UnavailableException {
    for (int attempt = 1; ; attempt++) {
      String scn = currentScn(connection);
      try {
        for (Table table : tables) {
          probe(connection, table, scn);
        }
        return scn;
      } catch (SQLException e) {
        waitOut(e, attempt, pause);
      }
    }
  }

  private static String currentScn(Connection connection)
      throws SQLException, UnavailableException {
    for (String query : CURRENT_SCN) {
      try {
        return Sql.rows(connection, query, row -> row.getBigDecimal(1)).get(0).toPlainString();
      } catch (SQLException e) {
        if (!OracleErrors.isDenied(e)) {
          throw e;
        }
      }
    }
    throw new UnavailableException(
        "the account cannot learn the current SCN, which takes EXECUTE on DBMS_FLASHBACK or SELECT"
            + " on V_$DATABASE");
  }

  private void probe(Connection connection, Table table, String scn)
      throws SQLException, UnavailableException {
    TableKind kind = TableKind.of(table);
    if (!kind.hasHistory()) {
      throw new UnavailableException("Oracle keeps no history of this " + kind.label());
    }
    // A view's first row may cost as much as all of them, so its query is only parsed.
    String filter = table.isView() ? " WHERE 1 = 0" : " WHERE ROWNUM = 1";
    probe(connection, asOf(syntax.quote(table.name()), scn) + filter, table.name().toString());
  }

  @Override
  public void checkQuery(Connection connection, String token, String query)
      throws SQLException, UnavailableException {
    check(connection, query + " WHERE 1 = 0", asOf(query, token) + " WHERE 1 = 0", "the query");
  }

  @Override
  public void checkFilter(Connection connection, String token, String from, String condition)
      throws SQLException, UnavailableException {
    String past = filterAsOf(condition, token);
    if (!past.equals(condition)) {
      String none = from + " WHERE 1 = 0 AND ";
      check(connection, none + condition, none + past, "a subquery of \"where\"");
    }
  }

  /**
   * A fault in the job's own SQL must not pass for a refusal to flash back, so it is parsed first.
   */
  private static void check(Connection connection, String now, String past, String subject)
      throws SQLException, UnavailableException {
    Sql.texts(connection, "SELECT 1 FROM " + now);
    try {
      probe(connection, past, "a table of " + subject);
    } catch (SQLException e) {
      if (OracleErrors.isTransient(e) || e.getErrorCode() == OracleErrors.DEFINITION_CHANGED) {
        throw e;
      }
      throw new UnavailableException(
          "Oracle cannot read %s as of an SCN (error %s)".formatted(subject, e.getErrorCode()));
    }
  }

  private static void probe(Connection connection, String from, String subject)
      throws SQLException, UnavailableException {
    try {
      Sql.texts(connection, "SELECT 1 FROM " + from);
    } catch (SQLException e) {
      if (OracleErrors.isDenied(e)) {
        throw new UnavailableException("the account lacks the FLASHBACK privilege on " + subject);
      }
      throw e;
    }
  }

  /** Pauses if a definition is too new and tries remain, and else throws the refusal. */
  static void waitOut(SQLException refusal, int attempt, Duration pause) throws SQLException {
    if (refusal.getErrorCode() != OracleErrors.DEFINITION_CHANGED || attempt == ATTEMPTS) {
      throw refusal;
    }
    try {
      Thread.sleep(pause.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw refusal;
    }
  }

  @Override
  public String asOf(String from, String token) {
    return from + " AS OF SCN " + new BigInteger(token);
  }

  /** AS OF holds for one table, or for all those of a query in a FROM clause. */
  @Override
  public String filterAsOf(String condition, String token) {
    return SqlScanner.replaceSubqueries(
        condition, query -> "(SELECT * FROM " + asOf(query, token) + ")");
  }
}
