package io.ladle.internal.jdbc.sink;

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
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * As {@link RenamedLoad}, for new tables where a rename commits by itself and so is the commit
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
    Staged<LoadPlan, LoadReceipt> first = tables.get(0);
    Retries.repeat(
        first.context(),
        () -> {
          try (JdbcSession session = database.open(first.context())) {
            Link link = Link.of(database, session.connection());
            if (complete(link, tables) && announce(link, tables)) {
              rename(link, tables);
            }
            for (Staged<LoadPlan, LoadReceipt> table : tables) {
              if (!new LoadRun(link, table.plan().table(), table.context().runId()).decide()) {
                throw StagingLayout.setback(table.plan(), RunTable.GIVEN_UP);
              }
            }
          } catch (SQLException e) {
            throw database.failure(
                "cannot load " + (tables.size() == 1 ? first.plan().table() : "the tables"), e);
          }
        });
  }

  /** Gives the hidden tables their indexes and keys, unless one is renamed or dropped already. */
  private static boolean complete(Link link, List<Staged<LoadPlan, LoadReceipt>> tables)
      throws IOException, SQLException {
    for (Staged<LoadPlan, LoadReceipt> table : tables) {
      HiddenTable hidden = hidden(link, table);
      if (link.find(hidden.name()).isEmpty()) {
        return false;
      }
      hidden.checkCount(hidden.name(), OptionalLong.empty(), table.receipts());
    }
    new Completer(link, tables).beforeRename();
    return true;
  }

  /** Records that the rename is on its way, unless a run has another outcome. */
  private static boolean announce(Link link, List<Staged<LoadPlan, LoadReceipt>> tables)
      throws SQLException {
    for (Staged<LoadPlan, LoadReceipt> table : tables) {
      Optional<RunTable.Row> earlier =
          new RunTable(link, table.plan().table())
              .claim(table.context().runId(), RunTable.Entry.OUTCOME, RunTable.RENAMING);
      if (earlier.isPresent()) {
        // One transaction records it for all the tables, so the first record speaks for them all.
        link.connection().rollback();
        return earlier.get().detail().equals(RunTable.RENAMING);
      }
    }
    link.connection().commit();
    return true;
  }

  private static void rename(Link link, List<Staged<LoadPlan, LoadReceipt>> tables)
      throws IOException, SQLException {
    Map<TableName, TableName> targets = new LinkedHashMap<>();
    for (Staged<LoadPlan, LoadReceipt> table : tables) {
      targets.put(hidden(link, table).name(), table.plan().table());
    }
    Staged<LoadPlan, LoadReceipt> first = tables.get(0);
    HiddenTable hidden = hidden(link, first);
    boolean renamed =
        hidden.renaming() instanceof Renaming.Together together
            ? together.renameAll(link.connection(), targets)
            : hidden.renaming().rename(link.connection(), hidden.name(), first.plan().table());
    if (!renamed && (tables.size() > 1 || Completer.isAsked(link, first.options()))) {
      throw StagingLayout.setback(
          first.plan(), "one of the job's new tables was made while it ran; run the job again");
    }
    for (Staged<LoadPlan, LoadReceipt> table : tables) {
      RunTable runs = new RunTable(link, table.plan().table());
      if (runs.resolve(table.context().runId(), RunTable.PUBLISHED) && !renamed) {
        copy(hidden, table);
      }
    }
    link.connection().commit();
  }

  private static HiddenTable hidden(Link link, Staged<LoadPlan, LoadReceipt> table)
      throws SQLException {
    return HiddenTable.of(link, table.plan(), table.context().runId());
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
