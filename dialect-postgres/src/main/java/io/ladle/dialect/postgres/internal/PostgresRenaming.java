package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Renaming;
import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Publishes a hidden table by renaming it. The table is logged from the start, since SET LOGGED
 * would write it a second time.
 */
record PostgresRenaming(SqlSyntax syntax) implements Renaming.Transactional {
  /** Autovacuum would only compete with the load, and hold up the rename. */
  private static final String NO_VACUUM = " WITH (autovacuum_enabled = false)";

  static final String LOCK_NOT_AVAILABLE = "55P03";

  /** Longer than the default wait after which autovacuum gives way. */
  static final String PATIENCE = "SET LOCAL lock_timeout = '2s'; ";

  private static final int FIRST_VERSION = 12;

  /** A table or a type has the name, or one that was not yet committed had it. */
  private static final Set<String> DECLINED = Set.of("42P07", "42710", "23505", LOCK_NOT_AVAILABLE);

  /** What would see the table under its hidden name. Only pgoutput keeps to publications. */
  private static final String WATCHERS =
      """
      SELECT format('the event trigger %I watches new tables', evtname)
      FROM pg_event_trigger WHERE evtenabled <> 'D'
      UNION ALL SELECT format('the slot %I decodes the rows of every table', slot_name)
      FROM pg_replication_slots WHERE database = current_database() AND plugin <> 'pgoutput'""";

  /** An administrator may have closed these, and other ways to load do without them. */
  private static final String UNREADABLE =
      """
      SELECT format('the account may not read %s', name)
      FROM unnest('{pg_am, pg_default_acl, pg_depend, pg_description, pg_event_trigger,
        pg_replication_slots, pg_roles, pg_seclabel, pg_settings, pg_stat_activity,
        pg_stat_replication, pg_subscription_rel}'::regclass[]) AS name
      WHERE NOT has_table_privilege(name, 'SELECT')""";

  private static final String NOTED = "Ladle's hidden table, version 1: ";

  private static final String NOTES =
      """
      SELECT relname, note FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace,
        obj_description(c.oid, 'pg_class') AS note
      WHERE nspname = %s AND relname ~ '^ladle_[a-z0-9]{16}$' AND position(%s IN note) = 1
      ORDER BY relname""";

  /** From version 18 a NOT NULL is a constraint, which is named after its table. */
  private static final String NAMED_NOT_NULLS =
      """
      SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
      WHERE conrelid = %s AND contype = 'n' ORDER BY attnum""";

  private static final String SORT_MEMORY =
      """
      SELECT set_config(name, '256MB', true) FROM pg_settings
      WHERE name = 'maintenance_work_mem' AND setting::bigint < 256 * 1024""";

  /** Building an index stores the count as a real, which is exact below 2^24. */
  private static final String COUNTED =
      "SELECT reltuples::bigint FROM pg_class WHERE oid = %s AND reltuples BETWEEN 1 AND 16777215";

  @Override
  public Optional<String> obstacleToCreate(
      Connection connection, TableName hidden, TableName target) throws SQLException {
    return watcher(connection);
  }

  private static Optional<String> watcher(Connection connection) throws SQLException {
    if (connection.getMetaData().getDatabaseMajorVersion() < FIRST_VERSION) {
      return Optional.of("the server is older than version " + FIRST_VERSION);
    }
    Optional<String> closed = Sql.texts(connection, UNREADABLE).stream().findFirst();
    return closed.isPresent() ? closed : Sql.texts(connection, WATCHERS).stream().findFirst();
  }

  @Override
  public void note(Connection connection, TableName hidden, String note) throws SQLException {
    Sql.execute(
        connection,
        "COMMENT ON TABLE %s IS %s".formatted(syntax.quote(hidden), syntax.literal(NOTED + note)));
  }

  @Override
  public Map<TableName, String> notes(Connection connection, TableName neighbour)
      throws SQLException {
    String schema = neighbour.schema();
    Map<TableName, String> notes = new LinkedHashMap<>();
    Sql.rows(
            connection,
            NOTES.formatted(
                syntax.literal(Objects.requireNonNullElse(schema, "")), syntax.literal(NOTED)),
            row ->
                Map.entry(
                    new TableName(schema, row.getString(1)),
                    row.getString(2).substring(NOTED.length())))
        .forEach(entry -> notes.put(entry.getKey(), entry.getValue()));
    return notes;
  }

  @Override
  public boolean hold(Connection connection, TableName hidden) throws SQLException {
    String sql =
        "SELECT pg_try_advisory_xact_lock(hashtext('ladle hidden'), hashtext(%s))"
            .formatted(syntax.literal(hidden.name()));
    return Sql.rows(connection, sql, row -> row.getBoolean(1)).get(0);
  }

  @Override
  public String create(TableName hidden, List<String> definitions) {
    return new PostgresLoadSql(syntax).createTable(hidden, definitions) + NO_VACUUM;
  }

  @Override
  public OptionalLong buildKey(Connection connection, TableName table, List<String> key)
      throws SQLException {
    Sql.execute(connection, SORT_MEMORY);
    Sql.execute(
        connection,
        "ALTER TABLE %s ADD PRIMARY KEY (%s)".formatted(syntax.quote(table), each(key, "%s")));
    return Sql.texts(connection, COUNTED.formatted(Relations.oid(syntax, table))).stream()
        .mapToLong(Long::parseLong)
        .findFirst();
  }

  /** The key follows the rename, so that the server names it as it would in CREATE TABLE. */
  @Override
  public boolean rename(Connection connection, TableName hidden, TableName target)
      throws SQLException {
    String alter = "ALTER TABLE " + syntax.quote(target) + " ";
    Savepoint before = connection.setSavepoint();
    try {
      Sql.execute(
          connection,
          "%sALTER TABLE %s RENAME TO %s; SET LOCAL lock_timeout = 0"
              .formatted(PATIENCE, syntax.quote(hidden), syntax.quote(target.name())));
    } catch (SQLException e) {
      if (!DECLINED.contains(String.valueOf(e.getSQLState()))) {
        throw e;
      }
      connection.rollback(before);
      return false;
    }
    connection.releaseSavepoint(before);
    unhide(connection, target);
    List<String> required =
        Sql.texts(connection, NAMED_NOT_NULLS.formatted(Relations.oid(syntax, target)));
    if (!required.isEmpty()) {
      Sql.execute(connection, alter + each(required, "ALTER %s DROP NOT NULL"));
      Sql.execute(connection, alter + each(required, "ALTER %s SET NOT NULL"));
    }
    return true;
  }

  /** Removes what set a hidden table apart. */
  void unhide(Connection connection, TableName table) throws SQLException {
    Sql.execute(
        connection,
        "ALTER TABLE %1$s RESET (autovacuum_enabled); COMMENT ON TABLE %1$s IS NULL"
            .formatted(syntax.quote(table)));
  }

  @Override
  public Optional<String> obstacleToReplace(Connection connection, TableName target)
      throws SQLException {
    Optional<String> watcher = watcher(connection);
    return watcher.isPresent() ? watcher : new TableSwap(this).obstacle(connection, target);
  }

  @Override
  public String createLike(TableName hidden, TableName target) {
    return create(hidden, List.of("LIKE " + syntax.quote(target)));
  }

  @Override
  public boolean replace(
      Connection connection, TableName hidden, TableName target, List<String> key)
      throws SQLException {
    return new TableSwap(this).replace(connection, hidden, target, key);
  }

  private String each(List<String> columns, String format) {
    return columns.stream()
        .map(column -> format.formatted(syntax.quote(column)))
        .collect(Collectors.joining(", "));
  }
}
