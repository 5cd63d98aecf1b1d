package io.ladle.testkit;

import static io.ladle.testkit.LoadFixture.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.job.JobReport;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The part of the {@link LoadingContract} that every way to load must pass: whatever befalls a job
 * that replaces a table's rows, the table is wholly old or wholly new, and the job says which.
 */
interface InterruptionChecks extends LoadChecks {
  String CONTENT = "SELECT id FROM $T ORDER BY id";
  String INPUT = "id,v\n2,a\n3,b\n";
  List<String> OLD = List.of("1");
  List<String> NEW = List.of("2", "3");

  /** A way, by the start of its name in a report, and what makes a job take it. */
  enum Way {
    STAGING("staging", "staged", ""),
    ONE_TRANSACTION(
        "one transaction",
        "atomic",
        "CREATE TABLE $T_c (ref INT, FOREIGN KEY (ref) REFERENCES $T (id))"),
    TEMPORARY_TABLES(
        "staging in temporary",
        "atomic",
        "ALTER TABLE $T ADD FOREIGN KEY (boss) REFERENCES $T (id)"),
    RENAME("load, index", "atomic", "");

    private final String label;
    private final String commit;
    private final String cause;

    Way(String label, String commit, String cause) {
      this.label = label;
      this.commit = commit;
      this.cause = cause;
    }

    JobReport overwrite(LoadBench.Job job) throws IOException {
      return job.load("mode", "overwrite", "commit", commit);
    }
  }

  /** Makes the table, with its old rows, or skips a way that the dialect lacks. */
  private void create(Way way) throws IOException, SQLException {
    db().execute("CREATE TABLE $T (id INT PRIMARY KEY, v VARCHAR(2000), boss INT)");
    if (!way.cause.isEmpty()) {
      db().execute(way.cause);
    }
    String taken = way.overwrite(db().csv("id,v\n1,a\n")).sink().facts().getOrDefault("way", "");
    assumeTrue(taken.startsWith(way.label), taken);
  }

  private void restore() throws SQLException {
    db().execute("DELETE FROM $T", "INSERT INTO $T (id) VALUES (1)");
  }

  @ParameterizedTest
  @EnumSource
  default void whicheverReplyIsLostTheJobEndsAsItsTableDoes(Way way) throws Exception {
    create(way);
    Set<Boolean> outcomes =
        strikeEach(
            way,
            "commit",
            real -> {
              real.commit();
              throw FaultyDialect.lose(real);
            });
    assertThat(outcomes).as("a commit that arrived is found").contains(true);
  }

  @ParameterizedTest
  @EnumSource
  default void whereverTheServerEndsASessionTheJobEndsAsItsTableDoes(Way way) throws Exception {
    create(way);
    for (String call : List.of("setSavepoint", "commit")) {
      FaultyDialect.Fault kill =
          real -> {
            if (!db().endSession(real)) {
              throw FaultyDialect.lose(real);
            }
            return false;
          };
      assertThat(strikeEach(way, call, kill)).isNotEmpty();
    }
  }

  /** Runs a job for each call of a method, with a fault at just that one. Tells which succeeded. */
  private Set<Boolean> strikeEach(Way way, String call, FaultyDialect.Fault fault)
      throws Exception {
    Set<Boolean> outcomes = new HashSet<>();
    for (int step = 1; ; step++) {
      restore();
      AtomicInteger left = new AtomicInteger(step);
      Dialect faulty =
          FaultyDialect.of(
              dialect(), call, real -> left.decrementAndGet() == 0 && fault.strike(real));
      Throwable failure = catchThrowable(() -> way.overwrite(db().csv(INPUT).through(faulty)));

      String what = "%s %s, after %s".formatted(call, step, failure);
      assertThat(failure instanceof UnknownOutcomeException).as(what).isFalse();
      assertThat(db().query(CONTENT)).as(what).isEqualTo(failure == null ? NEW : OLD);
      assertThat(db().staging()).as(what).isEmpty();
      if (left.get() > 0) {
        assertThat(failure).isNull();
        return outcomes;
      }
      outcomes.add(failure == null);
    }
  }

