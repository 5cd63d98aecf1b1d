package io.ladle.dialect.postgres.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ladle.api.InvalidJobException;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Loading;
import io.ladle.api.job.JobReport;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plugin.Extensions;
import io.ladle.testkit.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that would miss rows, harm another table or miscount, if they went ahead blindly. */
final class LoadHazardsTest {

  private static final String THREE = "SELECT generate_series(1, 3) id, 'new' v";

  private final Jobs jobs = new Jobs(TestDatabase.postgres());
  private final String role = jobs.database().name();

  @BeforeEach
  void createRole() {
    jobs.execute("CREATE ROLE " + role + " LOGIN PASSWORD 'limited'");
  }

  @AfterEach
  void drop() {
    jobs.execute("DROP OWNED BY " + role + " CASCADE", "DROP ROLE " + role);
    jobs.close();
  }

  private JobReport load(String table, Object... keys) {
    return Jobs.run(jobs.query(THREE), jobs.table(table, keys), "tasks", 1);
  }

  private Map<String, Object> limited(String table, String mode) {
    return jobs.table(table, "user", role, "password", "limited", "mode", mode);
  }

  private List<String> rows(String table) throws SQLException {
    return jobs.texts("SELECT r::text FROM " + table + " r ORDER BY 1");
  }

  @Test
  void aDirectOverwriteSeesThroughPartitionsFunctionsAndAnotherAddress() throws SQLException {
    jobs.execute(
        "CREATE TABLE whole (id int, v text) PARTITION BY RANGE (id)",
        "CREATE TABLE t PARTITION OF whole FOR VALUES FROM (0) TO (10)",
        "INSERT INTO t VALUES (1, 'old')",
        "CREATE FUNCTION f() RETURNS SETOF t LANGUAGE sql AS 'SELECT * FROM t'",
        "CREATE TABLE other AS " + THREE,
        "CREATE VIEW harmless AS TABLE other");
    Map<String, Object> sink = jobs.table("t", "mode", "overwrite", "commit", "direct");
    String respelled = jobs.database().url().replaceFirst(":([0-9]+)/", ":0$1/");

    for (Map<String, Object> source :
        List.of(
            jobs.table("whole"),
            jobs.query("SELECT * FROM f()"),
            jobs.table("other", "where", "id IN (SELECT id FROM t)"),
            jobs.table("t", "url", respelled))) {
      assertThatThrownBy(() -> Jobs.run(source, sink))
          .hasMessageContaining("before the source has read it");
    }
    assertThat(rows("t")).containsExactly("(1,old)");

    assertThat(Jobs.run(jobs.table("harmless"), sink).rowsWritten()).isEqualTo(3);
    try (Jobs elsewhere = new Jobs(TestDatabase.postgres())) {
      elsewhere.execute("CREATE TABLE t AS SELECT 7 id, 'far' v");
      Jobs.run(elsewhere.table("t"), sink);
    }
    assertThat(rows("t")).containsExactly("(7,far)");
  }

  @Test
  void overwriteRefusesACascadeFromAPartitionOrFromBehindAView() throws SQLException {
    jobs.execute(
        "CREATE TABLE whole (id int PRIMARY KEY, v text) PARTITION BY RANGE (id)",
        "CREATE TABLE part PARTITION OF whole FOR VALUES FROM (0) TO (10)",
        "CREATE VIEW seen AS TABLE part",
        "CREATE TABLE child (id int REFERENCES part ON DELETE CASCADE)",
        "INSERT INTO part VALUES (1)",
        "INSERT INTO child VALUES (1)");

    for (String table : List.of("whole", "seen")) {
      assertThatThrownBy(() -> load(table, "mode", "overwrite"))
          .hasMessageContaining("public.child");
    }
    assertThat(rows("child")).containsExactly("(1)");
  }

