package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.Retry;
import io.ladle.api.connector.TaskContext;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/**
 * An attempt's transaction in a {@link HiddenTable}. Its rows carry no mark, so a task may try
 * again only until it commits.
 *
 * @param keys where the rows' keys are noted, if the table does not check them yet
 */
record HiddenTransaction(
    Link link,
    ChunkLoader loader,
    TaskContext context,
    HiddenWriters writers,
    Optional<KeySpool> keys)
    implements AttemptTransaction {

  @Override
  public void note(Chunk chunk) {
    keys.ifPresent(spool -> spool.add(chunk));
  }

  /**
   * Tasks deadlock only if each has a key of the other's. With this one's earlier rows gone, the
   * same chunk waits for the other task, and then tells which row it is.
   */
  @Override
  public void rebuild(SQLException error, Chunk failed) throws IOException, SQLException {
    if (link.dialect().connector().isTransient(error) && link.recover()) {
      Optional<String> fault = loader.ready(failed).run();
      if (fault.isPresent()) {
        loader.sift(failed, fault.get());
      }
    }
    throw error;
  }

  @Override
  public void commit(Chunk spare) throws SQLException {
    writers.committing(context, keys);
    try {
      link.connection().commit();
    } catch (SQLException e) {
      context.limitRetry(Retry.RUN);
      throw e;
    }
  }

  @Override
  public void close() {
    if (!writers.hasCommitted(context)) {
      keys.ifPresent(KeySpool::close);
    }
  }
}
