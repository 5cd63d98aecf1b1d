package io.ladle.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.job.JobReport;
import io.ladle.dist.harness.FreezingProxy;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.Jobs;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A connection that is dead fails the job, and one that is slow does not. */
@Tag("slow")
class StallTest {
  private static final String FROST = "frost";
  private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, note text)";

  private static final int AT_ONCE = 8;

  private final ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);

  @TempDir Path root;

  /** The cases mostly wait, so they all start here and run side by side. */
  @TestFactory
  List<DynamicTest> cases() {
    List<DynamicTest> cases = new ArrayList<>();
    for (String server : List.of("postgres", "mysql", "mariadb")) {
      boolean postgres = server.equals("postgres");
      int rows = server.equals("mysql") ? 1 : 600;
      cases.add(start("slow " + server, () -> aSlowQueryAndALockWaitGoOn(server)));
      cases.add(start("read " + server, () -> aFrozenReadFails(server, false)));
      cases.add(
          start("load " + server, () -> aFrozenLoadFailsAndCleansUpIfItCan(server, false, rows)));
      if (!postgres) {
        cases.add(start("read, all frozen, " + server, () -> aFrozenReadFails(server, true)));
      }
      if (!server.equals("mariadb")) {
        cases.add(
            start(
                "load, all frozen, " + server,
                () -> aFrozenLoadFailsAndCleansUpIfItCan(server, true, 600)));
      }
    }
    cases.add(start("short load", () -> aFrozenLoadFailsAndCleansUpIfItCan("postgres", false, 1)));
    cases.add(start("unseen sockets", this::aDriverWhoseSocketsAreUnseenFailsOnceNothingAnswers));
    cases.add(start("publish", this::aFrozenPublishIsTriedAgainAndLandsOnce));
    threads.shutdown();
    return cases;
  }

  @FunctionalInterface
  private interface Case {
    void run() throws Exception;
  }

  private DynamicTest start(String name, Case work) {
    Future<Boolean> result =
        threads.submit(
            () -> {
              work.run();
              return true;
            });
    return DynamicTest.dynamicTest(
        name,
        () -> {
          try {
            result.get(90, TimeUnit.SECONDS);
          } catch (ExecutionException ended) {
            // JUnit must see the case's own exception to tell a skip from a failure.
            throw ended.getCause();
          }
        });
  }

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  private Path folder() throws IOException {
    return Files.createTempDirectory(root, "case");
  }

  private static String through(FreezingProxy proxy, TestDatabase database, String keys) {
    return Jobs.jdbc(database, "\"stallTimeout\": 1, " + keys).replace(database.url(), proxy.url());
  }

  /** A file whose first row freezes the proxy. */
  private String rows(int count) throws IOException {
    Iterable<String> lines =
        IntStream.rangeClosed(0, count)
                .mapToObj(i -> i == 0 ? "id,note" : i + "," + (i == 1 ? FROST : "x".repeat(30_000)))
            ::iterator;
    return Jobs.file(Files.write(folder().resolve("in.csv"), lines).toString(), "csv");
  }

  private void stalls(String job, FreezingProxy proxy) {
    assertThatThrownBy(() -> new InProcess().run(job))
        .isInstanceOf(LadleException.class)
        .hasMessageContaining("\"stallTimeout\"");
    assertThat(proxy.isFrozen()).isTrue();
  }

  private void aFrozenReadFails(String server, boolean all) throws Exception {
    try (TestDatabase database = InProcess.database(server);
        FreezingProxy proxy = new FreezingProxy(database.url(), FROST, all)) {
      database.execute(TABLE, "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, '" + FROST + "')");
      Path folder = folder();
      String sink = Jobs.file(folder + "/out", "csv");
      stalls(Jobs.job(through(proxy, database, "\"table\": \"t\""), sink, 2), proxy);
      assertThat(folder.resolve("out/_SUCCESS")).doesNotExist();
      if (!all) {
        // This would wait for the locks of a session that was left on the server.
        database.execute("DROP TABLE t");
      }
    }
  }

  /** With few rows the driver waits for an answer, and with many for room to write. */
  private void aFrozenLoadFailsAndCleansUpIfItCan(String server, boolean all, int rows)
      throws Exception {
    try (TestDatabase database = InProcess.database(server);
        FreezingProxy proxy = new FreezingProxy(database.url(), FROST, all)) {
      database.execute(TABLE);
      stalls(Jobs.job(rows(rows), through(proxy, database, "\"table\": \"t\""), 1), proxy);
      assertThat(InProcess.column(database.connect(), "SELECT id FROM t")).isEmpty();
      if (!all) {
        String staging =
            "SELECT table_name FROM information_schema.tables WHERE table_name NOT IN ('t', 'ladle_runs') AND table_name LIKE 'ladle%%' AND '%s' IN (table_schema, table_catalog)";
        assertThat(InProcess.column(database.connect(), staging.formatted(database.name())))
            .isEmpty();
      }
    }
  }

  /** Any key of a socket factory leaves the sockets to the driver, as other dialects do. */
  private void aDriverWhoseSocketsAreUnseenFailsOnceNothingAnswers() throws Exception {
    try (TestDatabase database = TestDatabase.postgres();
        FreezingProxy proxy = new FreezingProxy(database.url(), FROST, true)) {
      database.execute(TABLE, "INSERT INTO t VALUES (1, '" + FROST + "')");
      String keys =
          "\"table\": \"t\", \"consistency\": \"per-task\", \"properties\": {\"socketFactoryArg\": \"x\"}";
      stalls(
          Jobs.job(through(proxy, database, keys), Jobs.file(folder() + "/out", "csv"), 1), proxy);
    }
  }

  private void aFrozenPublishIsTriedAgainAndLandsOnce() throws Exception {
    try (TestDatabase database = TestDatabase.postgres();
        FreezingProxy proxy = new FreezingProxy(database.url(), "ON CONFLICT (\"id\")", false)) {
      database.execute(TABLE);
      String sink = through(proxy, database, "\"table\": \"t\", \"mode\": \"upsert\"");
      assertThat(new InProcess().run(Jobs.job(rows(2), sink, 1)).rowsWritten()).isEqualTo(2);
      assertThat(proxy.isFrozen()).isTrue();
      assertThat(InProcess.column(database.connect(), "SELECT id FROM t"))
          .containsExactlyInAnyOrder("1", "2");
    }
  }

  private void aSlowQueryAndALockWaitGoOn(String server) throws Exception {
    boolean postgres = server.equals("postgres");
    try (TestDatabase database = InProcess.database(server)) {
      database.execute(TABLE, "INSERT INTO t VALUES (1, 'a')", TABLE.replace(" t ", " copy "));
      String slow = postgres ? "pg_sleep(id * 2)::text = ''" : "sleep(id * 2) = 0";
      String source = "\"stallTimeout\": 1, \"table\": \"t\", \"where\": \"" + slow + "\"";
      String sink = "\"stallTimeout\": 1, \"table\": \"copy\"";
      // It holds the row's key until well after the slow query has ended.
      Thread rival =
          new Thread(
              () ->
                  database.execute(
                      "BEGIN",
                      "INSERT INTO copy VALUES (1, 'rival')",
                      postgres ? "SELECT pg_sleep(6)" : "SELECT sleep(6)",
                      "ROLLBACK"));
      rival.start();
      JobReport report =
          new InProcess().run(Jobs.job(Jobs.jdbc(database, source), Jobs.jdbc(database, sink), 1));
      rival.join();
      assertThat(report.rowsWritten()).isEqualTo(1);
      assertThat(InProcess.column(database.connect(), "SELECT note FROM copy"))
          .containsExactly("a");
    }
  }
}
