package io.ladle.internal.jdbc.sink;

import io.ladle.api.LadleException;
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
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Attempts write to a staging table, and one transaction applies the winners' rows. */
record StagedLoad(JdbcDatabase database) implements LoadWay {
  private static final Logger LOG = LoggerFactory.getLogger(StagedLoad.class);

  @Override
  public Lease prepare(List<Planned<LoadPlan>> tables) throws IOException {
    LoadPlan current = tables.get(0).plan();
    Lease abandoned = Lease.NONE;
    try (JdbcSession session = database.open(tables.get(0).context())) {
      Lease lease = RunLease.take(database, tables);
      abandoned = lease;
      Link link = Link.of(database, session.connection());
      Cleanup.before(link, LoadPlan.targets(tables));
      for (Planned<LoadPlan> table : tables) {
        current = table.plan();
        new LoadRun(link, current.table(), table.context().runId()).start(current);
      }
      abandoned = Lease.NONE;
      return lease;
    } catch (SQLException e) {
      throw database.failure(unprepared(current), e);
    } finally {
      abandoned.close();
    }
  }

  static String unprepared(LoadPlan plan) {
    return "cannot make the tables for loading %s (with \"commit\": \"direct\", none of Ladle's is needed)"
        .formatted(plan.table());
  }

  @Override
  public BatchWriter<LoadReceipt> write(
      Options options, LoadPlan plan, Schema schema, TaskContext context) throws IOException {
    TableWriter writer =
        TableWriter.open(
            database,
            options,
            plan,
            schema,
            context,
            link -> {
              StagingLayout layout = StagingLayout.of(link, plan);
              return new TableWriter.Route(
                  layout, Staging.of(link, layout, context.runId()).load());
            });
    return RisingKeys.watch(writer, plan, schema);
  }

  @Override
  public void publish(List<Staged<LoadPlan, LoadReceipt>> tables) throws IOException {
    Fitting.run(database, tables);
    new TablePublisher(database, tables).publish();
  }

  @Override
  public boolean settle(LoadPlan plan, Context context) throws IOException {
    Retries retries = new Retries();
    Optional<Boolean> published = Optional.empty();
    while (true) {
      try (Connection connection = database.connect()) {
        Link link = Link.of(database, connection);
        LoadRun run = new LoadRun(link, plan.table(), context.runId());
        published = Optional.of(run.decide());
        run.clear(
            published.get(),
            !plan.completion().source().isEmpty() && !link.definesInTransactions());
        connection.rollback();
        return published.get();
      } catch (SQLException | IOException | LadleException e) {
        if (published.isPresent()) {
          if (e instanceof SQLException error
              && database.dialect().connector().isTransient(error)
              && retries.again()) {
            continue;
          }
          LOG.warn("Staging is left for \"ladle cleanup\": {}", e.getMessage());
          return published.get();
        }
        if (!retries.again()) {
          throw new IOException(
              "cannot learn whether the rows landed in %s: %s\nOnce the database answers, \"ladle cleanup\" tells, for run %s."
                  .formatted(plan.table(), e.getMessage(), context.runId()),
              e);
        }
      }
    }
  }
}
