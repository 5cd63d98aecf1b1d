package io.ladle.internal.jdbc.sink;

import io.ladle.api.dialect.Load;
import io.ladle.api.dialect.Loading;
import io.ladle.api.dialect.TableFitting;
import io.ladle.api.dialect.TableName;
import io.ladle.api.table.JointSink.Staged;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Applies a dialect's {@link TableFitting} to a job's targets, once their values are known. */
record Fitting(Link link, TableFitting dialect, LoadPlan plan, String runId) {
  static void run(JdbcDatabase database, List<Staged<LoadPlan, LoadReceipt>> tables)
      throws IOException {
    Optional<TableFitting> dialect = database.dialect().loading().flatMap(Loading::fitting);
    if (dialect.isEmpty()) {
      return;
    }
    Retries.repeat(tables.get(0).context(), () -> connectAndFit(database, dialect.get(), tables));
  }

  private static void connectAndFit(
      JdbcDatabase database, TableFitting dialect, List<Staged<LoadPlan, LoadReceipt>> tables)
      throws IOException {
    TableName subject = tables.get(0).plan().table();
    try (JdbcSession session = database.open(tables.get(0).context())) {
      Link link = Link.of(database, session.connection());
      for (Staged<LoadPlan, LoadReceipt> table : tables) {
        subject = table.plan().table();
        new Fitting(link, dialect, table.plan(), table.context().runId()).fit();
      }
    } catch (SQLException e) {
      throw database.failure("cannot fit " + subject + " to the loaded values", e);
    }
  }

  private void fit() throws SQLException {
    TableName rows = plan.direct() ? plan.table() : Staging.name(link, plan.table(), runId);
    if (link.find(rows).isEmpty()) {
      // The run has been decided, which publishing reports.
      return;
    }
    StagingLayout layout = StagingLayout.of(link, plan);
    if (plan.creates() && !plan.direct()) {
      narrow(layout.load(), rows);
    }
    if (plan.mode().inserts()) {
      dialect.moveCounters(link.connection(), layout.load(), rows);
    }
  }

  /** Makes the job's new table again, unless someone else has begun to use it. */
  private void narrow(Load load, TableName rows) throws SQLException {
    Map<String, String> types = dialect.narrowerTypes(link.connection(), load, plan.input(), rows);
    if (types.isEmpty() || hasAnotherRun() || !LoadRun.dropIfEmpty(link, plan.table())) {
      return;
    }
    List<String> definitions = new ArrayList<>(plan.definitions());
    types.forEach(
        (name, type) ->
            definitions.set(plan.input().names().indexOf(name), link.quote(name) + " " + type));
    link.createIfAbsent(plan.table(), definitions);
  }

  private boolean hasAnotherRun() throws SQLException {
    RunTable runs = new RunTable(link, plan.table());
    return runs.all().stream()
        .filter(row -> row.is(RunTable.Entry.STARTED) && !row.id().equals(runId))
        .anyMatch(runs::isOfTarget);
  }
}
