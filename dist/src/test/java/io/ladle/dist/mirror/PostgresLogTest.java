package io.ladle.dist.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.dist.harness.Await;
import io.ladle.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Slots and publications. */
@Tag("heavy")
@ResourceLock(Mirror.LOGS)
final class PostgresLogTest {
  private static final String TABLE =
      "CREATE TABLE t AS SELECT g AS id, 'a' AS note FROM generate_series(1, 5) g; ALTER TABLE t ADD PRIMARY KEY (id)";
  private static final String SLOTS =
      " FROM pg_replication_slots WHERE database = current_database()";
  private static final String KEPT =
      "SELECT (SELECT count(*)" + SLOTS + ") + (SELECT count(*) FROM pg_publication)";

  @TempDir Path folder;
  private Mirror mirror;

  @BeforeEach
  void create() {
    mirror = Mirror.byLog("postgres", "postgres", folder);
    mirror.source().execute(TABLE);
  }

  @AfterEach
  void drop() {
    mirror.close();
  }

  private String text(String query) throws SQLException {
    return io.ladle.dist.harness.Sql.text(mirror.source(), query);
  }

  @Test
  void onlyARunThatLandsKeepsASlotOrMovesItAndAResetDropsIt() throws Exception {
    mirror.engine().plan(mirror.spec());
    assertThat(text(KEPT)).isEqualTo("0");
    mirror
        .target()
        .execute(
            "CREATE TABLE t (id int PRIMARY KEY, note text CONSTRAINT short CHECK (note <> 'a'))");
    assertThatThrownBy(mirror::run).hasMessageContaining("short");
    assertThat(text(KEPT)).isEqualTo("0");

    mirror.source().execute("UPDATE t SET note = 'b'");
    mirror.sync();
    mirror.source().execute("UPDATE t SET note = 'a' WHERE id = 1");
    String moved =
        "SELECT confirmed_flush_lsn >= '"
            + text("SELECT pg_current_wal_insert_lsn()")
            + "'"
            + SLOTS;
    assertThatThrownBy(mirror::run).hasMessageContaining("short");
    assertThat(text(moved)).isEqualTo("f");
    mirror.target().execute("ALTER TABLE t DROP CONSTRAINT short");
    JobReport renamed =
        mirror.engine().run(mirror.engine().parse(mirror.job().replace("\"shop\"", "\"other\"")));
    assertThat(mirror.check(renamed)).containsEntry("t", 1L);
    assertThat(renamed.tables().get(0).source().facts().get("log")).contains("of WAL");
    assertThat(text(moved)).isEqualTo("t");

    mirror.reset();
    assertThat(text(KEPT)).isEqualTo("0");
  }

  private Map<String, Long> sync(String tables) throws SQLException {
    return mirror.reading("'tables': " + tables + ", 'incremental': {'log': true}").sync();
  }

  private void addTables(String... names) {
    for (String name : names) {
      mirror.source().execute(TABLE.replace(" t ", " " + name + " "));
    }
  }

  @Test
  void jobsThatDifferOnlyInTheirTablesOrTargetHaveASlotEach() throws SQLException {
    addTables("u");
    sync("['t']");
    sync("['u']");
    mirror.source().execute("DELETE FROM t WHERE id = 1", "DELETE FROM u WHERE id = 1");
    assertThat(sync("['t']")).containsEntry("t", 1L);
    assertThat(sync("['u']")).containsEntry("u", 1L);

    try (TestDatabase other = TestDatabase.postgres()) {
      mirror
          .engine()
          .run(mirror.engine().parse(mirror.job().replace(mirror.target().url(), other.url())));
    }
    assertThat(text("SELECT count(*)" + SLOTS)).isEqualTo("3");
  }

  @Test
  void aJobThatGainsTablesKeepsItsSlotAndNoOther() throws SQLException {
    addTables("u", "a");
    sync("['t']");
    String slot = text("SELECT slot_name" + SLOTS);
    mirror.source().execute("DELETE FROM t WHERE id = 1");
    assertThat(sync("['t', 'u']")).isEqualTo(Map.of("t", 1L, "u", 5L));

    mirror.reading("'tables': '*', 'incremental': {'log': true}");
    mirror.engine().run(mirror.spec().withOnly(List.of("a")));
    mirror.source().execute("DELETE FROM t WHERE id = 2");
    assertThat(mirror.sync()).containsEntry("t", 1L).containsEntry("u", 0L);
    assertThat(text("SELECT string_agg(slot_name, ' ')" + SLOTS)).isEqualTo(slot);
  }

  @Test
  void aFirstRunThatIsOvertakenLeavesItsSlotToTheWinner() throws Exception {
    String keys = "'tables': '*', 'incremental': {'log': true}";
    JobSpec held =
        mirror.reading(keys + ", 'where': 'pg_advisory_xact_lock_shared(1) IS NOT NULL'").spec();
    mirror.reading(keys);
    CompletableFuture<JobReport> slow;
    try (Connection lock = mirror.source().connect();
        Statement statement = lock.createStatement()) {
      statement.execute("SELECT pg_advisory_lock(1)");
      slow = CompletableFuture.supplyAsync(() -> mirror.engine().run(held));
      String waiting =
          "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
      Await.until("the first run to read", () -> !text(waiting).equals("0"));
      mirror.sync();
    }
    assertThatThrownBy(slow::join).hasMessageContaining("another run");
    mirror.source().execute("DELETE FROM t WHERE id = 1");

    assertThat(mirror.sync()).containsEntry("t", 1L);
  }

