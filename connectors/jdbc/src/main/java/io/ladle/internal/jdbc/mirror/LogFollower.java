package io.ladle.internal.jdbc.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.Problem;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.Table;
import io.ladle.api.dialect.TableName;
import io.ladle.api.mirror.MirrorTarget;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run's reading of a database's log, for all the tables that follow it. */
final class LogFollower {
  private static final Logger LOG = LoggerFactory.getLogger(LogFollower.class);

  /** Long enough for the transactions of a busy database to pass. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final Duration PAUSE = Duration.ofMillis(20);

  private final JdbcDatabase database;
  private final ChangeLog log;
  private final Map<Table, MirroredTable> tables;
  private final boolean runs;
  private final String name;

  /** The logs that the tables' stored positions name. */
  private final List<String> former;

  private final JdbcSession side;
  private final Map<Table, String> stamps = new LinkedHashMap<>();
  private final Map<Table, List<String>> pending = new HashMap<>();
  private ChangeLog.@Nullable Reader reader;
  private boolean created;
  private String next = "";

  LogFollower(JdbcDatabase database, Map<Table, MirroredTable> tables, PlanContext context)
      throws IOException {
    this.database = database;
    this.tables = tables;
    log = database.dialect().changeLog().orElseThrow();
    MirrorTarget target = tables.values().iterator().next().target();
    runs = target.runs();
    former =
        tables.values().stream()
            .flatMap(table -> table.stored().stream())
            .map(MirrorPosition::log)
            .filter(stored -> !stored.isEmpty())
            .distinct()
            .toList();
    // A job keeps its log when it is renamed or edited. It has a younger one too, under its present
    // name, if a table that was added to it has run by itself.
    String present = name(database, target.job());
    name = former.stream().filter(stored -> !stored.equals(present)).findFirst().orElse(present);
    side = database.open(context);
  }

  static String name(JdbcDatabase database, String job) {
    return "ladle_"
        + Hashing.sha256().hashString(database.address() + job, UTF_8).toString().substring(0, 16);
  }

  /** Before the snapshot is taken. */
  void begin() throws SQLException {
    ChangeLog.Reader opened =
        log.open(side.connection(), name, List.copyOf(tables.keySet()), database.stallTimeout());
    reader = opened;
    List<String> lacking = opened.lacks();
    if (!lacking.isEmpty()) {
      throw new InvalidJobException(
          lacking.stream().map(what -> new Problem("$.source.incremental.log", what)).toList());
    }
    for (String at : new LinkedHashSet<>(positions(tables.keySet()).values())) {
      Optional<String> loss = opened.loss(at);
      if (loss.isPresent()) {
        throw lost(loss.get());
      }
    }
    created = runs && opened.subscribe();
    for (Map.Entry<Table, MirroredTable> table : tables.entrySet()) {
      Optional<String> obstacle = opened.obstacle(table.getKey());
      if (obstacle.isPresent()) {
        table.getValue().changes().all(obstacle.get());
      } else {
        stamps.put(table.getKey(), opened.stamp(table.getKey()));
      }
    }
    settle(opened);
    if (runs) {
      opened.beforeSnapshot();
    }
  }

