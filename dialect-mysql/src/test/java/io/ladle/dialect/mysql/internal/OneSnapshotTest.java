package io.ladle.dialect.mysql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.data.Batch;
import io.ladle.api.dialect.TableName;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Verdict;
import io.ladle.api.option.Options;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.jdbc.source.JdbcSource;
import io.ladle.internal.jdbc.source.ReadPlan;
import io.ladle.internal.jdbc.split.SplitQueries;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plugin.Extensions;
import io.ladle.testkit.Login;
import io.ladle.testkit.PlainContext;
import io.ladle.testkit.SourceRun;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every default read sees one state of the database, whatever the account, the engine and the load.
 */
class OneSnapshotTest {
  private static final int ROWS = 600;
  private static final MySqlDialect DIALECT = new MySqlDialect();
  private static final String THREADS = "mapreduce.local.map.tasks.maximum";

  @TempDir Path folder;

  private static Jobs bank(String server) throws SQLException {
    Jobs jobs = new Jobs(server.equals("mysql") ? TestDatabase.mysql() : TestDatabase.mariadb());
    String rows =
        IntStream.rangeClosed(1, ROWS)
            .mapToObj(id -> "(%1$d, %1$d, 100)".formatted(id))
            .collect(Collectors.joining(","));
    for (String table : List.of("a", "b")) {
      jobs.execute(
          "CREATE TABLE " + table + " (id INT PRIMARY KEY, n INT UNIQUE, balance INT)",
          "INSERT INTO " + table + " VALUES " + rows);
    }
    return jobs;
  }

  private static Login account(Jobs jobs, String grants, String limits) throws SQLException {
    TestDatabase database = jobs.database();
    String user = database.name();
    jobs.execute(
        "CREATE USER " + user + " IDENTIFIED BY 'secret-1' " + limits,
        "GRANT " + grants + " ON " + user + ".* TO " + user);
    return new Login(database.url(), user, "secret-1", () -> database.execute("DROP USER " + user));
  }

  /** Moves money from one table to the other and within one, and keys from one end to the other. */
  private static final class Teller implements AutoCloseable {
    private final AtomicBoolean closed = new AtomicBoolean();
    private final CountDownLatch started = new CountDownLatch(1);
    private final FutureTask<Boolean> work;

    Teller(Jobs jobs) throws InterruptedException {
      work = new FutureTask<>(() -> serve(jobs));
      new Thread(work).start();
      assertThat(started.await(1, TimeUnit.MINUTES)).isTrue();
    }

    private boolean serve(Jobs jobs) throws SQLException {
      Random random = new Random(7);
      try (Connection connection = jobs.database().connect();
          Statement sql = connection.createStatement()) {
        connection.setAutoCommit(false);
        while (!closed.get()) {
          for (String table : List.of("b", "a")) {
            for (int change : new int[] {-3, 3}) {
              sql.execute(
                  "UPDATE %s SET id = -id, balance = balance + %d WHERE n = %d"
                      .formatted(table, change, 1 + random.nextInt(ROWS)));
            }
          }
          sql.execute("UPDATE a SET balance = balance + 1 WHERE n = 1");
          sql.execute("UPDATE b SET balance = balance - 1 WHERE n = 1");
          connection.commit();
          started.countDown();
        }
      }
      return true;
    }

    /** Fails if a write did, as in a deadlock with the job's locks. */
    @Override
    public void close() throws ExecutionException {
      closed.set(true);
      assertThat(Uninterruptibles.getUninterruptibly(work)).isTrue();
    }
  }

  private void assertBothTablesArriveWhole(Login login, Map<String, ?> more) throws Exception {
    Path out = Files.createTempDirectory(folder, "out");
    Map<String, Object> job = new HashMap<>(more);
    job.put("source", login.keys(Map.of("type", "jdbc", "tables", List.of("a", "b"))));
    job.put("sink", Jobs.file(out.resolve("${table}"), "parquet"));
    Jobs.run(job);
    assertThat(
            Jobs.inDuckDb("SELECT count(*) || ' ' || sum(balance) FROM '" + out + "/*/*.parquet'"))
        .containsExactly(2 * ROWS + " " + 200 * ROWS);
  }

  private static void assertOneState(SourceRun run) throws IOException {
    List<List<@Nullable String>> rows = new ArrayList<>();
    // The second reader has another connection, if there is one.
    try (BatchReader first = run.open(0)) {
      if (isParallel(run)) {
        rows.addAll(run.rows(1));
      }
      for (Batch batch = first.next(); batch != null; batch = first.next()) {
        rows.addAll(run.rows(batch));
      }
    }
    if (!isParallel(run)) {
      rows.addAll(run.rows(1));
    }
    assertThat(rows.stream().map(row -> row.get(1))).hasSize(ROWS).doesNotHaveDuplicates();
    // The first account also gets what the other table loses.
    assertThat(
            rows.stream()
                .mapToLong(row -> Long.parseLong(Objects.requireNonNull(row.get(2))))
                .sum())
        .isGreaterThanOrEqualTo(100L * ROWS);
  }

