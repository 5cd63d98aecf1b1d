package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Renaming;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.api.table.JointSink.Staged;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Load, index, rename: tasks write to {@linkplain HiddenTable hidden tables}, and one transaction
 * turns those into the targets. It is open from the start, as the sign that the run is alive. Where
 * a rename turns out to be impossible, as when something has come to depend on the old table, it
 * copies the rows.
 *
 * @param transactions those that the process has begun, by the id of each table's run
 */
record RenamedLoad(
    JdbcDatabase database, Map<String, SharedTransaction> transactions, HiddenWriters writers)
    implements LoadWay {
  private static final Logger LOG = LoggerFactory.getLogger(RenamedLoad.class);

  @Override
  public Lease prepare(List<Planned<LoadPlan>> tables) throws IOException {
    Context context = tables.get(0).context();
    LoadPlan current = tables.get(0).plan();
    JdbcSession kept = database.open(context);
    boolean prepared = false;
    try (JdbcSession session = database.open(context)) {
      SharedTransaction shared = new SharedTransaction(database, kept, tables);
      tables.forEach(table -> transactions.put(table.context().runId(), shared));
      Link link = Link.of(database, session.connection());
      Cleanup.before(link, LoadPlan.targets(tables));
      for (Planned<LoadPlan> table : tables) {
        current = table.plan();
        HiddenTable hidden = HiddenTable.of(link, current, table.context().runId());
        if (!renaming(link).hold(kept.connection(), hidden.name())) {
          throw StagingLayout.setback(
              current, "another run has this one's lock; run the job again");
        }
        hidden.create();
      }
      // The server keeps the last query's snapshot until the next, and that would hold up vacuum.
      shared.keepAlive();
      prepared = true;
      return lease(shared);
    } catch (SQLException e) {
      throw database.failure("cannot make a table for loading " + current.table(), e);
    } finally {
      if (!prepared) {
        kept.close();
      }
    }
  }

  private static Lease lease(SharedTransaction shared) {
    return new Lease() {
      @Override
      public void renew() {
        shared.keepAlive();
      }

      @Override
      public void close() throws IOException {
        shared.end();
      }
    };
  }

  @Override
  public BatchWriter<LoadReceipt> write(
      Options options, LoadPlan plan, Schema schema, TaskContext context) throws IOException {
    return writers.open(database, options, plan, schema, context);
  }

  @Override
  public void publish(List<Staged<LoadPlan, LoadReceipt>> tables) throws IOException {
    SharedTransaction shared =
        Objects.requireNonNull(transactions.get(tables.get(0).context().runId()));
    if (shared.knownOutcome().orElse(false)) {
      return;
    }
    // Jobs that share tables must take their locks in one order.
    List<Staged<LoadPlan, LoadReceipt>> ordered =
        tables.stream()
            .sorted(Comparator.comparing(table -> table.plan().table().toString()))
            .toList();
    try {
      shared.reconnectIfLost();
      shared.use(
          () -> {
            for (Staged<LoadPlan, LoadReceipt> table : ordered) {
              publish(shared.link(), table);
            }
            new Completer(shared.link(), ordered).afterRows();
            UserStatements.of(shared.link(), ordered).runAfter(ordered.get(0).context());
            shared.commit();
            return true;
          });
    } catch (SQLException e) {
      throw shared
          .database()
          .failure(
              "cannot load " + (tables.size() == 1 ? tables.get(0).plan().table() : "the tables"),
              e);
    }
  }

  private void publish(Link link, Staged<LoadPlan, LoadReceipt> table)
      throws IOException, SQLException {
    LoadPlan plan = table.plan();
    HiddenTable hidden = HiddenTable.of(link, plan, table.context().runId());
    // A new connection does not hold the name yet. Whoever else does can only drop the table.
    renaming(link).hold(link.connection(), hidden.name());
    hidden.find();
    RunTable.takeTurn(link, plan.table(), false);
    try {
      if (plan.creates() ? rename(hidden, table) : replace(hidden, table)) {
        return;
      }
      if (plan.creates() && link.find(plan.table()).isEmpty()) {
        link.execute(link.sql().createTable(plan.table(), plan.definitions()));
      }
      hidden.copy(table);
      HiddenLeftovers.note(hidden, RunTable.PUBLISHED);
    } catch (SQLException e) {
      if (!link.loading().isRowFault(e) || !link.recover()) {
        throw e;
      }
      KeySpool.search(
          link, writers.keys(table.context()), table.options(), plan.table(), table.context());
      throw hidden.refusal(e);
    }
  }

  private static boolean rename(HiddenTable hidden, Staged<LoadPlan, LoadReceipt> table)
      throws SQLException {
    Link link = hidden.link();
    TableName target = table.plan().table();
    List<String> key = hidden.deferredKey();
    boolean renamed = renaming(link).rename(link.connection(), hidden.name(), target);
    OptionalLong rows =
        renamed && !key.isEmpty()
            ? renaming(link).buildKey(link.connection(), target, key)
            : OptionalLong.empty();
    hidden.checkCount(renamed ? target : hidden.name(), rows, table.receipts());
    return renamed;
  }

  private static boolean replace(HiddenTable hidden, Staged<LoadPlan, LoadReceipt> table)
      throws SQLException {
    Link link = hidden.link();
    TableName target = table.plan().table();
    hidden.checkCount(hidden.name(), OptionalLong.empty(), table.receipts());
    return link.find(target).isPresent()
        && renaming(link).replace(link.connection(), hidden.name(), target, hidden.deferredKey());
  }

  private static Renaming.Transactional renaming(Link link) {
    return (Renaming.Transactional) link.loading().renaming().orElseThrow();
  }

  @Override
  public boolean settle(LoadPlan plan, Context context) throws IOException {
    writers.forget(context);
    boolean published = new OneTransactionLoad(database, transactions).settle(plan, context);
    Retries retries = new Retries();
    while (true) {
      try (Connection connection = database.connect()) {
        Link link = Link.of(database, connection);
        LoadRun.dropIfPresent(link, Staging.name(link, plan.table(), context.runId()));
        return published;
      } catch (SQLException | IOException | LadleException e) {
        if (!(e instanceof SQLException error
            && database.dialect().connector().isTransient(error)
            && retries.again())) {
          LOG.warn("A hidden table may be left for \"ladle cleanup\": {}", e.getMessage());
          return published;
        }
      }
    }
  }
}
