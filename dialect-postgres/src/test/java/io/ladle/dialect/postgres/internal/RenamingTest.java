package io.ladle.dialect.postgres.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.TableName;
import io.ladle.api.job.JobReport;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads that end in a rename: what they make, and when they keep off a table. */
final class RenamingTest {
  private static final String RENAMED = "load, index, rename";
  private static final String PLAIN = "CREATE TABLE t (id int PRIMARY KEY, v text)";
  private static final TableName TARGET = new TableName("public", "t");
  private static final TableName HIDDEN = new TableName("public", "hidden");

  /** All that the catalogue says of the schema, but for numbers that the server hands out. */
  private static final String CATALOGUE =
      """
      WITH c AS (SELECT * FROM pg_class WHERE relnamespace = 'public'::regnamespace
        AND relname NOT LIKE 'ladle_runs%')
      SELECT (relname, relkind, relpersistence, relowner, relacl, reloptions, relreplident, relnatts,
        obj_description(oid, 'pg_class'), (SELECT typarray::regtype FROM pg_type WHERE oid = reltype),
        (SELECT a.typname FROM pg_type a WHERE a.typelem = reltype AND reltype <> 0))::text FROM c
      UNION ALL SELECT (relname, attnum, attname, format_type(atttypid, atttypmod), attnotnull,
        attcollation, attstorage)::text FROM c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
      UNION ALL SELECT (relname, conname, pg_get_constraintdef(k.oid))::text
      FROM c JOIN pg_constraint k ON conrelid = c.oid ORDER BY 1""";