  @ParameterizedTest
  @EnumSource
  default void whereverTheClientDiesTheTableIsWhollyOldOrNewAndCleanupTellsWhich(Way way)
      throws Exception {
    create(way);
    Set<List<String>> seen = new HashSet<>();
    for (int step = 1; ; step++) {
      restore();
      AtomicInteger left = new AtomicInteger(step);
      Dialect dying =
          FaultyDialect.of(
              dialect(),
              "commit",
              real -> {
                if (left.decrementAndGet() > 0) {
                  return false;
                }
                throw new IllegalStateException("the client is dead", FaultyDialect.lose(real));
              });
      Throwable failure = catchThrowable(() -> way.overwrite(db().csv(INPUT).through(dying)));

      List<String> content = db().query(CONTENT);
      assertThat(content).as("commit %s, after %s", step, failure).isIn(OLD, NEW);
      seen.add(content);
      for (String note : db().cleanup()) {
        assertThat(note).contains(content.equals(NEW) ? "had landed" : "landed no rows");
      }
      assertThat(db().staging()).as("staging after commit %s", step).isEmpty();
      assertThat(db().query(CONTENT)).isEqualTo(content);
      if (left.get() > 0) {
        break;
      }
    }
    assertThat(seen).containsExactlyInAnyOrder(OLD, NEW);
  }

  @ParameterizedTest
  @EnumSource
  default void aBadLastRowLeavesTheOldRows(Way way) throws Exception {
    create(way);
    LoadBench.Job job = db().csv(numbered(20, 1219), numbered(2000, 3199) + "20,again\n");

    assertThatThrownBy(() -> way.overwrite(job)).hasMessageContainingAll("part-1.csv", "line 1202");
    assertThat(db().query(CONTENT)).isEqualTo(OLD);
  }

  @ParameterizedTest
  @EnumSource
  default void aReaderSeesOnlyOldRowsOrNewAndIsNotKeptWaitingByTheTasks(Way way) throws Exception {
    create(way);
    String count = "SELECT COUNT(*) FROM $T";
    Set<List<String>> seen = ConcurrentHashMap.newKeySet();
    AtomicInteger statements = new AtomicInteger();
    Dialect watched =
        FaultyDialect.of(
            dialect(),
            "setSavepoint",
            real -> {
              // The load cannot go on until this reader has its answer.
              if (statements.incrementAndGet() <= 4) {
                assertThat(db().aside(count)).containsExactly("1");
              }
              return false;
            });
    CountDownLatch done = new CountDownLatch(1);
    FutureTask<Boolean> reader =
        new FutureTask<>(
            () -> {
              for (boolean last = false; !last; ) {
                last = done.await(5, TimeUnit.MILLISECONDS);
                seen.add(db().query(count));
              }
              return true;
            });
    new Thread(reader).start();
    try {
      way.overwrite(db().csv(LoadFixture.wide(10_000), LoadFixture.wide(20_000)).through(watched));
    } finally {
      done.countDown();
      reader.get();
    }

    assertThat(statements.get()).isGreaterThanOrEqualTo(4);
    assertThat(seen).containsExactlyInAnyOrder(List.of("1"), List.of("6000"));
  }

  @ParameterizedTest
  @EnumSource
  default void ofTwoLoadsAtOnceOneReplacesTheOthersRowsWhole(Way way) throws Exception {
    create(way);
    CyclicBarrier bothWriting = new CyclicBarrier(2);
    Dialect meeting =
        FaultyDialect.of(
            dialect(),
            "setSavepoint",
            real -> {
              try {
                bothWriting.await(500, TimeUnit.MILLISECONDS);
              } catch (InterruptedException | BrokenBarrierException | TimeoutException inTurn) {
                // The other waits for this one's end. Every timing has the same result.
              }
              return false;
            });
    LoadBench.Job other = db().csv("id,v\n3,c\n4,d\n").through(meeting);
    FutureTask<JobReport> rival = new FutureTask<>(() -> Way.ONE_TRANSACTION.overwrite(other));
    new Thread(rival).start();
    way.overwrite(db().csv(INPUT).through(meeting));
    rival.get();

    assertThat(db().query(CONTENT)).isIn(NEW, List.of("3", "4"));
  }

  private Dialect dialect() {
    return fixture().dialect();
  }
}
