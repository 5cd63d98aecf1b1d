package io.ladle.dist.harness;

import io.ladle.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Holds PostgreSQL sessions at a chosen moment: each that calls {@code NAME()} waits until the gate
 * opens. A session whose client has died goes on waiting, and then finishes its statement.
 */
public final class Gate implements AutoCloseable {
  private final Connection holder;
  private final int key;

  /** Creates the function {@code name()}, which returns true, and shuts the gate. */
  public Gate(TestDatabase database, String name) throws SQLException {
    key = name.hashCode() & Integer.MAX_VALUE;
    database.execute(
        """
        CREATE OR REPLACE FUNCTION public.%s() RETURNS boolean LANGUAGE plpgsql AS
        $$ BEGIN PERFORM pg_advisory_xact_lock_shared(%d); RETURN true; END $$
        """
            .formatted(name, key));
    holder = database.connect();
    Sql.number(holder, "SELECT count(*) FROM pg_advisory_lock(" + key + ")");
  }

  /** How many sessions wait here. */
  public long waiting() throws SQLException {
    return Sql.number(
        holder,
        """
        SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
        WHERE locktype = 'advisory' AND objid = %d AND NOT granted AND datname = current_database()
        """
            .formatted(key));
  }

  /** Lets every session through, now and later. */
  public void open() throws SQLException {
    Sql.number(holder, "SELECT count(*) FROM pg_advisory_unlock(" + key + ")");
  }

  @Override
  public void close() throws SQLException {
    holder.close();
  }
}