  /** Each is something that a table can have, with a word from the reason that it is given as. */
  private static final String EXTRAS =
      """
      view w | CREATE VIEW w AS TABLE t
      view w | CREATE MATERIALIZED VIEW w AS SELECT count(*) FROM t
      view w | CREATE VIEW w AS SELECT 't'::regclass AS name
      view w | CREATE VIEW w AS SELECT NULL::t AS one
      c_id_fkey | CREATE TABLE c (id int REFERENCES t)
      t_id_fkey | CREATE TABLE p (id int PRIMARY KEY); ALTER TABLE t ADD FOREIGN KEY (id) REFERENCES p
      grants | GRANT SELECT ON t TO PUBLIC
      grants | GRANT SELECT (v) ON t TO PUBLIC
      grants | GRANT SELECT (ctid) ON t TO PUBLIC
      grants | REVOKE TRUNCATE ON t FROM CURRENT_USER
      grants | REVOKE USAGE ON TYPE t FROM PUBLIC
      owner | ALTER TABLE t OWNER TO pg_monitor
      default privileges | ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC
      default privileges | ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO PUBLIC
      trigger g | CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()
      rule r | CREATE RULE r AS ON UPDATE TO t DO INSTEAD NOTHING
      rule r | CREATE TABLE o (id int); CREATE RULE r AS ON DELETE TO o DO DELETE FROM t
      policy p | CREATE POLICY p ON t USING (true)
      policy p | CREATE TABLE o (id int); CREATE POLICY p ON o USING (id IN (SELECT id FROM t))
      relrowsecurity | ALTER TABLE t ENABLE ROW LEVEL SECURITY
      relforcerowsecurity | ALTER TABLE t FORCE ROW LEVEL SECURITY
      publication p | CREATE PUBLICATION p FOR TABLE t
      publication "p" | CREATE PUBLICATION p FOR ALL TABLES
      subscription | INSERT INTO pg_subscription_rel VALUES (1, 't'::regclass, 'r', '0/0')
      comment | COMMENT ON TABLE t IS 'x'
      comment | COMMENT ON COLUMN t.v IS 'x'
      comment | COMMENT ON INDEX t_pkey IS 'x'
      comment | COMMENT ON CONSTRAINT t_pkey ON t IS 'x'
      comment | COMMENT ON TYPE t IS 'x'
      security label | INSERT INTO pg_seclabel VALUES ('t'::regclass, 'pg_class'::regclass, 0, 'p', 'x')
      sequence s | CREATE SEQUENCE s OWNED BY t.id
      sequence t_id_seq | ALTER TABLE t ALTER id ADD GENERATED ALWAYS AS IDENTITY
      default value | ALTER TABLE t ALTER v SET DEFAULT 'x'
      column g | ALTER TABLE t ADD g int GENERATED ALWAYS AS (id + 1) STORED
      t_id_check | ALTER TABLE t ADD CHECK (id > 0)
      constraint never | ALTER TABLE t ADD CONSTRAINT never CHECK (true)
      t_v_key | ALTER TABLE t ADD UNIQUE (v)
      t_v_excl | ALTER TABLE t ADD EXCLUDE (v WITH =)
      index i | CREATE INDEX i ON t (v)
      index i | CREATE INDEX i ON t ((1))
      statistics object s | CREATE STATISTICS s ON id, v FROM t
      attstattarget | ALTER TABLE t ALTER v SET STATISTICS 0
      attstattarget | ALTER TABLE t ALTER v SET STATISTICS 500
      attoptions | ALTER TABLE t ALTER v SET (n_distinct = 5)
      attstorage | ALTER TABLE t ALTER v SET STORAGE EXTERNAL
      the att | ALTER TABLE t ADD gone int; ALTER TABLE t DROP gone
      reloptions | ALTER TABLE t SET (fillfactor = 50)
      reloptions | ALTER TABLE t SET (toast.autovacuum_enabled = false)
      reloptions | ALTER INDEX t_pkey SET (fillfactor = 50)
      reltablespace | UPDATE pg_class SET reltablespace = 1663 WHERE relname = 't'
      reltablespace | UPDATE pg_class SET reltablespace = 1663 WHERE relname = 't_pkey'
      relpersistence | ALTER TABLE t SET UNLOGGED
      access method | CREATE ACCESS METHOD m TYPE TABLE HANDLER heap_tableam_handler; DROP TABLE t; $PLAIN USING m
      another way | CREATE ACCESS METHOD m TYPE TABLE HANDLER heap_tableam_handler; SET LOCAL default_table_access_method = m
      relreplident | ALTER TABLE t REPLICA IDENTITY FULL
      replident | ALTER TABLE t REPLICA IDENTITY USING INDEX t_pkey
      indisclustered | ALTER TABLE t CLUSTER ON t_pkey
      trigger PK | ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id) DEFERRABLE
      indnatts | ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id) INCLUDE (v)
      table c | CREATE TABLE c () INHERITS (t)
      table p | CREATE TABLE p (); ALTER TABLE t INHERIT p
      table p | CREATE TABLE p (id int NOT NULL, v text) PARTITION BY LIST (id); ALTER TABLE p ATTACH PARTITION t DEFAULT
      would lose | DROP TABLE t; $PLAIN PARTITION BY LIST (id)
      reloftype | CREATE TYPE y AS (id int, v text); ALTER TABLE t OF y
      column one | CREATE TABLE o (one t)
      column several | CREATE TABLE o (several t[])
      type d | CREATE DOMAIN d AS t
      function f | CREATE FUNCTION f() RETURNS SETOF t LANGUAGE sql AS 'TABLE t'
      function f | CREATE FUNCTION f(t) RETURNS int LANGUAGE sql AS 'SELECT 1'
      cast from t | CREATE CAST (t AS text) WITH INOUT
      extension plpgsql | ALTER EXTENSION plpgsql ADD TABLE t
      extension plpgsql | ALTER INDEX t_pkey DEPENDS ON EXTENSION plpgsql
      event trigger e | CREATE FUNCTION f() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END'; CREATE EVENT TRIGGER e ON sql_drop EXECUTE FUNCTION f()
      """;

  private static final String EXTRAS_FROM_15 =
      """
      function f | CREATE FUNCTION f() RETURNS bigint RETURN (SELECT count(*) FROM t)
      attcompression | ALTER TABLE t ALTER v SET COMPRESSION pglz
      publication "p" | CREATE PUBLICATION p FOR TABLES IN SCHEMA public
      """;

  private final Jobs jobs = new Jobs(TestDatabase.postgres());
  private final PostgresRenaming renaming = new PostgresRenaming(new PostgresSyntax());

  @TempDir Path folder;

  @AfterEach
  void dropDatabase() {
    jobs.close();
  }

  private Map<String, Object> csv(String... parts) throws IOException {
    Path input = Files.createTempDirectory(folder, "input");
    for (int i = 0; i < parts.length; i++) {
      Files.writeString(input.resolve("part-" + i + ".csv"), parts[i]);
    }
    return Jobs.file(input, "csv");
  }

  private static String way(JobReport report) {
    return report.sink().facts().getOrDefault("way", "");
  }

  private String overwrite(String rows) throws IOException {
    return way(Jobs.run(csv("id,v\n" + rows), jobs.table("t", "mode", "overwrite")));
  }

  private List<String> oid() throws SQLException {
    return jobs.texts("SELECT 't'::regclass::oid");
  }

  private List<String> relations() throws SQLException {
    return jobs.texts(
        "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace ORDER BY 1");
  }

