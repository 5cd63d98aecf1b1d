package io.ladle.dialect.mysql.internal.read;

import io.ladle.api.dialect.SnapshotSync;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.dialect.mysql.internal.sql.MySqlServer;
import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Begins InnoDB's snapshots at one point: while nothing commits, or else under a brief lock. */
public final class MySqlSnapshotSync implements SnapshotSync {
  private static final int TABLES_PER_STATEMENT = 50;

  /**
   * A reader queues behind DDL that waits for another reader of the job, whose transaction waits
   * for the job. The server cannot see that deadlock.
   */
  private static final String LIMIT_LOCK_WAITS =
      "SET SESSION lock_wait_timeout = CAST(LEAST(@@lock_wait_timeout, 60) AS UNSIGNED)";

  private static final String UNCOVERED =
      """
      SELECT CONCAT(table_name, ' is a ', engine, ' table, which no snapshot covers')
      FROM information_schema.tables
      WHERE table_schema = ? AND table_type <> 'SEQUENCE'
        AND engine IN (SELECT engine FROM information_schema.engines WHERE transactions = 'NO')""";

  private static final String SCHEMAS =
      """
      SELECT schema_name FROM information_schema.schemata
      WHERE schema_name NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')""";

  private final MySqlSyntax syntax = new MySqlSyntax();

  @Override
  public Agreement begin(List<Connection> readers, Scope scope) throws SQLException {
    Agreement agreement = readers.size() == 1 ? Agreement.none("") : agree(readers, scope);
    if (agreement.everything() || !agreement.tables().isEmpty()) {
      for (Connection reader : readers) {
        Sql.execute(reader, LIMIT_LOCK_WAITS);
        guard(reader, scope.tables());
      }
    } else {
      beginSnapshots(readers.subList(0, 1));
      guard(readers.get(0), scope.tables());
    }
    return agreement;
  }

  private static Agreement agree(List<Connection> readers, Scope scope) throws SQLException {
    String server = MySqlServer.identity(readers.get(0));
    for (Connection reader : readers.subList(1, readers.size())) {
      if (!MySqlServer.identity(reader).equals(server)) {
        return Agreement.none("the URL leads to several servers");
      }
    }
    return new QuietStart(readers).begin()
        ? new Agreement(true, Set.of(), "nothing committed while they began")
        : new LockedStart(readers, scope).begin(server);
  }

  static void beginSnapshots(List<Connection> readers) throws SQLException {
    for (Connection reader : readers) {
      Sql.execute(reader, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
    }
  }

  /** A table that a transaction has opened cannot be altered, emptied or swapped until it ends. */
  private void guard(Connection reader, List<Table> tables) throws SQLException {
    for (int first = 0; first < tables.size(); first += TABLES_PER_STATEMENT) {
      Sql.execute(
          reader,
          tables.stream()
              .skip(first)
              .limit(TABLES_PER_STATEMENT)
              .map(table -> "SELECT 1 FROM " + syntax.quote(table.name()) + " WHERE 0")
              .collect(Collectors.joining(" UNION ALL ")));
    }
  }

  /**
   * Which tables a view reads is not told to an account that may only select. So any table with no
   * transactions counts that lies in a view's database, or whose name is in the job's SQL.
   */
  @Override
  public Optional<String> uncovered(Connection connection, Optional<Table> table, String sql)
      throws SQLException {
    List<String> found = new ArrayList<>();
    if (table.isPresent() && !table.get().isView()) {
      TableName name = table.get().name();
      String schema = Objects.requireNonNull(name.schema());
      found.addAll(Sql.texts(connection, UNCOVERED + " AND table_name = ?", schema, name.name()));
    } else if (table.isPresent()) {
      found.addAll(inSchema(connection, Objects.requireNonNull(table.get().name().schema())));
    }
    if (table.isEmpty() || names(sql, "select")) {
      List<String> home = Sql.texts(connection, "SELECT DATABASE()");
      for (String schema : Sql.texts(connection, SCHEMAS)) {
        if (home.contains(schema) || names(sql, schema)) {
          found.addAll(namedIn(connection, schema, sql));
        }
      }
    }
    return found.stream().findFirst();
  }

  private static List<String> inSchema(Connection connection, String schema) throws SQLException {
    return Sql.texts(connection, UNCOVERED, schema).stream()
        .map(reason -> "a view may read any table, and " + reason)
        .toList();
  }

  private static List<String> namedIn(Connection connection, String schema, String sql)
      throws SQLException {
    String ofType =
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type ";
    List<String> found = new ArrayList<>();
    for (String name : Sql.texts(connection, ofType + "<> 'VIEW'", schema)) {
      if (names(sql, name)) {
        found.addAll(Sql.texts(connection, UNCOVERED + " AND table_name = ?", schema, name));
      }
    }
    if (Sql.texts(connection, ofType + "= 'VIEW'", schema).stream()
        .anyMatch(view -> names(sql, view))) {
      found.addAll(inSchema(connection, schema));
    }
    return found;
  }

  private static boolean names(String sql, String word) {
    return Pattern.compile("(?iu)(?<![\\w$])" + Pattern.quote(word) + "(?![\\w$])")
        .matcher(sql)
        .find();
  }

  @Override
  public Optional<String> checksum(Connection connection, Table table) throws SQLException {
    String name = Objects.requireNonNull(table.name().schema());
    if (Sql.texts(connection, UNCOVERED + " AND table_name = ?", name, table.name().name())
        .isEmpty()) {
      return Optional.empty();
    }
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("CHECKSUM TABLE " + syntax.quote(table.name()))) {
      row.next();
      return Optional.ofNullable(row.getString(2));
    }
  }
}
