package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import io.ladle.api.dialect.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Optional;

/** Replaces a table that is no more than its columns and a primary key. */
final class TableSwap {
  /**
   * What a table has beyond that. It is an allow-list, so whatever a later version adds counts too:
   * nothing may depend on one of the table's parts, and each field of their rows in the catalogue
   * must be blank, unless it is listed as copied or with its plain value.
   */
  private static final String EXTRAS =
      """
      WITH t AS (SELECT * FROM pg_class WHERE oid = %s),
      own AS (SELECT k.* FROM pg_constraint k, t WHERE conrelid = t.oid AND contype IN ('p', 'n')),
      part(classid, objid) AS (
        SELECT 'pg_class'::regclass::oid, oid FROM t
        UNION ALL SELECT 'pg_class'::regclass, conindid FROM own WHERE contype = 'p'
        UNION ALL SELECT 'pg_constraint'::regclass, oid FROM own
        UNION ALL SELECT 'pg_type'::regclass, unnest(ARRAY[y.oid, typarray])
          FROM pg_type y, t WHERE y.oid = reltype),
      entry(fields, copied, plain) AS (
        SELECT to_jsonb(c),
          '{oid, relname, relnamespace, reltype, relfilenode, relpages, reltuples, relallvisible,
            relallfrozen, reltoastrelid, relhasindex, relnatts, relfrozenxid, relminmxid}'::text[],
          jsonb_build_object('relpersistence', 'p', 'relispopulated', true,
            'relowner', (SELECT oid FROM pg_roles WHERE rolname = current_user),
            'relkind', CASE c.oid WHEN t.oid THEN 'r' WHEN t.reltoastrelid THEN 't' ELSE 'i' END,
            'relreplident', CASE c.oid WHEN t.oid THEN 'd' ELSE 'n' END,
            'relam', (SELECT oid FROM pg_am
              WHERE amname = CASE c.relkind WHEN 'i' THEN 'btree' ELSE 'heap' END))
        FROM pg_class c, t
        WHERE c.oid = ANY (ARRAY(SELECT conindid FROM own) || t.oid || t.reltoastrelid)
        UNION ALL SELECT
          CASE WHEN attnum > 0 THEN to_jsonb(a) ELSE jsonb_build_object('attacl', attacl) END,
          '{attrelid, attname, atttypid, attlen, attnum, attndims, attcacheoff, atttypmod, attbyval,
            attalign, attnotnull, attcollation, atthasmissing, attmissingval}',
          jsonb_build_object('attstattarget', -1, 'attislocal', true, 'attstorage', typstorage)
        FROM t JOIN pg_attribute a ON attrelid = t.oid LEFT JOIN pg_type y ON y.oid = atttypid
        UNION ALL SELECT to_jsonb(own),
          '{oid, conname, connamespace, contype, conrelid, conindid, conkey, connoinherit}',
          '{"convalidated": true, "conislocal": true, "conenforced": true}'
        FROM own
        UNION ALL SELECT to_jsonb(i),
          '{indexrelid, indrelid, indnkeyatts, indkey, indcollation, indclass, indoption, indcheckxmin}',
          jsonb_build_object('indnatts', indnkeyatts, 'indisunique', true, 'indisprimary', true,
            'indimmediate', true, 'indisvalid', true, 'indisready', true, 'indislive', true)
        FROM own JOIN pg_index i ON indexrelid = conindid
        UNION ALL SELECT jsonb_build_object('typacl', typacl), '{}', '{}'
        FROM t JOIN pg_type y ON y.oid = reltype)
      SELECT pg_describe_object(d.classid, d.objid, objsubid)
      FROM t, part p JOIN pg_depend d ON refclassid = p.classid AND refobjid = p.objid
      WHERE (d.classid, d.objid) NOT IN (TABLE part)
        AND (d.classid, d.objid) <> ('pg_class'::regclass, reltoastrelid)
      UNION ALL SELECT 'its tie to ' || pg_describe_object(refclassid, refobjid, refobjsubid)
      FROM part JOIN pg_depend USING (classid, objid)
      WHERE (refclassid, refobjid) NOT IN (TABLE part) AND NOT (deptype = 'n'
        AND refclassid = ANY ('{pg_namespace, pg_type, pg_collation, pg_opclass}'::regclass[]))
      UNION ALL SELECT 'a comment' FROM part JOIN pg_description ON classoid = classid AND objoid = objid
      UNION ALL SELECT 'a security label' FROM part JOIN pg_seclabel ON classoid = classid AND objoid = objid
      UNION ALL SELECT 'its subscription' FROM t JOIN pg_subscription_rel ON srrelid = t.oid
      UNION ALL SELECT CASE WHEN key LIKE '%%acl' THEN 'its grants' WHEN key = 'relowner' THEN 'its owner'
        ELSE 'the ' || key || ' that the catalogue has for it' END
      FROM entry, jsonb_each_text(fields)
      WHERE key <> ALL (copied) AND coalesce(value <> plain ->> key, value NOT IN ('false', '0', '', ' '))""";

