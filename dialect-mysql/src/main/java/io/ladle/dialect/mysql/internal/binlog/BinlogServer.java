package io.ladle.dialect.mysql.internal.binlog;

import io.ladle.dialect.mysql.internal.sql.MySqlSyntax;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** What a server tells of its binlog in SQL. */
final class BinlogServer {
  private static final int SYNTAX_ERROR = 1064;
  private static final int ACCESS_DENIED = 1227;
  private static final Pattern MAY_REPLICATE =
      Pattern.compile("GRANT (ALL PRIVILEGES|.*REPLICATION (SLAVE|REPLICA)\\b.*) ON \\*\\.\\* .*");
  private static final int LOOKS = 5;

  /**
   * How far the log is visible.
   *
   * @param end the end of the log
   * @param doubtful how many of the last transactions before it may have yet to become visible
   */
  record Horizon(BinlogPosition end, int doubtful) {}

  private final Connection connection;
  private final Map<String, String> settings = new HashMap<>();

  BinlogServer(Connection connection) throws SQLException {
    this.connection = connection;
    for (List<String> row :
        rows(
            "SHOW GLOBAL VARIABLES WHERE Variable_name LIKE 'binlog%' OR Variable_name LIKE 'log%'"
                + " OR Variable_name LIKE '%parallel_workers'"
                + " OR Variable_name IN ('version', 'event_scheduler', 'lower_case_table_names')")) {
      settings.put(row.get(0), row.get(1));
    }
  }

  Connection connection() {
    return connection;
  }

  private String setting(String name) {
    return settings.getOrDefault(name, "");
  }

  private boolean isMariaDb() {
    return setting("version").contains("MariaDB");
  }

  boolean foldsNames() {
    return !setting("lower_case_table_names").equals("0");
  }

  List<String> lacks(Set<String> databases) throws SQLException {
    List<String> lacking = new ArrayList<>();
    boolean logs = setting("log_bin").equals("ON");
    if (!logs) {
      lacking.add(
          "needs the binary log: set log_bin in the server's configuration, and restart it");
    }
    require("binlog_format", "ROW", lacking);
    require("binlog_order_commits", "ON", lacking);
    require("binlog_transaction_compression", "OFF", lacking);
    require("log_bin_compress", "OFF", lacking);
    if (isReplica()) {
      require(
          settings.containsKey("log_replica_updates") ? "log_replica_updates" : "log_slave_updates",
          "ON",
          lacking);
    }
    String grant = "needs a privilege: run GRANT REPLICATION %s ON *.* TO " + account();
    if (rows("SHOW GRANTS").stream()
        .noneMatch(row -> MAY_REPLICATE.matcher(row.get(0)).matches())) {
      lacking.add(grant.replace("%s", "SLAVE"));
    }
    try {
      for (List<String> status : status()) {
        List<String> only = names(status.get(2));
        databases.stream()
            .filter(
                name -> only.isEmpty() ? names(status.get(3)).contains(name) : !only.contains(name))
            .forEach(
                name ->
                    lacking.add(
                        "needs the database %s in the binary log; change binlog_do_db or binlog_ignore_db"
                            .formatted(name)));
      }
    } catch (SQLException e) {
      if (e.getErrorCode() != ACCESS_DENIED) {
        throw e;
      }
      lacking.add(grant.replace("%s", "CLIENT"));
    }
    return lacking;
  }

  private static List<String> names(String list) {
    return list.isEmpty() ? List.of() : List.of(list.split(","));
  }

  private String account() throws SQLException {
    String account = rows("SELECT CURRENT_USER()").get(0).get(0);
    int at = account.lastIndexOf('@');
    MySqlSyntax syntax = new MySqlSyntax();
    return syntax.quote(account.substring(0, at)) + "@" + syntax.quote(account.substring(at + 1));
  }

  private void require(String name, String value, List<String> lacking) {
    if (!settings.getOrDefault(name, value).equals(value)) {
      lacking.add(
          "needs the server's %s to be %s, and it is %s".formatted(name, value, setting(name)));
    }
  }

  /**
   * MariaDB tells this to fewer accounts than may read its log, so there read_only stands for it.
   */
  private boolean isReplica() throws SQLException {
    try {
      return !either("SHOW REPLICA STATUS", "SHOW SLAVE STATUS").isEmpty();
    } catch (SQLException e) {
      if (e.getErrorCode() != ACCESS_DENIED) {
        throw e;
      }
      return !Set.of("0", "OFF").contains(rows("SELECT CONCAT(@@read_only)").get(0).get(0));
    }
  }

  /** The size of each file, by its name. */
  Map<String, Long> files() throws SQLException {
    Map<String, Long> sizes = new HashMap<>();
    rows("SHOW BINARY LOGS").forEach(row -> sizes.put(row.get(0), Long.parseLong(row.get(1))));
    return sizes;
  }

  BinlogPosition end() throws SQLException {
    List<String> status = status().get(0);
    return new BinlogPosition(status.get(0), Long.parseLong(status.get(1)), "");
  }

  private List<List<String>> status() throws SQLException {
    return either("SHOW BINARY LOG STATUS", "SHOW MASTER STATUS");
  }

  /**
   * A transaction is logged before it becomes visible. MariaDB tells where the visible ones end. On
   * MySQL they become visible in the log's order, and each that has yet to keeps a thread running.
   */
  Horizon horizon() throws SQLException {
    if (isMariaDb()) {
      Map<String, String> both = new HashMap<>();
      rows("SHOW STATUS LIKE 'Binlog_snapshot_%'")
          .forEach(row -> both.put(row.get(0).toLowerCase(Locale.ROOT), row.get(1)));
      return new Horizon(
          new BinlogPosition(
              Objects.requireNonNull(both.get("binlog_snapshot_file")),
              Long.parseLong(Objects.requireNonNull(both.get("binlog_snapshot_position"))),
              ""),
          0);
    }
    BinlogPosition end = end();
    int own = setting("event_scheduler").equals("ON") ? 2 : 1;
    int others = Integer.MAX_VALUE;
    for (int i = 0; i < LOOKS && others > 0; i++) {
      String running = rows("SHOW GLOBAL STATUS LIKE 'Threads_running'").get(0).get(1);
      others = Math.min(others, Math.max(0, Integer.parseInt(running) - own));
    }
    String workers =
        settings.getOrDefault("replica_parallel_workers", setting("slave_parallel_workers"));
    int appliers = either("SHOW REPLICA STATUS", "SHOW SLAVE STATUS").size();
    return new Horizon(end, others + appliers * (1 + Integer.parseInt("0" + workers)));
  }

  private List<List<String>> either(String newer, String older) throws SQLException {
    try {
      return rows(isMariaDb() ? older : newer);
    } catch (SQLException e) {
      if (e.getErrorCode() != SYNTAX_ERROR) {
        throw e;
      }
      return rows(older);
    }
  }

  /** A query's rows, in which NULL is the empty text. */
  List<List<String>> rows(String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet found = statement.executeQuery(sql)) {
        while (found.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
            row.add(Objects.requireNonNullElse(found.getString(i), ""));
          }
          rows.add(row);
        }
      }
    }
    return rows;
  }
}