  @Test
  void rowSecurityStopsALoadThatChangesRowsUnlessItIsAllowed() throws SQLException {
    jobs.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text)",
        "INSERT INTO t VALUES (1, 'old'), (5, 'old'), (20, 'hidden')",
        "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY low ON t USING (id < 10)",
        "CREATE VIEW seen AS TABLE t",
        "ALTER VIEW seen OWNER TO " + role,
        "GRANT ALL ON t TO " + role,
        "GRANT CREATE ON SCHEMA public TO " + role);

    for (Map<String, Object> sink :
        List.of(
            limited("t", "overwrite"),
            limited("t", "upsert"),
            limited("t", "update"),
            limited("seen", "overwrite"))) {
      assertThatThrownBy(() -> Jobs.run(jobs.query(THREE), sink))
          .hasMessageContaining("--allow row-security");
    }
    assertThat(rows("t")).containsExactly("(1,old)", "(20,hidden)", "(5,old)");

    Jobs.run(jobs.query(THREE), limited("t", "overwrite"), "allow", List.of("row-security"));
    assertThat(rows("t")).containsExactly("(1,new)", "(2,new)", "(20,hidden)", "(3,new)");
    load("t", "mode", "overwrite");
    assertThat(rows("t")).containsExactly("(1,new)", "(2,new)", "(3,new)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ALL TABLES", "TABLES IN SCHEMA public"})
  void aPublicationGetsNoTableThatItsSubscribersLack(String scope) throws SQLException {
    jobs.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text)", "CREATE PUBLICATION p FOR " + scope);

    String stop =
        Objects.requireNonNull(catchThrowable(() -> load("t", "mode", "upsert")).getMessage());
    assertThat(stop).contains("the publication \"p\"", "\"commit\": \"direct\"");
    assertThatThrownBy(() -> load("fresh", "create", true, "commit", "direct"))
        .hasMessageContaining("CREATE TABLE \"public\".\"fresh\"");
    assertThat(load("t").rowsWritten()).as("it needs no table of Ladle's").isEqualTo(3);
    assertThat(jobs.texts("SELECT tablename FROM pg_publication_tables")).containsExactly("t");

    jobs.execute(stop.substring(stop.indexOf("CREATE TABLE")));
    assertThat(load("t", "mode", "upsert").rowsWritten()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "staged", "direct"})
  void rowsThatATriggerDropsAreCountedApart(String commit, @TempDir Path folder)
      throws SQLException {
    jobs.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text)",
        "CREATE FUNCTION odd() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN CASE WHEN NEW.id <> 2 THEN NEW END; END'",
        "CREATE TRIGGER odd BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION odd()");

    List<JobReport> reports =
        List.of(
            load("t", "commit", commit),
            load("t", "commit", commit, "mode", "overwrite", "bulk", false),
            load("t", "commit", commit, "mode", "upsert"),
            Jobs.run(
                jobs.query("SELECT generate_series(2, 5) id"),
                jobs.table("t", "commit", commit),
                "rejects",
                Map.of("max", 1, "path", folder.toString())));

    assertThat(reports).map(JobReport::rowsSkipped).containsOnly(1L);
    assertThat(reports).map(JobReport::rowsWritten).containsOnly(2L);
    assertThat(rows("t")).containsExactly("(1,new)", "(3,new)", "(4,)", "(5,)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  void anIdentityThatIsGeneratedAlwaysIsInsertedButNotUpdated(String commit) throws SQLException {
    jobs.execute(
        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, k text UNIQUE, v text)",
        "INSERT INTO t (k, v) VALUES ('a', 'old')");

    Jobs.run(
        jobs.query("SELECT * FROM (VALUES (1, 'a', 'new'), (7, 'b', 'new')) r(id, k, v)"),
        jobs.table("t", "mode", "upsert", "key", "k", "commit", commit));
    Jobs.run(
        jobs.query("SELECT 7 id, 'b' k, 'newer' v"),
        jobs.table("t", "mode", "update", "key", "k", "commit", commit));

    assertThat(rows("t")).containsExactly("(1,a,new)", "(7,b,newer)");
  }

  @Test
  void anUpsertByAKeyThatOnConflictCannotUseIsRefusedWhilePlanning() throws SQLException {
    jobs.execute(
        "CREATE TABLE t (id int PRIMARY KEY DEFERRABLE, v text)",
        "INSERT INTO t VALUES (1, 'old')");

    assertThatThrownBy(() -> load("t", "mode", "upsert"))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("t_pkey is deferrable");
    load("t", "mode", "upsert", "uniqueKey", false);

    assertThat(rows("t")).containsExactly("(1,new)", "(2,new)", "(3,new)");
  }

  @Test
  void anUpsertDoesNotTrustAParentsKeyForTheTablesThatInheritFromIt() throws SQLException {
    jobs.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text)",
        "CREATE TABLE child () INHERITS (t)",
        "INSERT INTO t VALUES (1, 'old')",
        "INSERT INTO child VALUES (1, 'old'), (2, 'old')");

    assertThatThrownBy(() -> load("t", "mode", "upsert", "key", "id"))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("child, which inherits from it");
    load("t", "mode", "upsert", "key", "id", "uniqueKey", false);

    assertThat(rows("t")).containsExactly("(1,new)", "(1,new)", "(2,new)", "(3,new)");
  }

  @Test
  void aDialectMayStageInTheAccountsOwnSchema() throws SQLException {
    jobs.execute(
        "CREATE SCHEMA own AUTHORIZATION " + role,
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC",
        "CREATE TABLE t AS SELECT 9 id, 'old' v",
        "GRANT SELECT, INSERT, DELETE ON t TO " + role);
    Dialect real = new PostgresDialect();
    Loading staging =
        answering(Loading.class, real.loading().orElseThrow(), "stagingSchema", "own");
    Engine engine =
        new Engine(
            new Configuration(),
            Extensions.of(answering(Dialect.class, real, "loading", Optional.of(staging))));

    Map<String, Object> sink =
        jobs.table(
            "t", "user", role, "password", "limited", "mode", "overwrite", "commit", "staged");
    engine.run(engine.parse(Jobs.json(jobs.query(THREE), sink)));

    assertThat(rows("t")).containsExactly("(1,new)", "(2,new)", "(3,new)");
    assertThat(
            jobs.texts(
                "SELECT schemaname || '.' || tablename FROM pg_tables WHERE tablename LIKE 'ladle%'"))
        .containsExactly("own.ladle_runs");
  }

  private static <T> T answering(Class<T> type, T real, String name, Object answer) {
    return type.cast(
        Proxy.newProxyInstance(
            LoadHazardsTest.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals(name) ? answer : method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
              }
            }));
  }

  @Test
  void keysThatOnlyTheCollationTakesForEqualAreBadRows(@TempDir Path rejects) throws SQLException {
    jobs.execute(
        "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
        "CREATE TABLE t (k text COLLATE loose PRIMARY KEY, v int)");
    Map<String, Object> input =
        jobs.query(
            "SELECT * FROM (VALUES ('a', 1), ('A', 2), ('a', 3), ('b', 4), ('B', 5)) r(k, v)");
    Map<String, Object> sink = jobs.table("t", "mode", "upsert");

    assertThatThrownBy(() -> Jobs.run(input, sink, "tasks", 1)).hasMessageContaining("collation");
    assertThat(rows("t")).isEmpty();
    JobReport report =
        Jobs.run(input, sink, "tasks", 1, "rejects", Map.of("max", 2, "path", rejects.toString()));

    assertThat(report.rowsRejected()).isEqualTo(2);
    assertThat(rows("t")).containsExactly("(a,3)", "(b,4)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "staged", "direct"})
  void eachTaskCountsItsSkippedRows(String commit) {
    jobs.execute(
        "CREATE TABLE s (id int PRIMARY KEY, v text)",
        "INSERT INTO s SELECT generate_series(1, 100), 'new'",
        "CREATE TABLE t (id int PRIMARY KEY, v text)",
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
        "CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.id > 97) EXECUTE FUNCTION f()");

    for (String mode : List.of("append", "update")) {
      JobReport report =
          Jobs.run(
              jobs.table("s", "split", Map.of("by", "id")),
              jobs.table("t", "mode", mode, "commit", commit),
              "tasks",
              2);

      assertThat(report.tasks()).map(JobReport.Task::rowsSkipped).containsExactly(0L, 3L);
      assertThat(report.tasks().stream().mapToLong(JobReport.Task::rowsWritten).sum())
          .isEqualTo(report.rowsWritten())
          .isEqualTo(97);
    }
  }

  @Test
  void aSequenceThatTheAccountMayNotMoveIsNamed() {
    jobs.execute(
        "CREATE TABLE t (id serial, v text)",
        "GRANT ALL ON t TO " + role,
        "GRANT CREATE ON SCHEMA public TO " + role);

    assertThat(Jobs.run(jobs.query(THREE), limited("t", "append"), "tasks", 1).warnings())
        .anyMatch(warning -> warning.contains("The counter of \"id\" stays"));
    jobs.execute("GRANT ALL ON t_id_seq TO " + role);
    assertThat(Jobs.run(jobs.query(THREE), limited("t", "append"), "tasks", 1).warnings())
        .noneMatch(warning -> warning.contains("counter"));
  }
}
