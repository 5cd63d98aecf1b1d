package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.BadRow;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.data.ValueException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Writes chunks in one transaction, and sets aside the rows that the table refuses. */
final class ChunkLoader {
  /** Takes a row that the table refuses, or throws. */
  @FunctionalInterface
  interface Rejects {
    void add(BadRow row) throws IOException;
  }

  /** Statements that nothing may come between. */
  @FunctionalInterface
  interface Work<T> {
    T run() throws IOException, SQLException;
  }

  /** Lets work at the connection when that is free. */
  interface Access {
    <T> T use(Work<T> work) throws IOException, SQLException;
  }

  private final Link link;
  private final RowSearch search;
  private final Access access;
  private final List<Sender> senders;
  private final boolean transactional;
  private final Chunk part;
  private final Rejects rejects;
  private final Set<Long> refused = new HashSet<>();
  private int next;
  private long skipped;

  /**
   * A loader.
   *
   * @param senders one, which encodes rows as it sends them; or two, of which one encodes a chunk
   *     ahead while the other sends
   * @param part an empty chunk for its own use
   */
  ChunkLoader(
      Link link,
      Access access,
      List<Sender> senders,
      boolean transactional,
      Chunk part,
      Rejects rejects) {
    this.link = link;
    search = new RowSearch(link);
    this.access = access;
    this.senders = senders;
    this.transactional = transactional;
    this.part = part;
    this.rejects = rejects;
  }

  /**
   * On the task's thread, while the chunk before may be on its way.
   *
   * @return what, on any thread, writes the whole chunk, or else none of it and tells what was
   *     wrong
   */
  Work<Optional<String>> ready(Chunk chunk) throws SQLException {
    Sender sender = senders.get(next);
    next = (next + 1) % senders.size();
    Sender.Sending sending;
    try {
      // A third copy of very large values would cost more memory than it saves time.
      sending =
          senders.size() > 1 && !chunk.isOversized()
              ? sender.encode(chunk.batches())
              : () -> sender.send(chunk.batches());
    } catch (ValueException e) {
      return () -> Optional.of(String.valueOf(e.getMessage()));
    }
    return () -> access.use(() -> attempt(() -> skipped += sending.run()));
  }

  private Optional<String> attempt(RowSearch.Work work) throws SQLException {
    if (transactional) {
      return search.attempt(work);
    }
    work.run();
    return Optional.empty();
  }

  /** On the task's thread: writes the good rows of a chunk whose attempt failed. */
  void sift(Chunk chunk, String fault) throws IOException, SQLException {
    RowSearch.Rows rows =
        new RowSearch.Rows() {
          @Override
          public void write(long first, long last) throws SQLException {
            part.fill(chunk, (int) first, (int) last);
            skipped += senders.get(next).send(part.batches());
          }

          @Override
          public void refuse(long row, String reason) throws IOException {
            part.fill(chunk, (int) row, (int) row);
            Batch batch = part.batches().get(0);
            Passage.decode(link, batch);
            refused.add(batch.position(0));
            rejects.add(new BadRow(batch.position(0), null, reason, text(batch)));
          }
        };
    access.use(
        () -> {
          search.narrow(rows, 0, chunk.rows() - 1, fault);
          return true;
        });
  }

  boolean takesEncoded() {
    return senders.get(0).takesEncoded();
  }

  /** The number of the transaction's rows that changed nothing in the table. */
  long skipped() {
    return skipped;
  }

  /** After a rollback, before the rows are written again. */
  void forgetSkipped() {
    skipped = 0;
  }

  /** The positions of the rows that have been set aside. */
  Set<Long> refused() {
    return refused;
  }

  /** The first row's values, without the marks of staging. */
  private String text(Batch batch) {
    Batch values =
        new Batch(
            new Schema(batch.schema().columns().subList(0, part.width()), List.of()),
            Long.MAX_VALUE);
    for (int i = 0; i < part.width(); i++) {
      values.vector(i).copy(0, batch.vector(i), 0);
    }
    return values.text(0);
  }
}