  /** What would set a new table apart, and who would see the old one go. */
  private static final String SURROUNDINGS =
      """
      WITH t AS (SELECT relnamespace, relowner FROM pg_class WHERE oid = %s)
      SELECT 'the account may not make tables in the schema'
      FROM t WHERE NOT has_schema_privilege(relnamespace, 'CREATE')
      UNION ALL SELECT 'a new table would get default privileges' FROM t, pg_default_acl
      WHERE defaclrole = relowner AND defaclobjtype = 'r' AND defaclnamespace IN (0, relnamespace)
      UNION ALL SELECT 'a new table would be stored in another way'
      WHERE current_setting('default_tablespace') <> ''
        OR current_setting('default_table_access_method') <> 'heap'
      UNION ALL SELECT 'a standby may have a snapshot in which a new table is empty'
      WHERE EXISTS (SELECT FROM pg_replication_slots WHERE slot_type = 'physical')
        OR EXISTS (SELECT FROM pg_stat_replication r WHERE NOT EXISTS
          (SELECT FROM pg_replication_slots WHERE active_pid = r.pid))""";

  private static final String SHAPE =
      """
      SELECT (attnum, attname, atttypid, atttypmod, attcollation, attnotnull)::text
      FROM pg_attribute WHERE attrelid = %1$s AND attnum > 0
      UNION ALL SELECT CASE contype WHEN 'p' THEN '' ELSE conname END || pg_get_constraintdef(oid)
      FROM pg_constraint WHERE conrelid = %1$s ORDER BY 1""";

  private static final String KEY_NAME =
      "SELECT conname FROM pg_constraint WHERE conrelid = %s AND contype = 'p'";

  /** Every account sees these columns of every session. Autovacuum has no user. */
  private static final String SNAPSHOTS =
      """
      SELECT pid FROM pg_stat_activity WHERE datname = current_database()
        AND pid <> pg_backend_pid() AND backend_xmin IS NOT NULL AND usesysid IS NOT NULL""";

  private static final int LOOKS_AT_SNAPSHOTS = 25;

  private final PostgresRenaming renaming;
  private final SqlSyntax syntax;

  TableSwap(PostgresRenaming renaming) {
    this.renaming = renaming;
    syntax = renaming.syntax();
  }

  Optional<String> obstacle(Connection connection, TableName target) throws SQLException {
    Optional<String> found =
        first(connection, EXTRAS, target).map(extra -> "a new table would lose " + extra);
    if (found.isEmpty()) {
      found = first(connection, SURROUNDINGS, target);
    }
    return found.isPresent()
        ? found
        : new LoadHazards(syntax, connection).publication(target).map(name -> name + " has it");
  }

  boolean replace(Connection connection, TableName hidden, TableName target, List<String> key)
      throws SQLException {
    Savepoint before = connection.setSavepoint();
    if (!lock(connection, hidden, target, key)
        || renaming.obstacleToReplace(connection, target).isPresent()
        || first(connection, EXTRAS, hidden).isPresent()
        || !ask(connection, SHAPE, hidden).equals(ask(connection, SHAPE, target))) {
      connection.rollback(before);
      return false;
    }
    String name = syntax.quote(target);
    Optional<String> keyName = first(connection, KEY_NAME, target);
    Sql.execute(
        connection,
        "DROP TABLE %s; ALTER TABLE %s RENAME TO %s"
            .formatted(name, syntax.quote(hidden), syntax.quote(target.name())));
    if (keyName.isPresent()) {
      String built = first(connection, KEY_NAME, target).orElseThrow();
      Sql.execute(
          connection,
          "ALTER TABLE %s RENAME CONSTRAINT %s TO %s"
              .formatted(name, syntax.quote(built), syntax.quote(keyName.get())));
    }
    connection.releaseSavepoint(before);
    return true;
  }

  /**
   * Finishes the hidden table and locks both. Queries of the target queue behind the last lock, so
   * the wait for that one is brief. The weaker one before it holds up no query, and makes
   * autovacuum give way.
   */
  private boolean lock(Connection connection, TableName hidden, TableName target, List<String> key)
      throws SQLException {
    try {
      Sql.execute(connection, PostgresRenaming.PATIENCE + "LOCK " + syntax.quote(hidden));
      renaming.unhide(connection, hidden);
      if (!key.isEmpty()) {
        renaming.buildKey(connection, hidden, key);
      }
      // Without statistics, queries would be planned blindly until autovacuum came by.
      Sql.execute(
          connection,
          "ANALYZE %s; LOCK ONLY %s IN SHARE UPDATE EXCLUSIVE MODE"
              .formatted(syntax.quote(hidden), syntax.quote(target)));
      if (!snapshotsEnd(connection)) {
        return false;
      }
      Sql.execute(
          connection,
          "SET LOCAL lock_timeout = '250ms'; LOCK ONLY %s; SET LOCAL lock_timeout = 0"
              .formatted(syntax.quote(target)));
      return true;
    } catch (SQLException e) {
      if (PostgresRenaming.LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
        return false;
      }
      throw e;
    }
  }

  /**
   * A snapshot from before the tasks' commits would find the new table empty. After one moment at
   * which no other session has any, each sees all the rows.
   */
  private static boolean snapshotsEnd(Connection connection) throws SQLException {
    for (int look = 0; look < LOOKS_AT_SNAPSHOTS; look++) {
      Sql.execute(
          connection, "SELECT pg_sleep(%s), pg_stat_clear_snapshot()".formatted(look * 2e-3));
      if (Sql.texts(connection, SNAPSHOTS).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private Optional<String> first(Connection connection, String query, TableName table)
      throws SQLException {
    return ask(connection, query, table).stream().findFirst();
  }

  private List<String> ask(Connection connection, String query, TableName table)
      throws SQLException {
    return Sql.texts(connection, query.formatted(Relations.oid(syntax, table)));
  }
}
