package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.LeaseGroup;
import io.ladle.api.connector.Retry;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Options;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.api.table.JointSink.Staged;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tasks, all in one process, feed one transaction on one connection. Their rows go straight to
 * the targets or, where they must be applied all together, by way of that session's own tables.
 *
 * @param transactions those that the process has begun, by the id of each table's run
 */
record OneTransactionLoad(JdbcDatabase database, Map<String, SharedTransaction> transactions)
    implements LoadWay {
  private static final Logger LOG = LoggerFactory.getLogger(OneTransactionLoad.class);

  @Override
  public Lease prepare(List<Planned<LoadPlan>> tables) throws IOException {
    Context context = tables.get(0).context();
    context.limitRetry(Retry.RUN);
    LeaseGroup held = new LeaseGroup();
    Lease abandoned = held;
    LoadPlan current = tables.get(0).plan();
    try {
      JdbcSession session = database.open(context);
      held.add(session::close);
      SharedTransaction shared = new SharedTransaction(database, session, tables);
      held.add(shared::end);
      tables.forEach(table -> transactions.put(table.context().runId(), shared));
      Link link = shared.link();
      if (shared.isRecorded()) {
        held.add(RunLease.take(database, tables));
      }
      Cleanup.before(link, LoadPlan.targets(tables));
      for (Planned<LoadPlan> table : tables) {
        current = table.plan();
        String runId = table.context().runId();
        if (shared.isRecorded()) {
          new LoadRun(link, current.table(), runId).start(current);
        } else {
          new LoadRun(link, current.table(), runId).alter(current);
        }
        if (current.way().stages()) {
          Staging.create(link, current, runId);
        }
        if (table.move().isPresent()) {
          new PositionTable(link, current.table()).createIfAbsent();
        }
      }
      abandoned = Lease.NONE;
      return held;
    } catch (SQLException e) {
      throw database.failure(StagedLoad.unprepared(current), e);
    } finally {
      abandoned.close();
    }
  }

  @Override
  public BatchWriter<LoadReceipt> write(
      Options options, LoadPlan plan, Schema schema, TaskContext context) {
    return RisingKeys.watch(
        new FeedingWriter(shared(context), options, plan, schema, context), plan, schema);
  }

  @Override
  public void publish(List<Staged<LoadPlan, LoadReceipt>> tables) throws IOException {
    SharedTransaction shared = shared(tables.get(0).context());
    if (shared.knownOutcome().orElse(false)) {
      return;
    }
    String whole = tables.size() == 1 ? tables.get(0).plan().table().toString() : "the tables";
    String subject = whole;
    try {
      boolean staged = tables.get(0).plan().way().stages();
      for (Staged<LoadPlan, LoadReceipt> table : tables) {
        subject = table.plan().table().toString();
        if (!staged) {
          finish(shared, table);
        }
      }
      subject = whole;
      shared.use(
          () -> {
            if (staged) {
              new TablePublisher(shared.database(), tables).publish(shared.link(), shared::commit);
            } else {
              new Completer(shared.link(), tables).afterRows();
              UserStatements.of(shared.link(), tables).runAfter(tables.get(0).context());
              shared.commit();
            }
            return true;
          });
    } catch (SQLException e) {
      throw shared.database().failure("cannot load " + subject, e);
    }
  }

  private static void finish(SharedTransaction shared, Staged<LoadPlan, LoadReceipt> table)
      throws IOException, SQLException {
    List<LoadReceipt> receipts = new ArrayList<>();
    for (int task = 0; task < table.receipts().size(); task++) {
      receipts.add(FeedingWriter.catchUp(shared, table, task));
    }
    LoadReceipt.reportSkipped(
        new Staged<>(table.options(), table.plan(), receipts, table.context()));
    shared.use(
        () -> {
          Link link = shared.link();
          shared.move(table.plan().table(), table.context().move());
          link.executeAll(link.sql().afterInserts(shared.layout(table.plan()).load()));
          return true;
        });
  }

  @Override
  public boolean settle(LoadPlan plan, Context context) throws IOException {
    SharedTransaction shared = transactions.get(context.runId());
    if (shared == null) {
      // It never began, unless it is an earlier process's, which only an incremental job asks
      // about.
      return plan.incremental() && new StagedLoad(database).settle(plan, context);
    }
    shared.end();
    if (!shared.isRecorded()) {
      return shared.lookUp();
    }
    try {
      return new StagedLoad(database).settle(plan, context);
    } catch (IOException unreachable) {
      Optional<Boolean> known = shared.knownOutcome();
      if (known.isPresent()) {
        LOG.warn("The run's record is left for \"ladle cleanup\": {}", unreachable.getMessage());
      }
      return known.orElseThrow(() -> unreachable);
    }
  }

  private SharedTransaction shared(Context context) {
    SharedTransaction shared = transactions.get(context.runId());
    if (shared == null) {
      throw new LadleException(
          "the load was planned for tasks in one process, and this is another; set \"commit\": \"staged\"");
    }
    return shared;
  }
}