  private static String readers(SourceRun run) {
    return run.explanation().facts().getOrDefault("readers", "");
  }

  private static boolean isParallel(SourceRun run) {
    return readers(run).startsWith("2 connections");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void aWriterThatMovesMoneyAndKeysUpsetsNoJob(String server) throws Exception {
    try (Jobs jobs = bank(server)) {
      Login admin = Login.of(jobs.database());
      Login reader = account(jobs, "SELECT", "");
      Teller teller = new Teller(jobs);
      try (teller) {
        for (Login login : List.of(admin, reader)) {
          int parallel = 0;
          for (int round = 0; round < 6; round++) {
            try (SourceRun run = SourceRun.plan(DIALECT, login.keys(Map.of("table", "a")), 2)) {
              assertOneState(run);
              parallel += isParallel(run) ? 1 : 0;
            }
          }
          assertThat(parallel > 0 || login.equals(reader))
              .as("the lock is granted at times")
              .isTrue();
          assertBothTablesArriveWhole(login, Map.of("tasks", 4));
        }
        Engine engine = new Engine(new Configuration(), Extensions.of(DIALECT));
        Map<String, ?> job =
            Map.of(
                "source", jobs.table("a"),
                "sink", Jobs.file(folder.resolve("verified"), "parquet"),
                "tasks", 9,
                "limits", Map.of("connections", 4),
                "hadoop", Map.of(THREADS, "4"));
        JobSpec spec = engine.parse(new ObjectMapper().valueToTree(job).toString());
        assertThat(engine.runAndVerify(spec, progress -> {}, report -> {}, new Cancellation()))
            .singleElement()
            .matches(Verdict::equal);
        assertThat(
                Jobs.inDuckDb(
                    "SELECT count(*) || ' ' || count(DISTINCT n) FROM '"
                        + folder
                        + "/verified/*.parquet'"))
            .containsExactly(ROWS + " " + ROWS);
      } finally {
        reader.drop().run();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void anOpenWriteCostsParallelismAndALongQueryCostsNothing(String server) throws Exception {
    try (Jobs jobs = bank(server);
        Connection other = jobs.database().connect();
        Statement sql = other.createStatement();
        Connection slow = jobs.database().connect();
        Statement query = slow.createStatement()) {
      AutoCloseable stop = query::cancel;
      try (stop) {
        Map<String, Object> keys = jobs.table("a");
        keys.remove("type");
        FutureTask<Boolean> sleeper =
            new FutureTask<>(() -> query.execute("SELECT SLEEP(600) FROM a WHERE n = 2"));
        new Thread(sleeper).start();
        String sleeping =
            "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep'";
        while (jobs.texts(sleeping).isEmpty()) {
          assertThat(sleeper).isNotDone();
        }
        try (SourceRun run = SourceRun.plan(DIALECT, keys, 2)) {
          assertThat(readers(run)).startsWith("2 connections");
          jobs.execute(
              "SET lock_wait_timeout = 1, innodb_lock_wait_timeout = 1", "UPDATE a SET id = -id");
          assertOneState(run);
        }
        Teller teller = new Teller(jobs);
        try (teller) {
          other.setAutoCommit(false);
          sql.execute("INSERT INTO a VALUES (9000, 9000, 0)");
          try (SourceRun run = SourceRun.plan(DIALECT, keys, 2)) {
            assertThat(readers(run)).doesNotContain("brief lock");
            other.commit();
            assertOneState(run);
          }
          keys.put("where", "EXISTS (SELECT 1 FROM b)");
          try (SourceRun run = SourceRun.plan(DIALECT, keys, 2)) {
            assertThat(readers(run)).doesNotContain("brief lock");
          }
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void anAccountWithOneConnectionReadsAllSplitsOnIt(String server) throws Exception {
    try (Jobs jobs = bank(server)) {
      Login reader = account(jobs, "SELECT", "WITH MAX_USER_CONNECTIONS 1");
      try (SourceRun run = SourceRun.plan(DIALECT, reader.keys(Map.of("table", "a")), 5)) {
        jobs.execute("DELETE FROM a");
        assertThat(run.splits()).hasSize(5);
        assertThat(run.rows()).hasSize(ROWS);
      } finally {
        reader.drop().run();
      }
    }
  }

  @Test
  void anAccountThatMayOnlySelectReadsAQuietServerInParallel() throws Exception {
    try (Jobs jobs = new Jobs(TestDatabase.privateMysql())) {
      jobs.execute(
          "CREATE TABLE a (id INT PRIMARY KEY)", "INSERT INTO a VALUES (1), (2), (3), (4)");
      Login reader = account(jobs, "SELECT", "");
      try (SourceRun run = SourceRun.plan(DIALECT, reader.keys(Map.of("table", "a")), 2)) {
        assertThat(readers(run)).startsWith("2 connections").contains("nothing committed");
      } finally {
        reader.drop().run();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void whatNoSnapshotCoversIsReadByOneQuery(String server) throws Exception {
    try (Jobs jobs = bank(server)) {
      jobs.execute("ALTER TABLE b ENGINE = MyISAM", "CREATE VIEW v AS SELECT * FROM b");
      Login login = Login.of(jobs.database());
      Map<String, ?> byId = Map.of("by", List.of("id"));
      for (Map<String, ?> keys :
          List.<Map<String, ?>>of(
              Map.of("table", "b"),
              Map.of("table", "v", "split", byId),
              Map.of("table", "a", "where", "n IN (SELECT n FROM b)"),
              Map.of("query", "SELECT * FROM v", "split", byId))) {
        try (SourceRun run = SourceRun.plan(DIALECT, login.keys(keys), 4)) {
          assertThat(run.splits()).as("%s", keys).hasSize(1);
          assertThat(run.explanation().facts().get("reason")).contains("MyISAM", "per-task");
        }
      }
      try (SourceRun run =
          SourceRun.plan(
              DIALECT, login.keys(Map.of("query", "SELECT * FROM a", "split", byId)), 4)) {
        jobs.execute("UPDATE a SET id = -id");
        assertThat(run.splits()).hasSize(4);
        assertThat(run.rows())
            .hasSize(ROWS)
            .noneMatch(row -> String.valueOf(row.get(0)).startsWith("-"));
      }
      assertBothTablesArriveWhole(login, Map.of());
    }
  }

  /** The engine's side of a job whose tasks run in other processes. */
  private record Elsewhere(int attempt) implements PlainContext {
    @Override
    public String runId() {
      return "elsewhere0000000";
    }

    @Override
    public int tasks(long estimatedBytes) {
      return 4;
    }

    @Override
    public boolean tasksAreExplicit() {
      return false;
    }

    @Override
    public int task() {
      return 0;
    }

    @Override
    public void warn(String text, long count) {
      throw new AssertionError(text);
    }
  }

  private static int count(
      JdbcSource task, Options keys, SourcePlan<ReadPlan, SplitQueries> plan, int attempt)
      throws IOException {
    assertThat(plan.splits()).singleElement().matches(Split::together);
    int rows = 0;
    try (BatchReader reader =
        task.read(
            keys,
            plan.shared(),
            plan.schema(),
            plan.splits().get(0).data(),
            new Elsewhere(attempt))) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        rows += batch.size();
      }
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void inOtherProcessesOneTaskReadsAllTablesOnOneConnection(String server) throws Exception {
    try (Jobs jobs = bank(server)) {
      jobs.execute("CREATE TABLE c (id INT) ENGINE = MyISAM");
      Options keys =
          Options.of(
              Login.of(jobs.database()).keys(Map.of("tables", Map.of("include", List.of("*")))));
      List<SourcePlan<ReadPlan, SplitQueries>> plans = new ArrayList<>();
      try (var tables = new JdbcSource(Extensions.of(DIALECT)).tables(keys, new Elsewhere(0))) {
        tables.begin(Map.of());
        for (TableName name : tables.names()) {
          plans.add(tables.plan(name, new Elsewhere(0)));
        }
      }
      JdbcSource task = new JdbcSource(Extensions.of(DIALECT));
      assertThat(count(task, keys, plans.get(0), 0)).isEqualTo(ROWS);
      jobs.execute("DELETE FROM b", "INSERT INTO c VALUES (1)");
      assertThat(count(task, keys, plans.get(1), 0)).isEqualTo(ROWS);
      assertThatThrownBy(() -> count(task, keys, plans.get(1), 1))
          .hasMessageContaining("run the job again");
      assertThatThrownBy(() -> count(task, keys, plans.get(2), 0))
          .hasMessageContainingAll("written during the job", "per-task");
    }
  }

  @Test
  void aGeneratedKeyCutsTheTableAndArrivesOnlyOnRequest() throws Exception {
    try (Jobs jobs = new Jobs(TestDatabase.mysql())) {
      jobs.execute(
          "SET sql_generate_invisible_primary_key = ON",
          "CREATE TABLE t (v BIT(8))",
          "INSERT INTO t VALUES (5), (255)",
          "CREATE TABLE numbers (v SMALLINT)");
      Login login = Login.of(jobs.database());
      try (SourceRun run = SourceRun.plan(DIALECT, login.keys(Map.of("table", "t")), 2)) {
        assertThat(run.splits()).hasSize(2);
        assertThat(run.schema().names()).containsExactly("v");
      }
      try (SourceRun run =
          SourceRun.plan(
              DIALECT, login.keys(Map.of("table", "t", "columns", List.of("my_row_id"))), 1)) {
        assertThat(run.rows()).containsExactly(List.of("1"), List.of("2"));
      }
      Jobs.run(jobs.table("t"), jobs.jdbc(Map.of("table", "numbers", "mode", "append")));
      assertThat(jobs.texts("SELECT v FROM numbers ORDER BY v")).containsExactly("5", "255");
    }
  }
}
