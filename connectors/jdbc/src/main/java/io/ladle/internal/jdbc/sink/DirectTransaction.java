package io.ladle.internal.jdbc.sink;

import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.connector.TaskContext;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** A task's transaction in the target itself, which is rebuilt if the server rolls it back. */
final class DirectTransaction implements AttemptTransaction {
  /** Plain inserts seldom deadlock, and keeping all their rows would slow each load down. */
  private static final long INSERT_SPOOL_BYTES = 16 << 20;

  private final Link link;
  private final StagingLayout layout;
  private final LoadMode mode;
  private final ChunkLoader loader;
  private final TaskContext context;
  private final Retries retries = new Retries();
  private final Spool spool;

  DirectTransaction(
      Link link, StagingLayout layout, LoadMode mode, ChunkLoader loader, TaskContext context)
      throws IOException, SQLException {
    this.link = link;
    this.layout = layout;
    this.mode = mode;
    this.loader = loader;
    this.context = context;
    begin();
    spool = new Spool(mode.isKeyed() ? Long.MAX_VALUE : INSERT_SPOOL_BYTES);
  }

  private void begin() throws SQLException {
    if (context.allowsRejects()) {
      link.executeAll(link.sql().checkConstraintsAtOnce().stream().toList());
    }
  }

  @Override
  public void note(Chunk chunk) throws IOException {
    spool.add(chunk);
  }

  @Override
  public void rebuild(SQLException error, Chunk spare) throws IOException, SQLException {
    SQLException last = error;
    while (layout.target().transactional()
        && spool.isWhole()
        && link.dialect().connector().isTransient(last)
        && link.recover()
        && retries.again()) {
      try {
        begin();
        loader.forgetSkipped();
        spool.replay(spare, loader.refused(), this::write);
        return;
      } catch (SQLException e) {
        last = e;
      }
    }
    throw last;
  }

  private void write(Chunk chunk) throws IOException, SQLException {
    Optional<String> fault = loader.ready(chunk).run();
    if (fault.isPresent()) {
      loader.sift(chunk, fault.get());
    }
  }

  @Override
  public void commit(Chunk spare) throws IOException, SQLException {
    while (true) {
      boolean committing = false;
      try {
        if (mode.inserts()) {
          link.executeAll(link.sql().afterInserts(layout.load()));
        }
        committing = true;
        link.connection().commit();
        return;
      } catch (SQLException e) {
        if (committing && !link.recover()) {
          throw new UnknownOutcomeException(
              "the connection was lost while task %s committed, so %s has either all of its rows or none; look before you run the job again"
                  .formatted(context.task(), layout.load().table()),
              e);
        }
        rebuild(e, spare);
      }
    }
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
