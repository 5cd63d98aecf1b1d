package io.ladle.internal.jdbc.sink;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.ladle.api.dialect.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes what the runs of dead clients left in one schema. */
final class Cleanup {

  private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);

  /** Longer than any process of a run outlives its client. */
  private static final Duration OUTCOMES_KEPT = Duration.ofDays(30);

  /** Longer than a client takes to lock the lease that it has added. */
  private static final Duration LEASES_KEPT = Duration.ofHours(1);

  private final Link link;
  private final RunTable runs;

  Cleanup(Link link, TableName anyTarget) throws SQLException {
    this.link = link;
    runs = new RunTable(link, anyTarget);
  }

  /**
   * Before a load: removes what dead runs left at its targets, as far as the account may. It keeps
   * the targets, which the load's plan counts on, and the outcomes, which others may yet ask for.
   */
  static void before(Link link, List<TableName> targets) {
    try {
      if (!link.loading().canRecordRuns()) {
        return;
      }
      ListMultimap<TableName, RunTable> byTable = ArrayListMultimap.create();
      for (TableName target : targets) {
        RunTable runs = new RunTable(link, target);
        byTable.put(runs.name(), runs);
      }
      for (TableName table : byTable.keySet()) {
        HiddenLeftovers.remove(link, table, targets::contains).forEach(LOG::debug);
        new Cleanup(link, table).sweep(byTable.get(table));
      }
    } catch (SQLException e) {
      LOG.debug("Cannot look for dead runs", e);
    }
    link.recover();
  }

  private void sweep(List<RunTable> targets) throws SQLException {
    for (RunTable.Row row : runs.exists() ? runs.unfinished() : List.<RunTable.Row>of()) {
      if (row.version() == RunTable.VERSION && targets.stream().anyMatch(t -> t.isOfTarget(row))) {
        try {
          if (row.is(RunTable.Entry.STARTED)) {
            LOG.debug("{}", settle(row, true));
          }
          forgetIfOld(row, RunTable.Entry.LEASE, LEASES_KEPT);
        } catch (SQLException e) {
          LOG.debug("Cannot remove what run {} left", row.id(), e);
          link.connection().rollback();
        }
      }
    }
  }

  /** Gives a sentence for each run that it found. */
  List<String> run() throws SQLException {
    List<String> notes = new ArrayList<>(HiddenLeftovers.remove(link, runs.name(), any -> true));
    if (!runs.exists()) {
      return notes;
    }
    for (RunTable.Row row : runs.all()) {
      if (row.is(RunTable.Entry.STARTED)) {
        notes.add(settle(row, false));
      }
    }
    for (RunTable.Row row : runs.all()) {
      if (row.version() == RunTable.VERSION) {
        forgetIfOld(row, RunTable.Entry.LEASE, LEASES_KEPT);
        forgetIfOld(row, RunTable.Entry.OUTCOME, OUTCOMES_KEPT);
      }
    }
    return notes;
  }

  private String settle(RunTable.Row started, boolean keepsTarget) throws SQLException {
    TableName target = new TableName(runs.name().schema(), started.target());
    String subject = "Run " + started.id() + " into " + target;
    if (started.version() != RunTable.VERSION) {
      return subject + " belongs to a newer Ladle, and was left alone.";
    }
    if (runs.isAlive(started.id())) {
      return subject + " is still going, and was left alone.";
    }
    LoadRun run = new LoadRun(link, target, started.id());
    boolean published = run.decide();
    List<String> dropped =
        run.clear(published || keepsTarget, false).stream().map(TableName::toString).toList();
    runs.remove(started.id(), RunTable.Entry.LEASE);
    link.connection().commit();
    return subject
        + (published ? " had landed its rows" : " landed no rows")
        + (dropped.isEmpty() ? "." : "; dropped " + String.join(" and ", dropped) + ".");
  }

  private void forgetIfOld(RunTable.Row row, RunTable.Entry entry, Duration kept)
      throws SQLException {
    if (row.is(entry)
        && row.written().compareTo(RunTable.time(Instant.now().minus(kept))) < 0
        && !runs.isAlive(row.id())) {
      runs.remove(row.id(), entry);
      link.connection().commit();
    }
  }
}
