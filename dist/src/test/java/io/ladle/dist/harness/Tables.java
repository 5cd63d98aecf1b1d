package io.ladle.dist.harness;

import io.ladle.testkit.TestDatabase;
import java.sql.SQLException;
import java.util.List;

/** Reads a test database, and writes the keys of jobs that reach it. */
public record Tables(TestDatabase database) implements AutoCloseable {
  /** A fresh database on {@code postgres}, {@code mysql} or {@code mariadb}. */
  public static Tables on(String server) {
    return new Tables(InProcess.database(server));
  }

  /** The first column of a query's rows. */
  public List<String> query(String sql) throws SQLException {
    return InProcess.column(database.connect(), sql);
  }

  /** The names of its staging tables. */
  public List<String> staging() throws SQLException {
    return query(
        """
        SELECT table_name FROM information_schema.tables
        WHERE table_schema IN ('public', '%s') AND table_name LIKE 'ladle%%' AND table_name <> 'ladle_runs'
        """
            .formatted(database.name()));
  }

  /** A {@code jdbc} source or sink, with further keys as JSON members. */
  public String jdbc(String members) {
    return Jobs.jdbc(database, members);
  }

  @Override
  public void close() {
    database.close();
  }
}
