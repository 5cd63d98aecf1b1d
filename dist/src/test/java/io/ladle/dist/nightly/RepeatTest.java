package io.ladle.dist.nightly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.Database;
import io.ladle.From;
import io.ladle.Ladle;
import io.ladle.RunningJob;
import io.ladle.To;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.RunOutcome;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.harness.OwnServer;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that run again and again in one process. */
@Tag("slow")
class RepeatTest {

  private static final Duration OFTEN = Duration.ofMillis(1);

  private final Ladle ladle = Ladle.open();
  private final BlockingQueue<RunOutcome> outcomes = new LinkedBlockingQueue<>();

  @TempDir Path folder;

  @AfterEach
  void close() {
    ladle.close();
  }

  /** Runs a step after each run, and then hands the outcome to the test's thread. */
  private RunningJob repeat(JobSpec job, Duration interval, Runnable... steps) {
    Iterator<Runnable> left = List.of(steps).iterator();
    return ladle.repeat(
        job,
        interval,
        run -> {
          if (left.hasNext()) {
            left.next().run();
          }
          outcomes.add(run);
        });
  }

  private RunOutcome next() throws InterruptedException {
    return Objects.requireNonNull(outcomes.poll(2, TimeUnit.MINUTES));
  }

  private long written() throws InterruptedException {
    RunOutcome run = next();
    return run.report().orElseThrow(run.failure()::orElseThrow).rowsWritten();
  }

  @Test
  void onlyTheFirstRunRefreshesAndAFaultThatStaysEndsTheJob() throws Exception {
    try (Nightly job = new Nightly("postgres", Nightly.Target.TABLE, folder)) {
      job.source().execute(Nightly.insert(1, 3, "NULL"));
      job.run();

      RunningJob running =
          repeat(
              ladle.parse(job.job(), Map.of()).withFullRefresh(true),
              OFTEN,
              () -> job.source().execute(Nightly.insert(4, 4, "NULL")),
              () ->
                  job.source()
                      .execute(
                          "ALTER TABLE copy ADD CHECK (id < 5)", Nightly.insert(5, 5, "NULL")));

      assertThatThrownBy(running::await).hasMessageContaining("copy_id_check");
      assertThat(List.of(written(), written())).containsExactly(3L, 1L);
      assertThat(next().last()).isTrue();
      assertThat(outcomes).isEmpty();
      assertThat(
              InProcess.column(
                  job.source().connect(),
                  "SELECT run_id FROM ladle_runs WHERE detail = 'published'"))
          .hasSize(1);
    }
  }

  @Test
  void aStopBetweenRunsGivesTheLastReport() throws Exception {
    try (Nightly job = new Nightly("postgres", Nightly.Target.FILES, folder)) {
      job.source().execute(Nightly.insert(1, 3, "NULL"));
      RunningJob running = repeat(ladle.parse(job.job(), Map.of()), Duration.ofDays(1));
      next();

      running.cancel();

      assertThat(running.await().rowsWritten()).isEqualTo(3);
    }
  }

  @Test
  void aServerThatHasNeverAnsweredEndsTheJob() throws IOException {
    int closed;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      closed = socket.getLocalPort();
    }
    JobSpec job =
        ladle
            .job(
                From.table(
                    Database.at("jdbc:postgresql://127.0.0.1:" + closed + "/shop").user("etl"),
                    "t"),
                To.files(folder + "/out"))
            .build();

    assertThatThrownBy(repeat(job, OFTEN)::await).hasMessageContaining("cannot connect");
  }

  @Tag("heavy")
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ridesOutARestartOfEitherDatabase(boolean ofSource) throws Exception {
    try (OwnServer own = new OwnServer("postgres");
        TestDatabase shared = TestDatabase.postgres()) {
      Database restarted = Database.at(own.url());
      Database steady = Database.at(shared.url()).user(shared.user()).password(shared.password());
      Callable<Connection> atOwn = () -> DriverManager.getConnection(own.url());
      Callable<Connection> source = ofSource ? atOwn : shared::connect;
      execute(source, "CREATE TABLE t AS SELECT 1 AS id");
      JobSpec job =
          ladle
              .job(
                  From.table(ofSource ? restarted : steady, "t").with("incremental", "id"),
                  To.table(ofSource ? steady : restarted, "t").with("create", true))
              .retries(0)
              .build();

      RunningJob running =
          repeat(
              job,
              OFTEN,
              own::shutDown,
              () -> {
                own.start();
                execute(source, "INSERT INTO t VALUES (2)");
              });

      assertThat(written()).isOne();
      assertThat(next().failure().orElseThrow()).hasMessageContaining("cannot connect");
      assertThat(written()).isOne();
      running.cancel();
      running.await();
      assertThat(
              InProcess.column(
                  ofSource ? shared.connect() : atOwn.call(), "SELECT id FROM t ORDER BY id"))
          .containsExactly("1", "2");
    }
  }

  private static void execute(Callable<Connection> database, String sql) {
    try (Connection connection = database.call();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (Exception failed) {
      throw new AssertionError(failed);
    }
  }
}
