package io.ladle.testkit;

import static io.ladle.testkit.LoadFixture.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.Renaming;
import io.ladle.api.job.JobReport;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The part of the {@link LoadingContract} that every way to load must pass: whatever befalls a job
 * that makes a table or replaces its rows, the table is wholly old or wholly new, and the job says
 * which.
 */
interface InterruptionChecks extends LoadChecks {
  String CONTENT = "SELECT id FROM $T ORDER BY id";
  String DEAD = "the client is dead";
  String INPUT = "id,v\n2,a\n3,b\n";
  List<String> ABSENT = List.of("no table");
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
    RENAME("load, index", "atomic", ""),
    NEW_TABLE("load, index", "atomic", "");

    private final String label;
    private final String commit;
    private final String cause;

    Way(String label, String commit, String cause) {
      this.label = label;
      this.commit = commit;
      this.cause = cause;
    }

    JobReport overwrite(LoadBench.Job job) throws IOException {
      return this == NEW_TABLE
          ? job.load("mode", "overwrite", "create", true, "key", "id", "plainNames", true)
          : job.load("mode", "overwrite", "commit", commit);
    }

    /** Both the ids and the number of the old rows. */
    List<String> old() {
      return this == NEW_TABLE ? ABSENT : List.of("1");
    }
  }

  /** Makes the table, with its old rows, or skips a way that the dialect lacks. */
  private void create(Way way) throws IOException, SQLException {
    Optional<Renaming> renaming = dialect().loading().orElseThrow().renaming();
    assumeTrue(
        switch (way) {
          case STAGING, ONE_TRANSACTION -> true;
          case TEMPORARY_TABLES -> db().hasSessionTables();
          case RENAME -> renaming.orElse(null) instanceof Renaming.Transactional;
          case NEW_TABLE -> renaming.isPresent();
        },
        "the dialect lacks this way");
    if (way != Way.NEW_TABLE) {
      db().execute("CREATE TABLE $T (id INT PRIMARY KEY, v VARCHAR(2000), boss INT)");
    }
    if (!way.cause.isEmpty()) {
      db().execute(way.cause);
    }
    String taken = way.overwrite(db().csv("id,v\n1,a\n")).sink().facts().getOrDefault("way", "");
    // OneTransactionChecks judges the reasons that a dialect gives for staging.
    assumeFalse(way == Way.ONE_TRANSACTION && taken.startsWith("staging"), taken);
    assertThat(taken).startsWith(way.label);
    restore(way);
  }

  private void restore(Way way) throws SQLException {
    if (way != Way.NEW_TABLE) {
      db().execute("DELETE FROM $T", "INSERT INTO $T (id) VALUES (1)");
    } else if (exists()) {
      db().execute("DROP TABLE $T");
    }
  }

  private boolean exists() throws SQLException {
    return db().find(db().table()).isPresent();
  }

  private List<String> read(String query) throws SQLException {
    return exists() ? db().query(query) : ABSENT;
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
      restore(way);
      AtomicInteger left = new AtomicInteger(step);
      Dialect faulty =
          FaultyDialect.of(
              dialect(), call, real -> left.decrementAndGet() == 0 && fault.strike(real));
      Throwable failure = catchThrowable(() -> way.overwrite(db().csv(INPUT).through(faulty)));

      String what = "%s %s, after %s".formatted(call, step, failure);
      assertThat(failure instanceof UnknownOutcomeException).as(what).isFalse();
      assertThat(read(CONTENT)).as(what).isEqualTo(failure == null ? NEW : way.old());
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
    dieAtEachCommit(way, false);
    if (way == Way.NEW_TABLE) {
      // A rename may commit by itself, between two of the client's commits.
      dieAtEachCommit(way, true);
    }
  }

  private void dieAtEachCommit(Way way, boolean afterIt) throws Exception {
    Set<List<String>> seen = new HashSet<>();
    for (int step = 1; ; step++) {
      restore(way);
      AtomicInteger left = new AtomicInteger(step);
      Dialect dying = dyingAtCommit(left, afterIt);
      Throwable failure = catchThrowable(() -> way.overwrite(db().csv(INPUT).through(dying)));
      List<String> content = read(CONTENT);
      assertThat(content).as("commit %s, after %s", step, failure).isIn(way.old(), NEW);
      seen.add(content);
      for (String note : db().cleanup()) {
        assertThat(note).contains(content.equals(NEW) ? "had landed" : "landed no rows");
      }
      assertThat(db().staging()).as("staging after commit %s", step).isEmpty();
      assertThat(read(CONTENT)).isEqualTo(content);
      if (left.get() > 0) {
        break;
      }
    }
    assertThat(seen).containsExactlyInAnyOrder(way.old(), NEW);
  }

  @Test
  default void whereverTheClientDiesLinkedNewTablesAreAllRenamedOrNone() throws Exception {
    assumeTrue(
        dialect().loading().orElseThrow().renaming().orElse(null) instanceof Renaming.Together,
        "the dialect lacks this way");
    db().execute(
            "CREATE TABLE $T_a (id INT PRIMARY KEY)",
            "CREATE TABLE $T_b (ref INT, FOREIGN KEY (ref) REFERENCES $T_a (id))",
            "INSERT INTO $T_a VALUES (1)",
            "INSERT INTO $T_b VALUES (1)");
    boolean landed = false;
    for (int step = 1; !landed; step++) {
      Dialect dying = dyingAtCommit(new AtomicInteger(step), true);
      Throwable failure =
          catchThrowable(
              () ->
                  db().fromTables("$T_?")
                      .through(dying)
                      .load("table", "${table}_to", "create", "full"));
      assertThat(failure).as("step %s", step).hasMessageContaining(DEAD);
      landed = db().find(db().table() + "_a_to").isPresent();
      assertThat(db().find(db().table() + "_b_to").isPresent()).isEqualTo(landed);
      for (String note : db().cleanup()) {
        assertThat(note).contains(landed ? "had landed" : "landed no rows");
      }
      assertThat(db().staging()).as("staging after commit %s", step).isEmpty();
    }
    assertThat(db().query("SELECT ref FROM $T_b_to")).containsExactly("1");
    assertThatThrownBy(() -> db().execute("DELETE FROM $T_a_to")).isInstanceOf(SQLException.class);
  }

  /** The dialect, for a client that dies at the commit which brings a count down to 0. */
  private Dialect dyingAtCommit(AtomicInteger left, boolean afterIt) {
    return mortal(
        () -> left.get() <= 0,
        "commit",
        real -> {
          int before = left.getAndDecrement();
          if (before > 1) {
            return false;
          }
          if (before == 1 && afterIt) {
            real.commit();
          }
          throw new IllegalStateException(DEAD, FaultyDialect.lose(real));
        });
  }

  /** The dialect with a fault, for a client that makes and drops no table once it is dead. */
  private Dialect mortal(BooleanSupplier dead, String call, FaultyDialect.Fault fault) {
    FaultyDialect.Fault silence =
        real -> {
          if (dead.getAsBoolean()) {
            throw new IllegalStateException(DEAD);
          }
          return false;
        };
    return FaultyDialect.of(FaultyDialect.of(dialect(), "createStatement", silence), call, fault);
  }

  @ParameterizedTest
  @EnumSource(names = {"STAGING", "RENAME", "NEW_TABLE"})
  default void theNextRunRemovesTheTableOfAClientThatDiedWhileItWrote(Way way) throws Exception {
    create(way);
    AtomicBoolean dead = new AtomicBoolean();
    Dialect dying =
        mortal(
            dead::get,
            "setSavepoint",
            real -> {
              dead.set(true);
              throw new IllegalStateException(DEAD);
            });
    assertThatThrownBy(() -> way.overwrite(db().csv("id,v\n9,z\n").through(dying)))
        .hasMessageContaining(DEAD);
    assertThat(db().staging()).hasSize(1);
    assertThat(read(CONTENT)).isEqualTo(way.old());

    way.overwrite(db().csv(INPUT));

    assertThat(db().staging()).isEmpty();
    assertThat(read(CONTENT)).isEqualTo(NEW);
  }

  @ParameterizedTest
  @EnumSource
  default void aBadLastRowLeavesTheOldRows(Way way) throws Exception {
    create(way);
    LoadBench.Job job = db().csv(numbered(20, 1219), numbered(2000, 3199) + "20,again\n");

    // Tasks that write to one index side by side may send the later row first.
    String earlier = way == Way.NEW_TABLE ? "|part-0.csv, line 2:" : "";
    assertThatThrownBy(() -> way.overwrite(job))
        .hasMessageFindingMatch("part-1.csv, line 1202" + earlier);
    assertThat(read(CONTENT)).isEqualTo(way.old());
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
                assertThat(exists() ? db().aside(count) : ABSENT).isEqualTo(way.old());
              }
              return false;
            });
    CountDownLatch done = new CountDownLatch(1);
    FutureTask<Boolean> reader =
        new FutureTask<>(
            () -> {
              for (boolean last = false; !last; ) {
                last = done.await(5, TimeUnit.MILLISECONDS);
                seen.add(read(count));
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
    assertThat(seen).containsExactlyInAnyOrder(way.old(), List.of("6000"));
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
    Way rivals = way == Way.STAGING ? Way.RENAME : way;
    FutureTask<JobReport> rival = new FutureTask<>(() -> rivals.overwrite(other));
    new Thread(rival).start();
    way.overwrite(db().csv(INPUT).through(meeting));
    rival.get();

    assertThat(db().query(CONTENT)).isIn(NEW, List.of("3", "4"));
  }

  private Dialect dialect() {
    return fixture().dialect();
  }
}
