package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.dialect.TableName;
import io.ladle.api.dialect.Transactions;
import io.ladle.api.position.Move;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The connection that all the tasks of a job use in turn, and its transaction. That begins at the
 * first use, so a source that is slow to start holds no lock on the targets.
 */
final class SharedTransaction {
  private enum State {
    OPEN,
    COMMITTING,
    COMMITTED,
    GIVEN_UP
  }

  /** How long a server may take to end a transaction whose connection is lost. */
  private static final Duration ENDING = Duration.ofMinutes(2);

  private final JdbcDatabase database;
  private final List<Planned<LoadPlan>> tables;
  private final boolean recorded;
  private final WaitingRows waiting = new WaitingRows();
  private final ReentrantLock lock = new ReentrantLock(true);
  private final AtomicReference<State> state = new AtomicReference<>(State.OPEN);
  private final Map<TableName, StagingLayout> layouts = new HashMap<>();
  private final Set<TableName> moved = new HashSet<>();
  private volatile JdbcSession session;
  private volatile Link link;
  private boolean begun;
  private @Nullable LadleException refusal;
  private volatile String id = "";
  private volatile @Nullable SQLException failure;

  /** Takes a session over, which {@link #end} closes. */
  SharedTransaction(JdbcDatabase database, JdbcSession session, List<Planned<LoadPlan>> tables)
      throws SQLException {
    this.database = database;
    this.session = session;
    // Jobs that share tables must take their locks in one order.
    this.tables =
        tables.stream()
            .sorted(Comparator.comparing(table -> table.plan().table().toString()))
            .toList();
    Link plain = Link.of(database, session.connection());
    LoadPlan any = tables.get(0).plan();
    recorded = RunTable.records(plain, any);
    link = any.way().stages() ? plain.stagingInSession() : plain;
  }

  /** For use before the tasks start, and within {@link #use}. */
  Link link() {
    return link;
  }

  /** The database, which knows why this connection was lost. */
  JdbcDatabase database() {
    return database;
  }

  /** Whether the table of runs records the outcome, and not the server. */
  boolean isRecorded() {
    return recorded;
  }

  WaitingRows waiting() {
    return waiting;
  }

