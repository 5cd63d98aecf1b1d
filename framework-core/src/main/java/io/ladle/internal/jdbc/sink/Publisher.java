package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.PublishContext;
import io.ladle.internal.jdbc.Database;
import io.ladle.internal.jdbc.Session;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Applies a run's staged rows and records its outcome, in one transaction. A try that fails in a
 * way that may pass is repeated, and the record tells the next whether its commit took effect.
 */
final class Publisher {
  /** How closely a try looks at the rows. */
  private enum Care {
    ALL_AT_ONCE,
    SIFT,
    SIFT_WITH_DEFERRED_CONSTRAINTS
  }

  private final Database database;
  private final LoadPlan plan;
  private final List<Receipt> receipts;
  private final PublishContext context;
  private Care care = Care.ALL_AT_ONCE;

  Publisher(Database database, LoadPlan plan, List<Receipt> receipts, PublishContext context) {
    this.database = database;
    this.plan = plan;
    this.receipts = receipts;
    this.context = context;
  }

  void publish() throws IOException {
    Retries retries = new Retries();
    AtomicBoolean stopped = new AtomicBoolean();
    Closeable watch = context.onCancel(() -> stopped.set(true));
    try (watch) {
      while (true) {
        try {
          connectAndPublish();
          return;
        } catch (IOException e) {
          if (stopped.get() || !retries.again()) {
            throw e;
          }
        }
      }
    }
  }

  private void connectAndPublish() throws IOException {
    try (Session session = database.open(context)) {
      Link link = Link.of(database, session.connection());
      boolean done = false;
      while (!done) {
        done = !claim(link) || apply(link);
      }
    } catch (SQLException e) {
      throw database.failure("cannot load " + plan.table(), e);
    }
  }

  /** Starts the transaction with the record of its success, unless the rows have landed already. */
  private boolean claim(Link link) throws SQLException {
    Optional<RunTable.Row> earlier =
        new RunTable(link, plan.table())
            .claim(context.runId(), RunTable.Entry.OUTCOME, RunTable.PUBLISHED);
    if (earlier.isPresent() && !earlier.get().detail().equals(RunTable.PUBLISHED)) {
      throw Layout.refusal(
          plan, "the run was given up, by its client or by \"ladle cleanup\"; run the job again");
    }
    return earlier.isEmpty();
  }

  /** Ends the transaction: true if it committed, false if a try with more care should follow. */
  private boolean apply(Link link) throws IOException, SQLException {
    context.forgetRejects();
    Layout layout = Layout.of(link, plan);
    StagedRows rows = new StagedRows(link, layout, plan.mode(), receipts, context.runId());
    if (plan.mode() != Mode.APPEND) {
      RunTable runs = new RunTable(link, plan.table());
      runs.lock(runs.turn(), RunTable.Entry.TURN);
    }
    if (plan.mode() == Mode.OVERWRITE) {
      Emptying.run(link, layout);
    }
    if (care == Care.SIFT_WITH_DEFERRED_CONSTRAINTS) {
      link.executeAll(link.sql().checkConstraintsAtOnce().stream().toList());
    }
    Care next = Care.SIFT;
    try {
      if (care == Care.ALL_AT_ONCE) {
        rows.apply();
      } else {
        rows.sift(context);
      }
      if (plan.mode().inserts()) {
        link.executeAll(link.sql().afterInserts(layout.load()));
      }
      next = Care.SIFT_WITH_DEFERRED_CONSTRAINTS;
      link.connection().commit();
      return true;
    } catch (SQLException e) {
      if (next.compareTo(care) <= 0 || !link.loading().isRowFault(e) || !link.recover()) {
        throw e;
      }
      care = next;
      rows.index();
      return false;
    }
  }
}
