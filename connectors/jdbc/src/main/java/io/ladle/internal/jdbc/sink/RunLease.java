package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.Lease;
import io.ladle.api.dialect.TableName;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.internal.jdbc.JdbcDatabase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Marks a job's runs as alive by row locks, which the server drops if the client dies. */
final class RunLease implements Lease {
  private static final Logger LOG = LoggerFactory.getLogger(RunLease.class);

  private final Link link;
  private final Map<String, RunTable> runs = new LinkedHashMap<>();

  private RunLease(Link link, List<Planned<LoadPlan>> tables) throws SQLException {
    this.link = link;
    for (Planned<LoadPlan> table : tables) {
      runs.put(table.context().runId(), new RunTable(link, table.plan().table()));
    }
  }

  /** Takes the lease, on a connection that outlasts a stop, since runs are settled after that. */
  static RunLease take(JdbcDatabase database, List<Planned<LoadPlan>> tables)
      throws IOException, SQLException {
    Connection connection = database.connect();
    try {
      RunLease lease = new RunLease(Link.of(database, connection), tables);
      Set<TableName> made = new HashSet<>();
      for (RunTable table : lease.runs.values()) {
        if (made.add(table.name())) {
          table.createIfAbsent();
        }
      }
      for (Map.Entry<String, RunTable> run : lease.runs.entrySet()) {
        run.getValue().add(run.getKey(), RunTable.Entry.LEASE, RunTable.LOADS);
      }
      connection.commit();
      for (Map.Entry<String, RunTable> run : lease.runs.entrySet()) {
        run.getValue().lock(run.getKey(), RunTable.Entry.LEASE);
      }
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
      LOG.debug("Cannot renew the lease of the runs {}", runs.keySet(), e);
    }
  }

  @Override
  public void close() {
    try (Connection connection = link.connection()) {
      for (Map.Entry<String, RunTable> run : runs.entrySet()) {
        run.getValue().remove(run.getKey(), RunTable.Entry.LEASE);
      }
      connection.commit();
    } catch (SQLException e) {
      LOG.debug("Cannot remove the lease of the runs {}", runs.keySet(), e);
    }
  }
}
