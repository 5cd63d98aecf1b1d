package io.ladle.dialect.postgres.internal;

import io.ladle.api.dialect.Sql;
import io.ladle.api.dialect.SqlSyntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's replication slot, by which the server keeps the WAL that the job has yet to read. */
record Slot(Connection connection, SqlSyntax syntax, String name) {
  static final String IN_USE = "55006";
  private static final int MOST_WAITS = 100;
  private static final int MOST_HELD_BYTES = 64 << 20;

  /** Servers before 13 have no {@code wal_status}, which is why it is read through JSON. */
  private static final String STATE =
      """
      SELECT confirmed_flush_lsn, active,
        restart_lsn IS NULL OR coalesce(to_jsonb(s) ->> 'wal_status' = 'lost', false)
          OR to_jsonb(s) ->> 'invalidation_reason' IS NOT NULL,
        pg_size_pretty(pg_current_wal_insert_lsn() - restart_lsn)
      FROM pg_replication_slots s WHERE slot_name = %s AND database = current_database()""";

  /**
   * What the server says of it.
   *
   * @param confirmed where its changes start, or null while it is being made
   * @param size the WAL that it holds back
   */
  record State(@Nullable String confirmed, boolean active, boolean lost, @Nullable String size) {}

  Optional<State> state() throws SQLException {
    return Sql.rows(
            connection,
            STATE.formatted(literal()),
            row ->
                new State(row.getString(1), row.getBoolean(2), row.getBoolean(3), row.getString(4)))
        .stream()
        .findFirst();
  }

  /** Its state once no session uses it. That of a run which was killed may linger for a moment. */
  Optional<State> idleState() throws SQLException {
    for (int waits = 0; waits < MOST_WAITS; waits++) {
      Optional<State> state = state();
      if (state.filter(State::active).isEmpty()) {
        return state;
      }
      Sql.execute(connection, "SELECT pg_sleep(0.1)");
    }
    throw new SQLException("another session is using the replication slot " + name, IN_USE);
  }

  /** It waits for the transactions that are open. */
  void create() throws SQLException {
    Sql.execute(
        connection, "SELECT pg_create_logical_replication_slot(" + literal() + ", 'pgoutput')");
  }

  /**
   * Moves it on, but never back. The server frees WAL only up to where the slot stood before, so a
   * second call frees the rest, if that is worth another pass.
   */
  void advance(String position) throws SQLException {
    String advance =
        "SELECT pg_replication_slot_advance(slot_name, %2$s) FROM pg_replication_slots WHERE slot_name = %1$s AND "
            .formatted(literal(), syntax.literal(position));
    Sql.execute(connection, advance + "confirmed_flush_lsn < " + syntax.literal(position));
    Sql.execute(
        connection,
        advance
            + "confirmed_flush_lsn = %s AND confirmed_flush_lsn - restart_lsn > %s"
                .formatted(syntax.literal(position), MOST_HELD_BYTES));
  }

  void drop() throws SQLException {
    String exists = "SELECT slot_name FROM pg_replication_slots WHERE slot_name = " + literal();
    if (!Sql.texts(connection, exists).isEmpty() && idleState().isPresent()) {
      Sql.execute(connection, "SELECT pg_drop_replication_slot(" + literal() + ")");
    }
  }

  String literal() {
    return syntax.literal(name);
  }

  /** A position as a number. */
  static long parse(String position) {
    int slash = position.indexOf('/');
    return Long.parseLong(position, 0, slash, 16) << 32
        | Long.parseLong(position, slash + 1, position.length(), 16);
  }

  static String print(long position) {
    return "%X/%X".formatted(position >>> 32, position & 0xFFFF_FFFFL);
  }
}
