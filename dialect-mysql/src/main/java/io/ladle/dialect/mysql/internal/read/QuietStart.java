package io.ladle.dialect.mysql.internal.read;

import io.ladle.api.dialect.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Begins snapshots with no lock and no privilege, and checks that nothing committed meanwhile.
 *
 * <p>InnoDB's log moves just before a commit becomes visible, and {@code Handler_commit} soon
 * after. So while both stand still, only a commit that is under way all the while can come between
 * two snapshots. There is none if no other statement is running. If one is, or if a replica's
 * threads may be, the counters must also stand still for a margin before and after: such a commit
 * would have to stall for that long twice, and wake for just the moment between.
 */
final class QuietStart {
  private static final int TRIES = 8;
  private static final Duration MARGIN = Duration.ofMillis(100);
  private static final String RUNNING = "Threads_running";
  private static final String COMMITS = "Handler_commit";
  private static final String STATUS =
      "SHOW GLOBAL STATUS WHERE Variable_name IN ('Threads_running', 'Handler_commit',"
          + " 'Innodb_redo_log_current_lsn', 'Innodb_lsn_current')";

  /** MySQL counts its event scheduler as running. */
  private static final String RUNNING_WHEN_IDLE =
      "SELECT IF(CONCAT(@@read_only) NOT IN ('0', 'OFF'), 0,"
          + " 1 + (@@event_scheduler = 'ON' AND @@version NOT LIKE '%MariaDB%'))";

  private record Look(long commits, Optional<String> log, boolean idle) {
    boolean follows(Look earlier, long ownCommits) {
      return commits == earlier.commits + ownCommits && log.equals(earlier.log);
    }
  }

  private final List<Connection> readers;
  private final Connection first;
  private final int runningWhenIdle;

  QuietStart(List<Connection> readers) throws SQLException {
    this.readers = readers;
    first = readers.get(0);
    runningWhenIdle = Integer.parseInt(Sql.texts(first, RUNNING_WHEN_IDLE).get(0));
  }

  /** Whether the snapshots have begun, and are alike. */
  boolean begin() throws SQLException {
    int margins = 2;
    for (int i = 0; i < TRIES && margins > 0; i++) {
      for (Connection reader : readers) {
        reader.rollback();
      }
      long own = ownCommits();
      Look before = look();
      Duration margin = before.idle() ? Duration.ZERO : MARGIN;
      if (!before.idle()) {
        if (before.log().isEmpty() || !look().follows(before, 0)) {
          continue;
        }
        margins--;
        if (!lookAfter(margin).follows(before, 0)) {
          continue;
        }
      }
      MySqlSnapshotSync.beginSnapshots(readers);
      // The counters are read again once it is known that nothing runs.
      boolean settled = lookAfter(margin).idle() || !before.idle();
      if (settled && before.commits() >= 0 && look().follows(before, ownCommits() - own)) {
        return true;
      }
    }
    return false;
  }

  /** To begin a transaction counts as a commit. */
  private long ownCommits() throws SQLException {
    long commits = 0;
    for (Connection reader : readers) {
      for (long count :
          Sql.rows(reader, "SHOW SESSION STATUS LIKE 'Handler_commit'", row -> row.getLong(2))) {
        commits += count;
      }
    }
    return commits;
  }

  private Look lookAfter(Duration pause) throws SQLException {
    try {
      Thread.sleep(pause.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("stopped while the snapshot began", e);
    }
    return look();
  }

  private Look look() throws SQLException {
    Map<String, String> status = new HashMap<>();
    try (Statement statement = first.createStatement();
        ResultSet rows = statement.executeQuery(STATUS)) {
      while (rows.next()) {
        status.put(rows.getString(1), rows.getString(2));
      }
    }
    String running = status.remove(RUNNING);
    String commits = status.remove(COMMITS);
    return new Look(
        commits == null ? -1 : Long.parseLong(commits),
        status.values().stream().findAny(),
        running != null && Long.parseLong(running) <= runningWhenIdle);
  }
}
