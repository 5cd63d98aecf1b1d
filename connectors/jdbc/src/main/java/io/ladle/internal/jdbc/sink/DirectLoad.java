package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.Retry;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Options;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.api.table.JointSink.Staged;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each task writes to the target itself, and commits. */
record DirectLoad(JdbcDatabase database) implements LoadWay {
  private static final Logger LOG = LoggerFactory.getLogger(DirectLoad.class);

  @Override
  public Lease prepare(List<Planned<LoadPlan>> tables) throws IOException {
    LoadPlan current = tables.get(0).plan();
    String failure = "cannot prepare " + current.table();
    try (JdbcSession session = database.open(tables.get(0).context())) {
      Link link = Link.of(database, session.connection());
      Cleanup.before(link, LoadPlan.targets(tables));
      List<StagingLayout> full = new ArrayList<>();
      for (Planned<LoadPlan> table : tables) {
        current = table.plan();
        if (current.creates()) {
          failure = "cannot create " + current.table();
          link.createIfAbsent(current.table(), current.definitions());
        } else if (current.mode() == LoadMode.OVERWRITE) {
          full.add(StagingLayout.of(link, current));
        }
      }
      UserStatements statements = UserStatements.ofPlanned(link, tables);
      statements.runAhead();
      statements.runBefore();
      if (full.isEmpty()) {
        if (tables.stream().anyMatch(table -> table.options().has(JdbcSinkKeys.BEFORE))) {
          link.connection().commit();
        }
        return Lease.NONE;
      }
      failure = "cannot empty " + (tables.size() == 1 ? current.table() : "the tables");
      ForeignKeyChecks checks = new ForeignKeyChecks(link);
      new Emptying(link, checks).run(full);
      checks.verify();
      link.connection().commit();
      return Lease.NONE;
    } catch (SQLException e) {
      throw database.failure(failure, e);
    }
  }

  @Override
  public BatchWriter<LoadReceipt> write(
      Options options, LoadPlan plan, Schema schema, TaskContext context) throws IOException {
    return TableWriter.open(
        database,
        options,
        plan,
        schema,
        context,
        link -> {
          StagingLayout layout = StagingLayout.of(link, plan);
          if (!layout.target().transactional()) {
            // Its rows land as they are sent.
            context.limitRetry(Retry.NEVER);
          }
          return new TableWriter.Route(layout, layout.load());
        });
  }

  @Override
  public void publish(List<Staged<LoadPlan, LoadReceipt>> tables) throws IOException {
    Fitting.run(database, tables);
    for (Staged<LoadPlan, LoadReceipt> table : tables) {
      LoadReceipt.reportSkipped(table);
    }
    if (tables.stream().anyMatch(table -> table.options().has(JdbcSinkKeys.AFTER))) {
      runAfter(tables);
    }
  }

  /** The tasks have landed, so only a {@link LadleException} fails the job. */
  private void runAfter(List<Staged<LoadPlan, LoadReceipt>> tables) {
    PublishContext context = tables.get(0).context();
    try (JdbcSession session = database.open(context)) {
      UserStatements statements =
          UserStatements.of(Link.of(database, session.connection()), tables);
      statements.runAfter(context);
      session.connection().commit();
      statements.runBehind(context);
    } catch (IOException | SQLException e) {
      throw new LadleException("cannot run the statements of \"after\": " + e.getMessage(), e);
    }
  }

  @Override
  public boolean settle(LoadPlan plan, Context context) {
    if (plan.creates()) {
      try (Connection connection = database.connect()) {
        LoadRun.dropIfEmpty(Link.of(database, connection), plan.table());
      } catch (SQLException | IOException | LadleException e) {
        LOG.warn("The new table {} is left: {}", plan.table(), e.getMessage());
      }
    }
    return false;
  }
}
