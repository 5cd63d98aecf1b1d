package io.ladle.internal.jdbc.source;

import com.google.common.collect.Maps;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.dialect.Table;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import io.ladle.internal.jdbc.increment.IncrementKeys;
import io.ladle.internal.jdbc.mirror.MirroredTable;
import io.ladle.internal.jdbc.mirror.Mirroring;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The one state of the database that a run reads, and what it learns just before and after that.
 */
final class ReadState implements Lease {
  private final JdbcDatabase database;
  private final JdbcSession session;
  private final PlanContext context;
  private final Mirroring mirroring;
  private Lookout lookout = Lookout.NONE;
  private Snapshot snapshot;

  /**
   * A state that is yet to begin. Closing it closes the session.
   *
   * @param partial whether the job has tables that this run leaves out
   */
  ReadState(JdbcDatabase database, JdbcSession session, PlanContext context, boolean partial) {
    this.database = database;
    this.session = session;
    this.context = context;
    mirroring = new Mirroring(database, context, partial);
    snapshot = new Snapshot.Absent(session, "none has been taken");
  }

  /**
   * Takes the snapshot.
   *
   * @param options the job's keys
   * @param sources the keys of each table, or of the query
   */
  void begin(
      ReadSessions sessions,
      Options options,
      Map<Optional<Table>, Options> sources,
      Function<Optional<Table>, Optional<PositionTracker>> positions)
      throws IOException, SQLException {
    List<Mirroring.Member> members = new ArrayList<>();
    sources.forEach(
        (table, keys) ->
            positions
                .apply(table)
                .ifPresent(
                    tracker ->
                        members.add(
                            new Mirroring.Member(table, keys.get(IncrementKeys.GROUP), tracker))));
    mirroring.begin(session.connection(), members);
    lookout =
        Lookout.take(
            database,
            session,
            Maps.filterKeys(sources, table -> mirrored(table).isEmpty()),
            context);
    snapshot =
        new SnapshotTaker(database, sessions, options, context)
            .take(session, sources, mirroring.isLight(sources.size()));
    mirroring.read(session.connection());
  }

  Snapshot snapshot() {
    return snapshot;
  }

  Lookout lookout() {
    return lookout;
  }

  /** A table's part in a mirror that goes on from a position, if it has one. */
  Optional<MirroredTable> mirrored(Optional<Table> table) {
    return mirroring.of(table);
  }

  @Override
  public void renew() throws IOException {
    snapshot.renew();
  }

  @Override
  public void landed(boolean all) {
    mirroring.landed(all);
  }

  @Override
  public void close() throws IOException {
    try (mirroring) {
      snapshot.close();
    }
  }
}
