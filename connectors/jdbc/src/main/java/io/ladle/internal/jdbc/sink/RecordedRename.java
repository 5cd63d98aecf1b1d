package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Options;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.api.table.JointSink.Staged;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * As {@link RenamedLoad}, for one new table where a rename commits by itself and so is the commit
 * point. The table of runs says beforehand that it is on its way, which {@link LoadRun#decide}
 * resolves.
 */
record RecordedRename(JdbcDatabase database, HiddenWriters writers) implements LoadWay {
  @Override
  public Lease prepare(List<Planned<LoadPlan>> tables) throws IOException {
    return new StagedLoad(database).prepare(tables);
  }

  @Override
  public BatchWriter<LoadReceipt> write(
      Options options, LoadPlan plan, Schema schema, TaskContext context) throws IOException {
    return writers.open(database, options, plan, schema, context);
  }

  @Override
  public void publish(List<Staged<LoadPlan, LoadReceipt>> tables) throws IOException {
    Staged<LoadPlan, LoadReceipt> table = tables.get(0);
    Retries.repeat(
        table.context(),
        () -> {
          try (JdbcSession session = database.open(table.context())) {
            if (!publish(Link.of(database, session.connection()), table)) {
              throw StagingLayout.setback(table.plan(), RunTable.GIVEN_UP);
            }
          } catch (SQLException e) {
            throw database.failure("cannot load " + table.plan().table(), e);
          }
        });
  }

  /** Gives false if the run has been given up. */
  private static boolean publish(Link link, Staged<LoadPlan, LoadReceipt> table)
      throws IOException, SQLException {
    LoadPlan plan = table.plan();
    String id = table.context().runId();
    RunTable runs = new RunTable(link, plan.table());
    HiddenTable hidden = HiddenTable.of(link, plan, id);
    if (link.find(hidden.name()).isPresent()) {
      hidden.checkCount(hidden.name(), OptionalLong.empty(), table.receipts());
      Optional<RunTable.Row> earlier = runs.claim(id, RunTable.Entry.OUTCOME, RunTable.RENAMING);
      link.connection().commit();
      if (earlier.isEmpty() || earlier.get().detail().equals(RunTable.RENAMING)) {
        boolean renamed = hidden.renaming().rename(link.connection(), hidden.name(), plan.table());
        if (runs.resolve(id, RunTable.PUBLISHED) && !renamed) {
          copy(hidden, table);
        }
        link.connection().commit();
      }
    }
    return new LoadRun(link, plan.table(), id).decide();
  }

  private static void copy(HiddenTable hidden, Staged<LoadPlan, LoadReceipt> table)
      throws IOException, SQLException {
    Link link = hidden.link();
    try {
      if (table.plan().mode() == LoadMode.OVERWRITE) {
        RunTable.takeTurn(link, table.plan().table(), true);
      }
      hidden.copy(table);
    } catch (SQLException e) {
      if (link.loading().isRowFault(e)) {
        throw hidden.refusal(e);
      }
      throw e;
    }
  }

  @Override
  public boolean settle(LoadPlan plan, Context context) throws IOException {
    writers.forget(context);
    return new StagedLoad(database).settle(plan, context);
  }
}
