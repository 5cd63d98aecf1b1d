package io.ladle.internal.jdbc.sink;

import com.google.common.io.Closer;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.api.table.JointSink.Staged;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tasks, all in one process, leave their rows in local files, and publishing writes those in one
 * transaction. It asks nothing of the database but that transaction, so a commit that has no reply
 * leaves the outcome unknown.
 *
 * @param runs those that the process has begun, by the id of each table's run
 */
record SpooledLoad(JdbcDatabase database, Map<String, Run> runs) implements LoadWay {
  private static final Logger LOG = LoggerFactory.getLogger(SpooledLoad.class);

  private enum State {
    OPEN,
    COMMITTING,
    COMMITTED,
    GIVEN_UP
  }

  /** What the tables of one job share. Whoever writes to the database holds its monitor. */
  static final class Run implements Closeable {
    private record Attempt(String runId, long mark) {}

    private final AtomicReference<State> state = new AtomicReference<>(State.OPEN);
    private final Map<Attempt, SpooledRows> rows = new ConcurrentHashMap<>();
    private final Set<TableName> made = new HashSet<>();

    @Override
    public void close() throws IOException {
      try (Closer all = Closer.create()) {
        rows.values().forEach(all::register);
        rows.clear();
      }
    }
  }

  @Override
  public Lease prepare(List<Planned<LoadPlan>> tables) {
    Run run = new Run();
    for (Planned<LoadPlan> table : tables) {
      if (table.plan().incremental() && tables.stream().allMatch(each -> each.move().isEmpty())) {
        throw new InvalidJobException(
            "$.state",
            "after a crash, nothing could tell this folder whether the rows had landed; remove it, and the position is kept beside the table");
      }
      runs.put(table.context().runId(), run);
    }
    return run::close;
  }

  @Override
  public BatchWriter<LoadReceipt> write(
      Options options, LoadPlan plan, Schema schema, TaskContext context) throws IOException {
    long mark = LoadReceipt.mark(context);
    Run run = run(context);
    SpooledRows rows = new SpooledRows(plan.table(), schema, mark);
    run.rows.put(new Run.Attempt(context.runId(), mark), rows);
    return rows.writer();
  }

  @Override
  public void publish(List<Staged<LoadPlan, LoadReceipt>> tables) throws IOException {
    Run run = run(tables.get(0).context());
    synchronized (run) {
      if (run.state.get() == State.COMMITTED) {
        return;
      }
      requireOpen(run.state.get() == State.OPEN);
      String subject = tables.size() == 1 ? tables.get(0).plan().table().toString() : "the tables";
      try (JdbcSession session = database.open(tables.get(0).context())) {
        Link link = Link.of(database, session.connection());
        for (Staged<LoadPlan, LoadReceipt> table : tables) {
          define(link, table, run);
        }
        UserStatements statements = UserStatements.of(link, tables);
        statements.runAhead();
        statements.runBefore();
        load(link, tables, run);
        statements.runAfter(tables.get(0).context());
        requireOpen(run.state.compareAndSet(State.OPEN, State.COMMITTING));
        commit(link, run);
        statements.runBehind(tables.get(0).context());

      } catch (SQLException e) {
        throw database.failure("cannot load " + subject, e);
      }
    }
  }

  /** Few databases can make a table and fill it in one transaction. */
  private static void define(Link link, Staged<LoadPlan, LoadReceipt> table, Run run)
      throws SQLException {
    LoadPlan plan = table.plan();
    if (plan.creates() && link.find(plan.table()).isEmpty()) {
      if (plan.incremental()) {
        new PositionTable(link, plan.table()).removeVoid();
      }
      link.createIfAbsent(plan.table(), plan.definitions());
      run.made.add(plan.table());
    }
    for (LoadPlan.Addition addition : plan.additions()) {
      link.execute(addition.sql(link, plan.table()));
      link.connection().commit();
    }
    if (plan.incremental()) {
      new PositionTable(link, plan.table()).createIfAbsent();
    }
  }

