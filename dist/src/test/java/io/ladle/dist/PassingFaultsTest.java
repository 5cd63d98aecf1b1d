package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Suppliers;
import io.ladle.api.PartialLoadException;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobReport;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.transform.Transform;
import io.ladle.dialect.mysql.internal.MySqlDialect;
import io.ladle.dialect.postgres.internal.PostgresDialect;
import io.ladle.dist.harness.Await;
import io.ladle.dist.harness.Gate;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.dist.harness.OwnServer;
import io.ladle.dist.harness.Sql;
import io.ladle.internal.engine.Engine;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plugin.Extensions;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs in one process outlive killed sessions and a restart, and deliver each row once. */
@Tag("slow")
class PassingFaultsTest {

  private static final int UNKNOWN_THREAD = 1094;
  private static final String SUMS =
      "SELECT concat(count(*), ' ', count(DISTINCT id), ' ', sum(id)) FROM ";
  private static final String ONCE = "1200 1200 720600";

  /** Two tasks run at a time, so some have yet to begin when the fault comes. */
  private static final String TASKS = "\"tasks\": 4, \"limits\": {\"connections\": 3}";

  private final List<String> notices = new CopyOnWriteArrayList<>();
  @TempDir Path folder;

  /** Holds all tasks at their first rows, while it causes a fault once. */
  private record Trap(Supplier<Boolean> fault) implements Transform {
    @Override
    public String name() {
      return "trap";
    }

    @Override
    public String description() {
      return "Causes a fault";
    }

    @Override
    public List<Option<?>> options() {
      return List.of();
    }

    @Override
    public Optional<Step> bind(Options options, Schema input, Problems problems) {
      return Optional.of(
          new Step() {
            @Override
            public Schema schema() {
              return input;
            }

            @Override
            public Batch apply(Batch rows, TaskContext context) {
              assertThat(fault.get()).isTrue();
              return rows;
            }
          });
    }
  }

  /** Runs a job, causes a fault once it has read rows, and ends that when a retry is due. */
  private JobReport run(String source, String sink, String keys, Runnable fault, Runnable cure) {
    Trap trap =
        new Trap(
            Suppliers.memoize(
                () -> {
                  fault.run();
                  return true;
                }));
    Engine engine =
        new Engine(
            new Configuration(), Extensions.of(new PostgresDialect(), new MySqlDialect(), trap));
    String job =
        "{\"source\": %s, \"sink\": %s, \"hadoop\": {\"ladle.retry.pause\": \"20ms\"}, %s}";
    String trapped =
        keys.contains("transforms") ? keys : "\"transforms\": [{\"type\": \"trap\"}], " + keys;
    notices.clear();
    return engine.run(
        engine.parse(job.formatted(source, sink, trapped)),
        progress -> {
          if (progress.retry().isPresent()) {
            notices.add(progress.retry().get());
            if (notices.size() == 1) {
              cure.run();
            }
          }
        },
        new Cancellation());
  }

  private JobReport run(String source, String sink) {
    return run(source, sink, "\"tasks\": 1", () -> {}, () -> {});
  }

  private String input() throws IOException {
    Path files = Files.createTempDirectory(folder, "in");
    for (int file = 0; file < 6; file++) {
      int before = file * 200;
      Files.write(
          files.resolve(file + ".csv"),
          IntStream.rangeClosed(0, 200)
              .mapToObj(i -> i == 0 ? "id,note" : (before + i) + ",x")
              .toList());
    }
    return Jobs.file(files.toString(), "csv");
  }

  private static void assertRecovered(JobReport report, int rows) {
    assertThat(report.tries()).isGreaterThan(1);
    assertThat(report.rowsRead()).isEqualTo(rows);
    assertThat(report.rowsWritten()).isEqualTo(rows);
  }

  private void assertFilesHoldEachRowOnce(String path) throws SQLException {
    assertThat(InProcess.inDuckDb(SUMS + "read_csv('" + folder.resolve(path) + "/*.csv')"))
        .containsExactly(ONCE);
  }

