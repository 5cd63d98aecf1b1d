package io.ladle.internal.jdbc.sink;

import com.google.common.base.Throwables;
import io.ladle.api.data.Batch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one task's rows in chunks. A second thread sends each while the task fills the next, so
 * that the server and the source work at once.
 */
final class ChunkPipe implements AutoCloseable {
  private final ChunkLoader loader;
  private final AttemptTransaction transaction;
  private final ExecutorService thread;
  private Chunk filling;
  private Chunk sent;
  private @Nullable Future<Optional<String>> sending;
  private long rows;

  ChunkPipe(Supplier<Chunk> chunks, ChunkLoader loader, AttemptTransaction transaction, int task) {
    this.loader = loader;
    this.transaction = transaction;
    filling = chunks.get();
    sent = chunks.get();
    thread =
        Executors.newSingleThreadExecutor(
            work -> {
              Thread sender = new Thread(work, "ladle-load-" + task);
              sender.setDaemon(true);
              return sender;
            });
  }

  /**
   * Adds a batch's rows.
   *
   * @param sources for each field, the batch's column that fills it
   */
  void add(Batch batch, int[] sources) throws IOException, SQLException {
    filling.add(batch, sources, 0, batch.size());
    if (filling.isFull()) {
      dispatch();
    }
  }

  void addAll(Chunk chunk) throws IOException, SQLException {
    int[] sources = IntStream.range(0, chunk.width()).toArray();
    for (Batch batch : chunk.batches()) {
      add(batch, sources);
    }
  }

  /** Writes all that was added, and gives a chunk that is no longer needed. */
  Chunk flush() throws IOException, SQLException {
    if (filling.rows() > 0) {
      dispatch();
    }
    await();
    return sent;
  }

  /** What has been written. */
  LoadReceipt receipt(long mark) {
    return new LoadReceipt(mark, rows - loader.refused().size(), loader.skipped());
  }

  boolean takesEncoded() {
    return loader.takesEncoded();
  }

  boolean isSending() {
    return sending != null && !sending.isDone();
  }

  private void dispatch() throws IOException, SQLException {
    Chunk full = filling;
    ChunkLoader.Work<Optional<String>> attempt = loader.ready(full);
    await();
    sending = thread.submit(attempt::run);
    filling = sent;
    filling.clear();
    sent = full;
    rows += full.rows();
    transaction.note(full);
  }

  /** Waits for the chunk that is on its way, and deals with whatever went wrong with it. */
  private void await() throws IOException, SQLException {
    try {
      Optional<String> fault = outcome();
      if (fault.isPresent()) {
        loader.sift(sent, fault.get());
      }
    } catch (SQLException e) {
      transaction.rebuild(e, sent);
    }
  }

  private Optional<String> outcome() throws IOException, SQLException {
    if (sending == null) {
      return Optional.empty();
    }
    try {
      Optional<String> fault = sending.get();
      sending = null;
      return fault;
    } catch (ExecutionException e) {
      sending = null;
      Throwable cause = Objects.requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, SQLException.class);
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IOException(cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while loading");
    }
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