  /** A rival's steps come between the run's snapshot and its reading of the slot. */
  @Test
  void aChangeThatAnotherRunTakesFromTheSlotIsNotMissed() throws Exception {
    mirror.sync();
    String slot = text("SELECT slot_name" + SLOTS);
    Dialect dialect = mirror.engine().setting(Map.of()).named(Dialect.class, "postgres");
    try (Connection side = mirror.source().connect();
        Connection snapshot = mirror.begin("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        Statement statement = snapshot.createStatement()) {
      Table table = dialect.catalog().find(side, new TableName("public", "t")).orElseThrow();
      ChangeLog.Reader reader =
          dialect.changeLog().orElseThrow().open(side, slot, List.of(table), Duration.ofMinutes(1));
      assertThat(reader.lacks()).isEmpty();
      String start = text("SELECT confirmed_flush_lsn" + SLOTS);
      reader.beforeSnapshot();
      statement.execute("SELECT 1");
      mirror.source().execute("DELETE FROM t WHERE id = 1");
      mirror.sync();

      assertThat(reader.read(snapshot, Map.of(), new Deaf())).isEqualTo(start);
    }
  }

  private static final class Deaf implements ChangeLog.Listener {
    @Override
    public void key(TableName table, List<String> values) {}

    @Override
    public void cascade(TableName table, List<String> columns) {}

    @Override
    public void all(TableName table, String reason) {}
  }

  @Test
  void aTableWithNoIdentityIsNeverPublished() throws SQLException {
    mirror
        .source()
        .execute(
            "CREATE TABLE nothing AS TABLE t; ALTER TABLE nothing ADD PRIMARY KEY (id), REPLICA IDENTITY NOTHING",
            "CREATE TABLE late AS TABLE t; ALTER TABLE late ADD PRIMARY KEY (id) DEFERRABLE",
            "CREATE UNLOGGED TABLE quick AS TABLE t; ALTER TABLE quick ADD PRIMARY KEY (id)",
            "CREATE TABLE whole AS TABLE t; ALTER TABLE whole ADD PRIMARY KEY (id), REPLICA IDENTITY FULL");
    mirror.sync();
    for (String table : List.of("nothing", "late", "quick", "whole")) {
      mirror.source().execute("UPDATE " + table + " SET id = 9 WHERE id = 1");
    }

    assertThat(mirror.sync())
        .isEqualTo(Map.of("nothing", 5L, "late", 5L, "quick", 5L, "whole", 2L, "t", 0L));
  }

  @Test
  void partitionsAreFollowedAsTheyComeAndGo() throws SQLException {
    mirror
        .source()
        .execute(
            "CREATE TABLE p (note text, id int PRIMARY KEY) PARTITION BY RANGE (id)",
            "CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (10)",
            "CREATE TABLE p2 (id int NOT NULL, note text); ALTER TABLE p ATTACH PARTITION p2 FOR VALUES FROM (10) TO (20)",
            "INSERT INTO p SELECT 'a', g FROM generate_series(5, 14) g");
    mirror.sync();
    mirror
        .source()
        .execute("UPDATE p SET id = 15 WHERE id = 5", "UPDATE p2 SET note = 'b' WHERE id = 10");
    assertThat(mirror.sync()).containsEntry("p", 3L);

    mirror
        .source()
        .execute(
            "DROP TABLE p1",
            "CREATE TABLE p3 PARTITION OF p DEFAULT",
            "INSERT INTO p VALUES ('c', 30)");
    mirror.sync();
    mirror.source().execute("INSERT INTO p VALUES ('c', 31)");
    assertThat(mirror.sync()).containsEntry("p", 1L);
  }

  @Test
  void changesThatTheLogLacksAreStillFound() throws SQLException {
    mirror
        .source()
        .execute(
            "CREATE TYPE mood AS ENUM ('a'); CREATE TABLE e AS SELECT 1 AS id, 'a'::mood AS m; ALTER TABLE e ADD PRIMARY KEY (id)");
    mirror.reading("'tables': ['t', 'e'], 'incremental': {'log': true}").sync();
    mirror
        .source()
        .execute(
            "ALTER TABLE t ALTER id TYPE int USING id * 2",
            "ALTER TYPE mood RENAME VALUE 'a' TO 'b'",
            "CREATE TABLE u AS TABLE t; ALTER TABLE u ADD PRIMARY KEY (id)");
    try (Connection early = mirror.begin("DELETE FROM u WHERE id = 2")) {
      mirror.reading("'tables': '*', 'incremental': {'log': true}").sync();
      early.commit();
    }
    mirror.sync();
    mirror
        .source()
        .execute(
            "DELETE FROM t WHERE id = 4",
            "SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn())" + SLOTS);
    mirror.sync();

    assertThat(mirror.sync()).isEqualTo(Map.of("t", 0L, "e", 0L, "u", 0L));
  }

  @Test
  void aPlanListsTheGrantsThatAreMissing() {
    String role = mirror.source().name();
    mirror
        .source()
        .execute(
            "CREATE ROLE " + role + " LOGIN PASSWORD 'secret'", "GRANT SELECT ON t TO " + role);
    String job =
        mirror
            .job()
            .replaceFirst(
                "\"user\": \"\\w+\", \"password\": \"\\w+\"",
                "\"user\": \"" + role + "\", \"password\": \"secret\"");

    assertThatThrownBy(() -> mirror.engine().plan(mirror.engine().parse(job)))
        .hasMessageContainingAll(
            "ALTER ROLE " + role + " REPLICATION", "CREATE PUBLICATION", "ADD TABLE ONLY public.t");
  }
}