  private static void endSessions(TestDatabase database) {
    if (database.url().startsWith("jdbc:postgresql:")) {
      database.execute(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'ladle'");
      return;
    }
    String others =
        "SELECT id FROM information_schema.processlist WHERE db = database() AND id <> connection_id()";
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      List<String> sessions = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery(others)) {
        while (rows.next()) {
          sessions.add(rows.getString(1));
        }
      }
      for (String session : sessions) {
        try {
          statement.execute("KILL " + session);
        } catch (SQLException ended) {
          assertThat(ended.getErrorCode()).isEqualTo(UNKNOWN_THREAD);
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql", "mariadb"})
  void aLoadAndAReadOfManyTablesOutliveKilledSessions(String server) throws Exception {
    try (TestDatabase database = InProcess.database(server)) {
      database.execute("CREATE TABLE t (id int, note varchar(20))");
      Runnable kill = () -> endSessions(database);

      assertRecovered(
          run(input(), Jobs.jdbc(database, "\"table\": \"t\""), TASKS, kill, () -> {}), 1200);
      assertThat(Sql.text(database, SUMS + "t")).isEqualTo(ONCE);

      database.execute(
          "CREATE TABLE u (id int PRIMARY KEY)",
          "CREATE TABLE v (id int)",
          "INSERT INTO u SELECT id FROM t",
          "INSERT INTO v SELECT id FROM t");
      String source = Jobs.jdbc(database, "\"tables\": [\"t\", \"u\", \"v\"]");
      String files = Jobs.file(folder + "/out/${table}", "csv");
      String inTurn = "\"limits\": {\"connections\": 2}";

      assertRecovered(run(source, files, inTurn, kill, () -> {}), 3600);
      assertThat(notices).last().asString().startsWith("the run failed");
      for (String table : List.of("t", "u", "v")) {
        assertFilesHoldEachRowOnce("out/" + table);
      }
    }
  }

  @Test
  void aTaskThatLosesItsConnectionReadsTheSameSnapshotAgain() throws Exception {
    try (TestDatabase database = TestDatabase.postgres();
        Gate gate = new Gate(database, "gate")) {
      database.execute(
          "CREATE TABLE t AS SELECT id, md5(id::text) FROM generate_series(1, 1200) id",
          "ALTER TABLE t ADD PRIMARY KEY (id)");
      // A masked column hides the fault's text, but not that it may pass.
      String keys = "\"tasks\": 2, \"transforms\": [{\"type\": \"mask\", \"columns\": [\"md5\"]}]";
      String source = Jobs.jdbc(database, Jobs.calling("gate", "t", "900"));
      CompletableFuture<JobReport> job =
          CompletableFuture.supplyAsync(
              () -> run(source, Jobs.file(folder + "/out", "csv"), keys, () -> {}, () -> {}),
              work -> new Thread(work).start());
      Await.until("a task waits", () -> job.isDone() || gate.waiting() == 1);

      database.execute(
          "DELETE FROM t",
          "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'");
      gate.open();

      assertRecovered(job.get(), 1200);
      assertThat(notices).singleElement().asString().startsWith("task ");
      assertFilesHoldEachRowOnce("out");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql"})
  void jobsOutliveARestartAndEachWayOfLoadingACrash(String kind) throws Exception {
    try (OwnServer server = new OwnServer(kind)) {
      String url = server.url().replace("/mysql?", "/shop?createDatabaseIfNotExist=true&");
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE TABLE t (id int PRIMARY KEY, note varchar(20))");
      }
      String table = "{\"type\": \"jdbc\", \"url\": \"%s\", \"table\": \"t\"}".formatted(url);

      assertRecovered(run(input(), table, TASKS, server::shutDown, server::start), 1200);
      assertThat(InProcess.column(DriverManager.getConnection(url), SUMS + "t"))
          .containsExactly(ONCE);

      String files = Jobs.file(folder + "/out", "csv");
      assertRecovered(run(table, files, TASKS, server::shutDown, server::start), 1200);
      assertFilesHoldEachRowOnce("out");

      Map<String, String> ways =
          Map.of(
              "one transaction", "\"table\": \"kept\", \"mode\": \"overwrite\"",
              "staging", "\"table\": \"kept\", \"mode\": \"overwrite\", \"commit\": \"staged\"",
              "load, index", "\"table\": \"made\", \"create\": true");
      for (Map.Entry<String, String> way : ways.entrySet()) {
        try (Connection connection = DriverManager.getConnection(url);
            Statement statement = connection.createStatement()) {
          // A test server does not keep its last commits through a crash unless it is told to.
          statement.execute(
              kind.equals("postgres")
                  ? "ALTER ROLE CURRENT_USER SET synchronous_commit = on; SET synchronous_commit = on"
                  : "SET GLOBAL innodb_flush_log_at_trx_commit = 1");
          statement.execute(
              "CREATE TABLE IF NOT EXISTS kept (id int PRIMARY KEY, note varchar(20) DEFAULT '')");
        }
        String sink = table.replace("\"table\": \"t\"", way.getValue());
        JobReport report = run(input(), sink, TASKS, server::crash, server::start);

        assertRecovered(report, 1200);
        assertThat(report.sink().facts().get("way")).startsWith(way.getKey());
        String target = sink.contains("made") ? "made" : "kept";
        assertThat(
                InProcess.column(
                    DriverManager.getConnection(url),
                    SUMS + "(SELECT CAST(id AS decimal) AS id FROM " + target + ") t"))
            .containsExactly(ONCE);
      }
    }
  }

  @Test
  void aLockThatTimesOutAndAFullServerAreWaitedOut() throws Exception {
    try (TestDatabase database = TestDatabase.postgres();
        Connection rival = database.connect();
        Statement statement = rival.createStatement()) {
      String user = database.name();
      database.execute(
          "CREATE TABLE t AS SELECT id FROM generate_series(1, 1200) id",
          "GRANT SELECT ON t TO PUBLIC",
          "CREATE USER " + user + " PASSWORD 'secret' CONNECTION LIMIT 0",
          "ALTER USER " + user + " SET lock_timeout = 10");
      try {
        String source =
            "{\"type\": \"jdbc\", \"url\": \"%s\", \"user\": \"%s\", \"password\": \"secret\", \"table\": \"t\"}"
                .formatted(database.url(), user);
        Runnable admit = () -> database.execute("ALTER USER " + user + " CONNECTION LIMIT -1");
        assertRecovered(run(source, Jobs.file(folder + "/full", "csv"), "", () -> {}, admit), 1200);
        assertFilesHoldEachRowOnce("full");

        statement.execute("BEGIN; LOCK TABLE t");
        Runnable unlock =
            () ->
                database.execute(
                    "SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE relation = 't'::regclass AND mode = 'AccessExclusiveLock' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())");
        assertRecovered(
            run(source, Jobs.file(folder + "/lock", "csv"), "", () -> {}, unlock), 1200);
        assertFilesHoldEachRowOnce("lock");
      } finally {
        database.execute("DROP USER " + user);
      }
    }
  }

  @Test
  void aDirectLoadOfATableWithNoTransactionsIsNotTriedAgain() throws Exception {
    try (TestDatabase database = TestDatabase.mysql()) {
      database.execute("CREATE TABLE t (id int, note varchar(20)) ENGINE = MyISAM");
      String sink = Jobs.jdbc(database, "\"table\": \"t\", \"commit\": \"direct\"");

      assertThatThrownBy(
              () -> run(input(), sink, "\"tasks\": 1", () -> endSessions(database), () -> {}))
          .isInstanceOf(PartialLoadException.class);
      assertThat(notices).isEmpty();

      database.execute("TRUNCATE t", "ALTER TABLE t ENGINE = InnoDB");
      assertRecovered(
          run(input(), sink, "\"tasks\": 1", () -> endSessions(database), () -> {}), 1200);
      assertThat(Sql.text(database, SUMS + "t")).isEqualTo(ONCE);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql", "mariadb"})
  void aWrongPortAWrongPasswordAndABadRowAreNotTriedAgain(String server) throws Exception {
    try (TestDatabase database = InProcess.database(server)) {
      database.execute("CREATE TABLE t (id int, note varchar(20), CHECK (id <> 700))");
      String table = Jobs.jdbc(database, "\"table\": \"t\"");
      int closed;
      try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        closed = socket.getLocalPort();
      }
      String nowhere = table.replaceFirst("//[^/]+/", "//127.0.0.1:" + closed + "/");
      String stranger = table.replace("\"password\": \"", "\"password\": \"not");

      for (String sink : List.of(nowhere, stranger, table)) {
        // The source is sound, and answers.
        String source = sink.equals(table) ? input() : table;
        assertThatThrownBy(() -> run(source, sink))
            .hasMessageContaining(sink.equals(table) ? "700" : "cannot connect");
        assertThat(notices).isEmpty();
      }
      assertThat(Sql.number(database, "SELECT count(*) FROM t")).isZero();
    }
  }
}