  /**
   * Does some work, when no other thread does. An error may have rolled all earlier work back, so
   * every later call fails with it too.
   */
  <T> T use(ChunkLoader.Work<T> work) throws IOException, SQLException {
    try {
      lock.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while loading");
    }
    try {
      SQLException earlier = failure;
      if (earlier != null) {
        throw earlier;
      }
      if (state.get() != State.OPEN) {
        throw givenUp();
      }
      if (refusal != null) {
        throw refusal;
      }
      if (!begun) {
        try {
          begin();
          begun = true;
        } catch (LadleException e) {
          refusal = e;
          throw e;
        }
      }
      return work.run();
    } catch (SQLException e) {
      failure = e;
      throw e;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Keeps the connection from being idle, unless it is in use. If it is lost, the next use tells.
   */
  void keepAlive() {
    if (lock.tryLock()) {
      try {
        link.isAlive();
      } catch (SQLException e) {
        failure = e;
      } finally {
        lock.unlock();
      }
    }
  }

  /**
   * For a load that has kept nothing on the connection: takes another if it was lost before its
   * first use, so that the tasks' work outlives a restart of the server.
   */
  void reconnectIfLost() throws IOException, SQLException {
    lock.lock();
    try {
      if (begun || state.get() != State.OPEN || link.isAlive()) {
        return;
      }
      session.cancel();
      session.close();
      session = database.open(tables.get(0).context());
      link = Link.of(database, session.connection());
      if (state.get() != State.OPEN) {
        session.close();
      }
    } finally {
      lock.unlock();
    }
  }

  private void begin() throws IOException, SQLException {
    if (tables.get(0).plan().way() != LoadPlan.Way.ONE_TRANSACTION) {
      return;
    }
    for (Planned<LoadPlan> table : tables) {
      LoadPlan plan = table.plan();
      if (plan.mode() == LoadMode.OVERWRITE || (plan.creates() && !recorded)) {
        RunTable.takeTurn(link, plan.table(), recorded);
      }
    }
    List<StagingLayout> full = new ArrayList<>();
    for (Planned<LoadPlan> table : tables) {
      LoadPlan plan = table.plan();
      if (plan.creates() && !recorded && link.find(plan.table()).isEmpty()) {
        link.execute(link.sql().createTable(plan.table(), plan.definitions()));
      } else if (plan.mode() == LoadMode.OVERWRITE) {
        full.add(layout(plan));
      }
      move(plan.table(), table.move());
    }
    UserStatements.ofPlanned(link, tables).runBefore();
    new Emptying(link, new ForeignKeyChecks(link)).run(full);
  }

  /** Within {@link #use}: how the input meets a target, as that was first seen. */
  StagingLayout layout(LoadPlan plan) throws SQLException {
    StagingLayout layout = layouts.get(plan.table());
    if (layout == null) {
      layout = StagingLayout.of(link, plan);
      layouts.put(plan.table(), layout);
    }
    return layout;
  }

  /** Within {@link #use}: moves a target's position, once. */
  void move(TableName table, Optional<Move> move) throws IOException, SQLException {
    if (move.isPresent() && !moved.contains(table)) {
      new PositionTable(link, table).apply(move.get(), false);
      if (recorded) {
        new RunTable(link, table).forgetSettled(move.get().expected());
      }
      moved.add(table);
    }
  }

  /** Within {@link #use}: commits, in a way that can be looked up. */
  void commit() throws SQLException {
    if (recorded) {
      for (Planned<LoadPlan> table : tables) {
        new RunTable(link, table.plan().table()).addPublished(table.context().runId());
      }
    } else {
      id = link.transactions().orElseThrow().id(link.connection());
    }
    if (!state.compareAndSet(State.OPEN, State.COMMITTING)) {
      throw givenUp();
    }
    try {
      link.connection().commit();
      state.set(State.COMMITTED);
    } catch (SQLException e) {
      if (link.loading().isRowFault(e) && !session.isEnded()) {
        state.set(State.OPEN);
      }
      throw e;
    }
  }

  private static LadleException givenUp() {
    return new LadleException(RunTable.GIVEN_UP);
  }

  /** Whether the rows have landed, unless a commit is under way or had no reply. */
  Optional<Boolean> knownOutcome() {
    State now = state.get();
    return now == State.COMMITTING ? Optional.empty() : Optional.of(now == State.COMMITTED);
  }

  /** Bars any later commit, and lets go of the connection. It is safe to repeat. */
  void end() throws IOException {
    state.compareAndSet(State.OPEN, State.GIVEN_UP);
    JdbcSession last = session;
    try (last;
        waiting) {
      if (lock.isLocked() || failure != null || state.get() == State.COMMITTING) {
        // The server may not know that the connection is lost, and would keep its locks.
        last.cancel();
      }
    }
  }

  /** After {@link #end}: asks the server whether a commit that had no reply took effect. */
  boolean lookUp() throws IOException {
    long since = System.nanoTime();
    Retries retries = new Retries();
    while (knownOutcome().isEmpty()) {
      try (Connection other = database.connect()) {
        Transactions server = link.loading().transactions(other).orElseThrow();
        Transactions.Outcome outcome = server.outcome(other, id);
        while (outcome == Transactions.Outcome.OPEN
            && System.nanoTime() - since < ENDING.toNanos()) {
          Retries.pause(100);
          outcome = server.outcome(other, id);
        }
        switch (outcome) {
          case COMMITTED -> state.set(State.COMMITTED);
          case ROLLED_BACK -> state.set(State.GIVEN_UP);
          case OPEN, UNKNOWN -> {}
        }
        break;
      } catch (SQLException | IOException | LadleException e) {
        if (!retries.again()) {
          throw new IOException("cannot ask what became of the commit: " + e.getMessage(), e);
        }
      }
    }
    return knownOutcome()
        .orElseThrow(() -> new IOException("the server cannot tell what became of the commit"));
  }
}
