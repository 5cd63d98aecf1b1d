package io.ladle.internal.jdbc.source;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Risk;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.SnapshotSync;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Opens the connections that read, and knows the pools of the snapshots in this process. */
public final class ReadSessions {
  private final Map<String, SessionPool> pools = new ConcurrentHashMap<>();

  /** A connection in auto-commit mode, from which the database hides no row unless allowed to. */
  static JdbcSession open(JdbcDatabase database, Context context) throws IOException {
    JdbcSession session = database.open(context);
    try {
      if (!context.allows(Risk.ROW_SECURITY)) {
        database.dialect().connector().refuseRowSecurity(session.connection());
      }
      return session;
    } catch (SQLException e) {
      session.close();
      throw database.failure("cannot set up the session", e);
    }
  }

  void add(String token, SessionPool pool) {
    pools.put(token, pool);
  }

  void remove(String token) {
    pools.remove(token);
  }

  /** A connection for a task, in a transaction that sees the plan's snapshot if it has one. */
  Loan borrow(JdbcDatabase database, ReadPlan plan, TaskContext context) throws IOException {
    String token = plan.access().token();
    if (plan.access().way() == ReadPlan.Way.KEPT) {
      if (context.attempt() > 0) {
        throw new LadleException(
            "the task that read all tables at one moment was lost, and another would see a later"
                + " state of the database; run the job again");
      }
      if (!pools.containsKey(token)) {
        // It ends with the container, which runs this one task.
        add(token, new SessionPool(List.of(begin(database, plan, context))));
      }
      return pool(token).borrow(true, context);
    }
    return join(database, plan, context);
  }

  /** Tells the plan's pool, if it has one here, that a task has read its split. */
  void noteRead(ReadPlan plan) throws IOException {
    SessionPool pool = pools.get(plan.access().token());
    if (pool != null) {
      pool.noteRead();
    }
  }

  /** As {@link #borrow}, for a plan of one table, also on the client. */
  Loan join(JdbcDatabase database, ReadPlan plan, Context context) throws IOException {
    ReadPlan.Access access = plan.access();
    return switch (access.way()) {
      case OWN, JOIN, KEPT -> Loan.of(begin(database, plan, context));
      case ANY -> pool(access.token()).borrow(false, context);
      case FIRST -> pool(access.token()).borrow(true, context);
    };
  }

  private SessionPool pool(String token) throws IOException {
    SessionPool pool = pools.get(token);
    if (pool == null) {
      throw SessionPool.lost(null);
    }
    return pool;
  }

  private static JdbcSession begin(JdbcDatabase database, ReadPlan plan, Context context)
      throws IOException {
    Dialect dialect = database.dialect();
    JdbcSession session = open(database, context);
    boolean begun = false;
    try {
      session.beginReading();
      ReadPlan.Access access = plan.access();
      Optional<SnapshotSync> sync = dialect.snapshotSync();
      if (access.way() == ReadPlan.Way.JOIN) {
        dialect.snapshots().orElseThrow().join(session.connection(), access.token(), plan.tables());
      } else if (sync.isPresent()) {
        sync.get()
            .begin(
                List.of(session.connection()),
                new SnapshotSync.Scope(List.of(), Map.of(), List.of(), Optional::empty));
      }
      begun = true;
      return session;
    } catch (SQLException e) {
      throw database.failure("cannot read " + plan.subject(), e);
    } finally {
      if (!begun) {
        session.close();
      }
    }
  }
}
