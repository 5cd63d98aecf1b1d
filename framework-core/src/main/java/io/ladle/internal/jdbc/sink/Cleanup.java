package io.ladle.internal.jdbc.sink;

import io.ladle.api.dialect.TableName;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Removes what the runs of dead clients left in one schema. */
final class Cleanup {
  /** Longer than any process of a run outlives its client. */
  private static final Duration OUTCOMES_KEPT = Duration.ofDays(30);

  /** Longer than a client takes to lock the lease that it has added. */
  private static final Duration LEASES_KEPT = Duration.ofHours(1);

  private final Link link;
  private final RunTable runs;

  Cleanup(Link link, TableName anyTarget) {
    this.link = link;
    runs = new RunTable(link, anyTarget);
  }

  /** Gives a sentence for each run that it found. */
  List<String> run() throws SQLException {
    List<String> notes = new ArrayList<>();
    if (!runs.exists()) {
      return notes;
    }
    for (RunTable.Row row : runs.all()) {
      if (row.is(RunTable.Entry.STARTED)) {
        notes.add(settle(row));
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

  private String settle(RunTable.Row started) throws SQLException {
    TableName target = new TableName(runs.name().schema(), started.target());
    String subject = "Run " + started.id() + " into " + target;
    if (started.version() != RunTable.VERSION) {
      return subject + " belongs to a newer Ladle, and was left alone.";
    }
    if (runs.isAlive(started.id())) {
      return subject + " is still going, and was left alone.";
    }
    Run run = new Run(link, target, started.id());
    boolean published = run.decide();
    List<String> dropped = run.clear(published).stream().map(TableName::toString).toList();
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