  @Test
  void aNewTableIsTheOneThatCreateTableMakes() throws Exception {
    String longName = "\"Odd " + "é".repeat(29) + "\"";
    jobs.execute(
        "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC",
        "CREATE TABLE t_pkey ()",
        "CREATE SCHEMA old",
        "CREATE TABLE old.s (v text NOT NULL, a int, b numeric(5,2), w int[], PRIMARY KEY (b, a))",
        "INSERT INTO old.s VALUES ('x', 1, 2.5, '{1}'), ('y', 2, 2.5, NULL)");
    for (String name : List.of("t", longName)) {
      for (Map<String, Object> source : List.of(jobs.table("old.s"), jobs.query("SELECT 1 AS n"))) {
        Jobs.run(source, jobs.table(name, "create", true, "commit", "staged"));
        List<String> made = jobs.texts(CATALOGUE);
        jobs.execute("ALTER TABLE " + name + " SET SCHEMA old", "DROP TABLE ladle_runs");

        assertThat(way(Jobs.run(source, jobs.table(name, "create", true)))).isEqualTo(RENAMED);

        assertThat(jobs.texts(CATALOGUE)).isEqualTo(made);
        assertThat(jobs.differences("old." + name, name)).isEmpty();
        assertThat(relations()).noneMatch(relation -> relation.startsWith("ladle"));
        jobs.execute("DROP TABLE old." + name + ", " + name);
      }
    }
  }

  @Test
  void aNewTablesKeyHasThePlainNamesOfItsColumns() throws Exception {
    Map<String, Object> sink =
        jobs.table("t", "create", true, "plainNames", true, "key", List.of("Order ID"));

    assertThatThrownBy(() -> Jobs.run(csv("Order ID,v\n1,a\n1,b\n"), sink))
        .hasMessageContainingAll("part-0.csv, line 3", "(order_id)=(1)");
    assertThat(way(Jobs.run(csv("Order ID,v\n1,a\n"), sink))).isEqualTo(RENAMED);

    assertThat(jobs.texts(CATALOGUE)).contains("(t,t_pkey,\"PRIMARY KEY (order_id)\")");
  }

  @Test
  void aKeyThatTheIndexRefusesIsTracedToItsLine() throws Exception {
    Map<String, Object> sink = jobs.table("t", "create", true, "key", List.of("id"));
    String huge =
        new Random(1).ints(9000, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());

    assertThatThrownBy(
            () -> Jobs.run(csv("v,id\na,1\nb,2\n", "v,id\nc,3\nd,2\ne,1\n"), sink, "tasks", 2))
        .hasMessageContainingAll("part-1.csv, line 3", "\"t_pkey\"", "(id)=(2)")
        .hasMessageNotContaining("ladle_");
    assertThatThrownBy(() -> Jobs.run(csv("v,id\na,1\nb," + huge + "\n"), sink))
        .hasMessageContainingAll("part-0.csv, line 3", "index row");
    assertThat(relations()).isEmpty();
  }

  @Test
  void manyNewTablesLandTogetherOrNotAtAll() throws Exception {
    jobs.execute(
        "CREATE SCHEMA old",
        "CREATE TABLE old.a AS SELECT 1 AS id",
        "CREATE TABLE old.b AS SELECT 2 AS id FROM generate_series(1, 2)");
    Map<String, Object> source = new HashMap<>(jobs.table("-", "tables", "old.*"));
    source.remove("table");

    assertThatThrownBy(
            () -> Jobs.run(source, jobs.table("${table}", "create", true, "key", List.of("id"))))
        .hasMessageContainingAll("public.b", "(id)=(2)");
    assertThat(relations()).isEmpty();

    JobReport report = Jobs.run(source, jobs.table("${table}", "create", true));
    assertThat(report.toString()).contains(RENAMED);
    assertThat(relations()).containsExactly("a", "b");
    assertThat(jobs.differences("old.b", "b")).isEmpty();
  }

  @Test
  void anOverwriteLeavesAPlainTableAsItWasButForItsRows() throws Exception {
    jobs.execute(
        "CREATE DOMAIN positive AS int CHECK (VALUE > 0)",
        "CREATE TABLE t (v varchar(9) COLLATE \"C\" NOT NULL, unfilled text[], id positive,"
            + " CONSTRAINT \"my key\" PRIMARY KEY (id, v))",
        "INSERT INTO t VALUES ('old', NULL, 1)");
    List<String> before = jobs.texts(CATALOGUE);
    List<String> old = oid();

    assertThat(overwrite("2,a\n3,b\n")).isEqualTo(RENAMED);

    assertThat(oid()).isNotEqualTo(old);
    assertThat(jobs.texts(CATALOGUE)).isEqualTo(before);
    assertThat(jobs.texts("SELECT t::text FROM t")).containsExactly("(a,,2)", "(b,,3)");
    assertThat(jobs.texts("SELECT attname FROM pg_stats WHERE tablename = 't'")).hasSize(3);
    assertThat(relations()).containsExactly("my key", "t");
  }