  /** Finds the tables that cannot go on from their positions, and what their next run waits for. */
  private void settle(ChangeLog.Reader opened) throws SQLException {
    for (Map.Entry<Table, String> now : stamps.entrySet()) {
      MirroredTable table = of(now.getKey());
      Optional<MirrorPosition> start = startOf(table);
      if (start.isEmpty() || !start.get().stamp().equals(now.getValue())) {
        table
            .changes()
            .all(
                start.isEmpty()
                    ? "the table is new to the log"
                    : "the table was emptied, rewritten or altered");
        pending.put(now.getKey(), runs ? List.copyOf(opened.writers()) : List.of());
      } else if (!start.get().pending().isEmpty()) {
        table.changes().all("a transaction was open when the table joined the log");
        pending.put(now.getKey(), start.get().pending());
      }
    }
    long started = System.nanoTime();
    while (runs && pending.values().stream().anyMatch(open -> !open.isEmpty())) {
      Set<String> still = opened.writers();
      pending.replaceAll((table, open) -> open.stream().filter(still::contains).toList());
      if (System.nanoTime() - started > PATIENCE.toNanos()) {
        return;
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }

  private Optional<MirrorPosition> startOf(MirroredTable table) {
    return table.start().filter(start -> start.log().equals(name) && !start.at().isEmpty());
  }

  private Map<TableName, String> positions(Collection<Table> some) {
    Map<TableName, String> from = new LinkedHashMap<>();
    some.forEach(
        table -> startOf(of(table)).ifPresent(start -> from.put(table.name(), start.at())));
    return from;
  }

  private MirroredTable of(Table table) {
    return Objects.requireNonNull(tables.get(table));
  }

  /** Once the snapshot is taken. */
  void read(Connection snapshot) throws IOException, SQLException {
    ChangeLog.Reader opened = Objects.requireNonNull(reader);
    Map<TableName, ChangedKeys> changes = new HashMap<>();
    List<Table> wanted = new ArrayList<>();
    for (Map.Entry<Table, String> before : stamps.entrySet()) {
      Table table = before.getKey();
      ChangedKeys own = of(table).changes();
      if (own.whole().isEmpty() && !opened.stamp(table).equals(before.getValue())) {
        own.all("the table was emptied, rewritten or altered");
      }
      if (own.whole().isEmpty()) {
        changes.put(table.name(), own);
        wanted.add(table);
      }
    }
    String description = opened.describe();
    try {
      next = runs ? opened.read(snapshot, positions(wanted), new Gathering(changes)) : "";
    } catch (ChangeLog.LostException e) {
      throw lost(String.valueOf(e.getMessage()));
    }
    side.close();
    tables.forEach(
        (table, mirrored) ->
            mirrored.moveTo(
                new MirroredTable.LogPlace(
                    name,
                    stamps.containsKey(table) ? next : "",
                    stamps.getOrDefault(table, ""),
                    pending.getOrDefault(table, List.of())),
                description));
  }

  private static LadleException lost(String reason) {
    return new LadleException(
        reason
            + ", so the changes since the last run are not known. Run the job once with --full-refresh, which reads all rows and starts the log anew");
  }

  /** Once all the job's tables have landed, and so no position names another log. */
  void release() throws IOException, SQLException {
    if (log.isKeptForJobs()) {
      try (Connection connection = database.connect()) {
        for (String other : former) {
          if (!other.equals(name)) {
            log.drop(connection, other);
          }
        }
        log.release(connection, name, next);
      }
    }
  }

  void close(boolean failed) throws IOException {
    side.close();
    if (failed && created && !hasRivalLanded()) {
      try (Connection connection = database.connect()) {
        log.drop(connection, name);
      } catch (IOException | SQLException | LadleException e) {
        LOG.warn(
            "The source keeps its log for {} until \"ladle state --reset\": {}",
            name,
            e.getMessage());
      }
    }
  }

  /** A run of the same job that began after this one goes on with the log that this one made. */
  private boolean hasRivalLanded() {
    try {
      for (MirroredTable table : tables.values()) {
        if (table.hasMoved()) {
          return true;
        }
      }
    } catch (IOException | LadleException unreachable) {
      // A log that nobody reads would fill the disk, and one that is lost only asks for a refresh.
      return false;
    }
    return false;
  }

  private record Gathering(Map<TableName, ChangedKeys> tables) implements ChangeLog.Listener {
    @Override
    public void key(TableName table, List<String> values) {
      of(table).add(values);
    }

    @Override
    public void cascade(TableName table, List<String> columns) {
      of(table).suspect(columns);
    }

    @Override
    public void all(TableName table, String reason) {
      of(table).all(reason);
    }

    private ChangedKeys of(TableName table) {
      return Objects.requireNonNull(tables.get(table));
    }
  }
}
