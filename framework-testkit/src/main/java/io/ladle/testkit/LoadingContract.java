package io.ladle.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.job.JobReport;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every dialect that loads must pass: modes, columns, new tables, types, bad rows, many
 * tables, positions, and the commit under faults. A subclass implements {@code dialect()}, {@code
 * createDatabase()} and {@code typeCases()}; it overrides {@code identityColumn()} and {@code
 * generatedColumn(String)} where its SQL is not the standard's.
 */
public abstract class LoadingContract extends LoadFixture
    implements LoadModeChecks,
        MirrorChecks,
        BadRowChecks,
        RoundTripChecks,
        InterruptionChecks,
        OneTransactionChecks,
        OwnRowsChecks,
        ManyTablesChecks,
        PositionChecks {
  private static final String UNKEYED = "CREATE TABLE $T (n INT)";

  private SteppedRun<?, ?> start(Object... pairs) throws IOException {
    return SteppedRun.start(dialect(), db().sink(pairs));
  }

  @Test
  void onlyTheWinningAttemptsLandHoweverOftenTheyArePublished() throws Exception {
    db().execute(UNKEYED);
    try (SteppedRun<?, ?> run = start()) {
      run.finish(0, 0, 1, 2);
      run.win(1, 1, 2);
      run.win(0, 3);
      run.finish(1, 1000, 3);
      assertThat(db().rows()).isEmpty();

      run.publish();
      run.publish();
      assertThat(run.settle()).isTrue();
      run.publish();
      assertThat(run.settle()).isTrue();
    }
    assertThat(db().rows()).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void aPublishAfterTheRunWasGivenUpTakesNoEffect() throws Exception {
    db().execute(UNKEYED, "INSERT INTO $T VALUES (9)");
    try (SteppedRun<?, ?> run = start("mode", "overwrite")) {
      run.win(0, 1);

      assertThat(run.settle()).isFalse();
      assertThatThrownBy(run::publish).hasMessageContaining("given up");
    }
    assertThat(db().rows()).containsExactly("9");
  }

  @Test
  void settlingWaitsForAPublishThatIsUnderWay() throws Exception {
    db().execute(UNKEYED);
    AtomicReference<@Nullable Future<Boolean>> settling = new AtomicReference<>();
    AtomicReference<@Nullable Callable<Boolean>> armed = new AtomicReference<>();
    Dialect racing =
        FaultyDialect.of(
            dialect(),
            "commit",
            real -> {
              Callable<Boolean> settle = armed.getAndSet(null);
              if (settle != null) {
                settling.set(startAndLetBlock(settle));
              }
              return false;
            });
    try (SteppedRun<?, ?> run = SteppedRun.start(racing, db().sink())) {
      run.win(0, 1);
      armed.set(run::settle);
      run.publish();

      assertThat(Objects.requireNonNull(settling.get()).get()).isTrue();
    }
    assertThat(db().rows()).containsExactly("1");
  }

  @Test
  void stagedRowsThatWentMissingFailThePublish() throws Exception {
    db().execute(UNKEYED);
    try (SteppedRun<?, ?> run = start()) {
      run.win(0, 1, 2);
      db().execute("DELETE FROM ladle_" + run.runId() + " WHERE n = 2");

      assertThatThrownBy(run::publish).hasMessageContaining("staged 2 rows");
      assertThat(run.settle()).isFalse();
    }
    assertThat(db().rows()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCommitWithNoReplyIsLookedUp(boolean arrived) throws Exception {
    db().execute(UNKEYED);
    AtomicBoolean armed = new AtomicBoolean();
    Dialect faulty =
        FaultyDialect.of(
            dialect(),
            "commit",
            real -> {
              if (!armed.getAndSet(false)) {
                return false;
              }
              if (arrived) {
                real.commit();
              }
              throw FaultyDialect.lose(real);
            });
    try (SteppedRun<?, ?> run = SteppedRun.start(faulty, db().sink())) {
      run.win(0, 1, 2);
      armed.set(true);
      run.publish();

      assertThat(armed).isFalse();
      assertThat(run.settle()).isTrue();
    }
    assertThat(db().rows()).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aDirectCommitWithNoReplyIsReportedAsUnknownAndNotRepeated() throws Exception {
    db().execute(UNKEYED);
    Dialect faulty =
        FaultyDialect.of(
            dialect(),
            "commit",
            real -> {
              real.commit();
              throw FaultyDialect.lose(real);
            });

    assertThatThrownBy(() -> db().csv("n\n1\n").through(faulty).load("commit", "direct"))
        .isInstanceOf(UnknownOutcomeException.class);
    assertThat(db().rows()).containsExactly("1");
  }

  @Test
  void aDirectTaskThatTheServerRollsBackIsRebuiltWithoutItsRejects() throws Exception {
    db().execute("CREATE TABLE $T (id INT, v VARCHAR(20), CHECK (id <> 13))");
    AtomicBoolean armed = new AtomicBoolean(true);
    Dialect faulty =
        FaultyDialect.of(
            dialect(),
            "commit",
            real -> {
              if (armed.getAndSet(false)) {
                real.rollback();
                throw new SQLException("deadlock", "40001");
              }
              return false;
            });

    JobReport report =
        db().csv(numbered(1, 499) + "500,\n").through(faulty).rejecting(1).load("commit", "direct");

    assertThat(armed).isFalse();
    assertThat(report.rowsRejected()).isEqualTo(1);
    assertThat(db().rows())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 500)
                .filter(id -> id != 13)
                .mapToObj(id -> id + (id == 500 ? "|null" : "|v" + id))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "upsert", "overwrite"})
  void twoLoadsAtOnceLandAsIfOneAfterTheOther(String mode) throws Exception {
    db().execute("CREATE TABLE $T (n INT PRIMARY KEY)");
    AtomicReference<@Nullable Callable<Boolean>> armed = new AtomicReference<>();
    AtomicReference<@Nullable Future<Boolean>> other = new AtomicReference<>();
    Dialect racing =
        FaultyDialect.of(
            dialect(),
            "commit",
            real -> {
              Callable<Boolean> publish = armed.getAndSet(null);
              if (publish != null) {
                other.set(startAndLetBlock(publish));
              }
              return false;
            });
    try (SteppedRun<?, ?> first = SteppedRun.start(racing, db().sink("mode", mode));
        SteppedRun<?, ?> second = start("mode", mode)) {
      first.win(0, 1, 2);
      second.win(0, mode.equals("upsert") ? 2 : 4, 3);
      armed.set(
          () -> {
            second.publish();
            return second.settle();
          });
      first.publish();

      assertThat(first.settle()).isTrue();
      assertThat(Objects.requireNonNull(other.get()).get()).isTrue();
    }
    assertThat(String.join("", db().query("SELECT n FROM $T ORDER BY n")))
        .isEqualTo(Map.of("append", "1234", "upsert", "123", "overwrite", "34").get(mode));
  }

  @Test
  void wholeJobsThatCreateOneTableAtOnceAllLand() throws Exception {
    List<Callable<JobReport>> jobs = new ArrayList<>();
    for (int job = 0; job < 4; job++) {
      LoadBench.Job load = db().csv(numbered(job * 100, job * 100 + 149));
      jobs.add(() -> load.load("create", true, "mode", "upsert", "key", "id"));
    }

    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<JobReport> report : threads.invokeAll(jobs)) {
        assertThat(report.get().rowsWritten()).isEqualTo(150);
      }
    } finally {
      threads.shutdown();
    }

    assertThat(db().rows())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 450).mapToObj(id -> id + "|v" + id).toList());
  }

  @Test
  void aFailedRunKeepsItsNewTableForAnotherThatIsLoadingIt() throws Exception {
    try (SteppedRun<?, ?> failed = start("create", true);
        SteppedRun<?, ?> other = start("create", true)) {
      assertThat(failed.settle()).isFalse();
      other.win(0, 1);
      other.publish();
      assertThat(other.settle()).isTrue();
    }
    assertThat(db().rows()).containsExactly("1");
  }

  @Test
  void cleanupRemovesWhatDeadRunsLeftAndSparesALiveOne() throws Exception {
    db().execute(UNKEYED);
    String made = db().table() + "_new";
    SteppedRun<?, ?> early = start("table", made, "create", true);
    SteppedRun<?, ?> late = start();
    try (SteppedRun<?, ?> live = start()) {
      try (early;
          late) {
        early.win(0, 7);
        late.win(0, 1);
        late.publish();
      }
      live.win(0, 2);

      assertThat(db().cleanup())
          .hasSize(3)
          .anyMatch(note -> note.contains(early.runId()) && note.contains("landed no rows"))
          .anyMatch(note -> note.contains(late.runId()) && note.contains("had landed"))
          .anyMatch(note -> note.contains(live.runId()) && note.contains("still going"));
      assertThat(db().staging()).singleElement().asString().containsIgnoringCase(live.runId());
      assertThat(db().find(made)).isEmpty();
      assertThatThrownBy(early::publish).hasMessageContaining("given up");

      live.publish();
      assertThat(live.settle()).isTrue();
    }
    assertThat(db().rows()).containsExactlyInAnyOrder("1", "2");
    assertThat(db().cleanup()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  void theNextRunRemovesWhatDeadRunsLeftAtItsTargetAndSparesALiveOne(String commit)
      throws Exception {
    SteppedRun<?, ?> dead = start("create", true);
    try (SteppedRun<?, ?> live = start()) {
      try (dead) {
        dead.win(0, 7);
      }
      live.win(0, 2);

      db().csv("n\n1\n").load("commit", commit);

      assertThat(db().staging()).singleElement().asString().containsIgnoringCase(live.runId());
      assertThat(db().query("SELECT detail FROM ladle_runs WHERE run_id = '" + dead.runId() + "'"))
          .containsExactly("abandoned");
      live.publish();
      assertThat(live.settle()).isTrue();
    }
    assertThat(db().rows()).containsExactlyInAnyOrder("1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"atomic", "direct"})
  void updatesThatMatchNoRowAreCountedApart(String commit) throws Exception {
    db().execute(
            "CREATE TABLE $T (id INT PRIMARY KEY, g INT, v VARCHAR(9), CHECK (v <> 'bad'))",
            "INSERT INTO $T VALUES (1, 5, 'a')",
            "INSERT INTO $T VALUES (2, 5, 'b')",
            "INSERT INTO $T VALUES (3, 6, 'c')");

    JobReport byKey =
        db().csv("id,v\n1,a\n2,x\n2,y\n8,z\n8,z\n").load("mode", "update", "commit", commit);
    JobReport byGroup =
        db().csv("g,v\n5,n\n7,n\n6,bad\n")
            .rejecting(1)
            .load("mode", "update", "key", "g", "commit", commit);
    JobReport upsert = db().csv("id,v\n1,n\n4,x\n4,y\n").load("mode", "upsert", "commit", commit);

    assertThat(List.of(byKey, byGroup, upsert))
        .map(report -> List.of(report.rowsWritten(), report.rowsSkipped(), report.rowsRejected()))
        .containsExactly(List.of(3L, 2L, 0L), List.of(1L, 1L, 1L), List.of(3L, 0L, 0L));
    assertThat(db().rows()).containsExactlyInAnyOrder("1|5|n", "2|5|n", "3|6|c", "4|null|y");
  }

  @Test
  void anUpsertMatchesByColumnsWithNoUniqueIndexOnRequest() throws Exception {
    db().execute(
            "CREATE TABLE $T (g INT, v VARCHAR(9))",
            "INSERT INTO $T VALUES (1, 'a')",
            "INSERT INTO $T VALUES (1, 'b')");
    LoadBench.Job job = db().csv("g,v\n1,x\n2,y\n2,z\n");

    assertThatThrownBy(() -> job.load("mode", "upsert", "key", "g"))
        .hasMessageContaining("\"uniqueKey\": false");
    assertThat(job.load("mode", "upsert", "key", "g", "uniqueKey", false).rowsWritten())
        .isEqualTo(3);

    assertThat(db().rows()).containsExactlyInAnyOrder("1|x", "1|x", "2|z");
  }

  @Test
  void cleanupKeepsADeadRunsNewTableOnceItHasRows() throws Exception {
    start("create", true).close();
    db().execute("INSERT INTO $T VALUES (1)");

    assertThat(db().cleanup()).hasSize(1);
    db().execute("INSERT INTO $T VALUES (2)");
    assertThat(db().rows()).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aNewTableThatCannotBeDroppedStillTakesRows() throws Exception {
    try (SteppedRun<?, ?> run = start("create", true, "key", List.of("n"))) {
      String n = dialect().syntax().quote("n");
      db().execute(
              "CREATE TABLE $T_c AS SELECT * FROM $T",
              "ALTER TABLE $T_c ADD FOREIGN KEY (%s) REFERENCES $T (%s)".formatted(n, n));
      assertThat(run.settle()).isFalse();
    }

    db().execute("INSERT INTO $T VALUES (1)");
    assertThat(db().rows()).containsExactly("1");
  }

  /** Starts work, and gives it time to end or to meet a lock. Every timing has the same result. */
  private static Future<Boolean> startAndLetBlock(Callable<Boolean> work) {
    CompletableFuture<Boolean> result = new CompletableFuture<>();
    new Thread(
            () -> {
              try {
                result.complete(work.call());
              } catch (Exception e) {
                result.completeExceptionally(e);
              }
            })
        .start();
    result.exceptionally(e -> false).completeOnTimeout(false, 300, TimeUnit.MILLISECONDS).join();
    return result;
  }
}