  @Test
  void whateverWouldBeLostIsAnObstacleAlsoIfItAppearsDuringTheLoad() throws Exception {
    jobs.execute(PLAIN, renaming.createLike(HIDDEN, TARGET));
    try (Connection connection = jobs.connect()) {
      connection.setAutoCommit(false);
      boolean recent = connection.getMetaData().getDatabaseMajorVersion() >= 15;
      for (String extra : (EXTRAS + (recent ? EXTRAS_FROM_15 : "")).lines().toList()) {
        String[] parts = extra.split(" \\| ", 2);
        Sql.execute(connection, parts[1].replace("$PLAIN", PLAIN));

        assertThat(renaming.obstacleToReplace(connection, TARGET).orElse("none"))
            .as(extra)
            .contains(parts[0]);
        assertThat(renaming.replace(connection, HIDDEN, TARGET, List.of("id"))).as(extra).isFalse();
        connection.rollback();
      }
      for (String change :
          List.of(
              "ALTER TABLE t ADD w int",
              "ALTER TABLE t RENAME v TO w",
              "ALTER TABLE t ALTER v TYPE varchar(5)",
              "ALTER TABLE t ALTER v SET NOT NULL",
              "ALTER TABLE t DROP CONSTRAINT t_pkey",
              "GRANT SELECT ON hidden TO PUBLIC")) {
        Sql.execute(connection, change);
        assertThat(renaming.replace(connection, HIDDEN, TARGET, List.of("id")))
            .as(change)
            .isFalse();
        connection.rollback();
      }
      assertThat(renaming.replace(connection, HIDDEN, TARGET, List.of("id"))).isTrue();
    }
  }

  @Test
  void thePlanSaysWhatKeepsAnOverwriteFromRenaming() throws Exception {
    jobs.execute(PLAIN, "COMMENT ON TABLE t IS 'kept'");

    assertThat(overwrite("2,a\n"))
        .isEqualTo("one transaction, because a new table would lose a comment");
    assertThat(jobs.texts("SELECT obj_description('t'::regclass) || id FROM t"))
        .containsExactly("kept2");
  }

  @Test
  void anAccountThatCannotLookForObstaclesLoadsInOneTransaction() throws Exception {
    String role = jobs.database().name();
    jobs.execute(
        "CREATE ROLE " + role + " LOGIN PASSWORD 'limited'",
        "GRANT CREATE ON SCHEMA public TO " + role);
    try {
      Map<String, Object> sink =
          jobs.table("t", "user", role, "password", "limited", "create", true, "mode", "overwrite");
      assertThat(way(Jobs.run(csv("id\n1\n"), sink))).isEqualTo(RENAMED);
      List<String> old = oid();
      assertThat(way(Jobs.run(csv("id\n2\n"), sink))).isEqualTo(RENAMED);
      assertThat(oid()).isNotEqualTo(old);

      jobs.execute("REVOKE SELECT ON pg_replication_slots FROM PUBLIC");
      assertThat(way(Jobs.run(csv("id\n3\n"), sink)))
          .isEqualTo("one transaction, because the account may not read pg_replication_slots");
      assertThat(jobs.texts("TABLE t")).containsExactly("3");
    } finally {
      jobs.execute("DROP OWNED BY " + role, "DROP ROLE " + role);
    }
  }

  @Test
  void anOlderSnapshotOrAReadersLockMakesAnOverwriteCopyItsRows() throws Exception {
    jobs.execute(PLAIN, "INSERT INTO t VALUES (1, 'old')");
    List<String> old = oid();
    try (Connection reader = jobs.connect()) {
      reader.setAutoCommit(false);
      Sql.execute(reader, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1");
      assertThat(overwrite("2,a\n")).isEqualTo(RENAMED);
      assertThat(Sql.texts(reader, "SELECT id FROM t")).containsExactly("1");
      reader.rollback();

      Sql.execute(reader, "LOCK t IN ACCESS SHARE MODE");
      assertThat(overwrite("3,a\n")).isEqualTo(RENAMED);
      assertThat(Sql.texts(reader, "SELECT id FROM t")).containsExactly("3");
    }
    assertThat(oid()).isEqualTo(old);
    assertThat(relations()).containsExactly("t", "t_pkey");
  }
}
