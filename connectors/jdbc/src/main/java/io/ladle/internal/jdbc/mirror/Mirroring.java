package io.ladle.internal.jdbc.mirror;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.dialect.ChangeLog;
import io.ladle.api.dialect.Table;
import io.ladle.api.option.Options;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.increment.IncrementKeys;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tables of a run that feed a mirror from a position, and the log that some of them follow. As
 * a lease, it lets the server forget the log once the rows have landed.
 */
public final class Mirroring implements Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Mirroring.class);

  private final JdbcDatabase database;
  private final PlanContext context;
  private final boolean partial;
  private final Map<Optional<Table>, MirroredTable> tables = new LinkedHashMap<>();
  private Optional<LogFollower> follower = Optional.empty();
  private boolean mayHaveLanded;

  /**
   * One of the run's sources.
   *
   * @param keys its {@code incremental}
   */
  public record Member(Optional<Table> table, Options keys, PositionTracker tracker) {}

  /**
   * No tables yet.
   *
   * @param partial whether the job has tables that this run leaves out, and that need the log still
   */
  public Mirroring(JdbcDatabase database, PlanContext context, boolean partial) {
    this.database = database;
    this.context = context;
    this.partial = partial;
  }

  /** Before the snapshot: finds the positions, and readies the log. */
  public void begin(Connection connection, List<Member> members) throws IOException, SQLException {
    ChangedKeys.Budget budget = new ChangedKeys.Budget();
    Map<Table, MirroredTable> followers = new LinkedHashMap<>();
    for (Member member : members) {
      if (member.tracker().mirror().isPresent()) {
        MirroredTable table =
            new MirroredTable(member.table(), member.keys(), member.tracker(), budget);
        tables.put(member.table(), table);
        if (context.rowLimit().isPresent()) {
          table.changes().all("this is a preview");
        } else if (table.followsLog()) {
          followers.put(member.table().orElseThrow(), table);
        }
      } else if (member.keys().get(IncrementKeys.LOG)) {
        throw context.invalid(
            "incremental.log", "tells of deletes too; set the sink's \"mode\" to mirror");
      }
    }
    List<Table> byCursor =
        tables.entrySet().stream()
            .filter(table -> !table.getValue().followsLog())
            .flatMap(table -> table.getKey().stream())
            .toList();
    if (!byCursor.isEmpty() && context.rowLimit().isEmpty()) {
      RecentRows.Moment before = RecentRows.look(database.dialect(), connection, byCursor);
      tables.values().forEach(table -> table.startAt(before));
    }
    if (!followers.isEmpty()) {
      if (database.dialect().changeLog().isEmpty()) {
        throw context.invalid(
            "incremental.log",
            "the dialect %s follows no log; name a \"column\" in its place, or remove \"incremental\""
                .formatted(database.dialect().name()));
      }
      follower = Optional.of(new LogFollower(database, followers, context));
      follower.get().begin();
    }
  }

  /** Whether so few rows are likely to be read that one connection will do. */
  public boolean isLight(int sources) {
    return tables.size() == sources
        && tables.values().stream().allMatch(table -> table.changes().whole().isEmpty());
  }

  /** Once the snapshot is taken, on a connection: reads the log. */
  public void read(Connection snapshot) throws IOException, SQLException {
    if (follower.isPresent()) {
      follower.get().read(snapshot);
    }
  }

  public Optional<MirroredTable> of(Optional<Table> table) {
    return Optional.ofNullable(tables.get(table));
  }

  public static boolean hasLog(Position stored) {
    return MirrorPosition.of(stored).filter(position -> !position.log().isEmpty()).isPresent();
  }

  /** Removes what the server keeps for a job whose positions are gone. */
  public static void forget(JdbcDatabase database, String job, List<Position> positions)
      throws IOException {
    Optional<ChangeLog> log = database.dialect().changeLog();
    if (log.isEmpty()) {
      return;
    }
    Set<String> names = new LinkedHashSet<>(List.of(LogFollower.name(database, job)));
    positions.stream()
        .flatMap(position -> MirrorPosition.of(position).stream())
        .map(MirrorPosition::log)
        .filter(name -> !name.isEmpty())
        .forEach(names::add);
    try (Connection connection = database.connect()) {
      for (String name : names) {
        log.get().drop(connection, name);
      }
    } catch (SQLException e) {
      throw database.failure("cannot drop the job's log, " + String.join(" or ", names), e);
    }
  }

  @Override
  public void landed(boolean all) {
    mayHaveLanded = true;
    if (all && !partial && follower.isPresent()) {
      try {
        follower.get().release();
      } catch (IOException | SQLException | LadleException e) {
        LOG.warn("The source keeps its log until the next run: {}", e.getMessage());
      }
    }
  }

  /** A log that a failed run began would only fill the server's disk. */
  @Override
  public void close() throws IOException {
    if (follower.isPresent()) {
      follower.get().close(!mayHaveLanded);
      follower = Optional.empty();
    }
  }
}