  private void load(Link link, List<Staged<LoadPlan, LoadReceipt>> tables, Run run)
      throws IOException, SQLException {
    Map<TableName, Staged<LoadPlan, LoadReceipt>> byName = new LinkedHashMap<>();
    Map<TableName, StagingLayout> layouts = new HashMap<>();
    List<ForeignKey> keys = new ArrayList<>();
    for (Staged<LoadPlan, LoadReceipt> table : tables) {
      TableName name = table.plan().table();
      byName.put(name, table);
      layouts.put(name, StagingLayout.of(link, table.plan()));
      if (tables.size() > 1) {
        keys.addAll(ForeignKey.from(link, name));
      }
      if (table.context().move().isPresent()) {
        new PositionTable(link, name).apply(table.context().move().get(), false);
      }
    }
    List<Staged<LoadPlan, LoadReceipt>> ordered =
        LoadOrder.of(byName.keySet(), keys, ForeignKey::deferrable).stream()
            .map(step -> byName.get(step.table()))
            .toList();
    new Emptying(link, new ForeignKeyChecks(link))
        .run(
            ordered.stream()
                .filter(table -> JdbcSinkKeys.empties(table.options()))
                .map(table -> layouts.get(table.plan().table()))
                .toList());
    for (Staged<LoadPlan, LoadReceipt> table : ordered) {
      try {
        send(link, table, Objects.requireNonNull(layouts.get(table.plan().table())), run);
      } catch (SQLException e) {
        throw database.failure("cannot load " + table.plan().table(), e);
      }
    }
  }

  private static void send(
      Link link, Staged<LoadPlan, LoadReceipt> table, StagingLayout layout, Run run)
      throws IOException, SQLException {
    Sender sender = sender(link, layout, table.plan().mode(), table.options());
    List<Long> skipped = new ArrayList<>();
    for (LoadReceipt receipt : table.receipts()) {
      int task = skipped.size();
      SpooledRows rows = run.rows.get(new Run.Attempt(table.context().runId(), receipt.mark()));
      if (rows == null) {
        throw new LadleException(RunTable.GIVEN_UP);
      }
      skipped.add(rows.send(link, layout, sender, row -> table.context().reject(task, row)));
    }
    table.context().skipped(skipped.stream().mapToLong(Long::longValue).sum(), skipped);
  }

  static Sender sender(Link link, StagingLayout layout, LoadMode mode, Options options)
      throws SQLException {
    return mode == LoadMode.UPSERT
        ? CheckedSender.around(link, layout.load(), new MatchingSender(link, layout.load()))
        : Sender.of(link, layout.load(), layout.target(), mode, options);
  }

  private static void commit(Link link, Run run) throws SQLException {
    try {
      link.connection().commit();
      run.state.set(State.COMMITTED);
    } catch (SQLException e) {
      // A refusal on a connection that still answers is itself the reply.
      if (!String.valueOf(e.getSQLState()).matches("08.*|40003") && link.recover()) {
        run.state.set(State.GIVEN_UP);
      }
      throw e;
    }
  }

  private static void requireOpen(boolean open) {
    if (!open) {
      throw new LadleException(RunTable.GIVEN_UP);
    }
  }

  @Override
  public boolean settle(LoadPlan plan, Context context) throws IOException {
    Run run = runs.get(context.runId());
    if (run == null) {
      return false;
    }
    run.state.compareAndSet(State.OPEN, State.GIVEN_UP);
    synchronized (run) {
      if (run.state.get() == State.COMMITTING) {
        throw new IOException("the commit had no reply, and the database keeps no record of it");
      }
      boolean published = run.state.get() == State.COMMITTED;
      if (!published && run.made.remove(plan.table())) {
        dropIfEmpty(plan.table());
      }
      return published;
    }
  }

  /** {@link LoadRun#dropIfEmpty} adds a constraint, which not every database can. */
  private void dropIfEmpty(TableName table) {
    try (Connection connection = database.connect()) {
      Link link = Link.of(database, connection);
      if (link.numbers("SELECT COUNT(*) FROM " + link.quote(table))[0] == 0) {
        link.execute(link.sql().dropTable(table));
        connection.commit();
      }
    } catch (SQLException | IOException | LadleException e) {
      LOG.warn("The new table {} is left: {}", table, e.getMessage());
    }
  }

  private Run run(Context context) {
    Run run = runs.get(context.runId());
    if (run == null) {
      throw new LadleException(
          "the load was planned for tasks in one process, and this is another");
    }
    return run;
  }
}
