package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.Lease;
import io.ladle.api.dialect.TableName;
import io.ladle.internal.jdbc.Database;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Marks a run as alive by a row lock, which the server drops if the client dies. */
final class RunLease implements Lease {
  private static final Logger LOG = LoggerFactory.getLogger(RunLease.class);

  private final Link link;
  private final RunTable runs;
  private final String runId;

  private RunLease(Link link, TableName target, String runId) {
    this.link = link;
    this.runId = runId;
    runs = new RunTable(link, target);
  }

  /** Takes the lease, on a connection that outlasts a stop, since the run is settled after that. */
  static RunLease take(Database database, TableName target, String runId)
      throws IOException, SQLException {
    Connection connection = database.connect();
    try {
      RunLease lease = new RunLease(Link.of(database, connection), target, runId);
      lease.runs.createIfAbsent();
      lease.runs.add(runId, RunTable.Entry.LEASE, RunTable.LOADS);
      connection.commit();
      lease.runs.lock(runId, RunTable.Entry.LEASE);
      return lease;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  /**
   * Keeps the connection from being idle. Losing it does not fail the job: at worst a cleanup takes
   * the run for dead and records it as abandoned, and then its publishing fails.
   */
  @Override
  public void renew() {
    try {
      link.isAlive();
    } catch (SQLException e) {
      LOG.debug("Cannot renew the lease of run {}", runId, e);
    }
  }

  @Override
  public void close() {
    try (Connection connection = link.connection()) {
      runs.remove(runId, RunTable.Entry.LEASE);
      connection.commit();
    } catch (SQLException e) {
      LOG.debug("Cannot remove the lease of run {}", runId, e);
    }
  }
}
