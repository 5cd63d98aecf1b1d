package io.ladle.internal.jdbc.sink;

import com.google.common.base.Throwables;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Load;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Writes one attempt's rows in one transaction, to staging or to the target. A second thread sends
 * each chunk while the task fills the next, so that the server and the source work at once.
 */
final class TableWriter implements BatchWriter<LoadReceipt> {
  private final JdbcDatabase database;
  private final JdbcSession session;
  private final TaskContext context;
  private final String failure;
  private final BatchConverter converter;
  private final int[] sources;
  private final ChunkLoader loader;
  private final AttemptTransaction transaction;
  private final ExecutorService thread;
  private Chunk filling;
  private Chunk sent;
  private @Nullable Future<Optional<String>> sending;
  private long rows;

  /**
   * Where an attempt's rows go.
   *
   * @param load the layout's own, or a staging table's
   */
  record Route(StagingLayout layout, Load load) {}

  /** Finds the route, on the attempt's connection. */
  @FunctionalInterface
  interface Router {
    Route find(Link link) throws SQLException;
  }

  /** Starts an attempt, on a connection of its own. */
  static TableWriter open(
      JdbcDatabase database,
      Options options,
      LoadPlan plan,
      Schema schema,
      TaskContext context,
      Router router)
      throws IOException {
    JdbcSession session = database.open(context);
    boolean started = false;
    try {
      TableWriter writer =
          new TableWriter(database, session, options, plan, schema, context, router);
      started = true;
      return writer;
    } catch (SQLException e) {
      throw database.failure("cannot load " + plan.table(), e);
    } finally {
      if (!started) {
        session.close();
      }
    }
  }

  private TableWriter(
      JdbcDatabase database,
      JdbcSession session,
      Options options,
      LoadPlan plan,
      Schema schema,
      TaskContext context,
      Router router)
      throws IOException, SQLException {
    this.database = database;
    this.session = session;
    this.context = context;
    failure = "cannot load " + plan.table();
    Link link = Link.of(database, session.connection());
    Route route = router.find(link);
    StagingLayout layout = route.layout();
    // It has work only for a table that the job made, whose exact types the plan could not know.
    converter = new BatchConverter(schema, layout.schema());
    sources = layout.sources().stream().mapToInt(Integer::intValue).toArray();
    boolean direct = plan.direct();
    Load load = route.load();
    OptionalLong mark =
        load.staged() ? OptionalLong.of(LoadReceipt.mark(context)) : OptionalLong.empty();
    Sender sender =
        Sender.of(link, load, layout.target(), direct ? plan.mode() : LoadMode.APPEND, options);
    filling = new Chunk(load, mark);
    sent = new Chunk(load, mark);
    loader =
        new ChunkLoader(
            link, sender, layout.target().transactional(), new Chunk(load, mark), context);
    transaction =
        direct
            ? new DirectTransaction(link, layout, plan.mode(), loader, context)
            : new AttemptTransaction.Staged(link);
    thread = Executors.newSingleThreadExecutor(this::newThread);
  }

  private Thread newThread(Runnable work) {
    Thread sender = new Thread(work, "ladle-load-" + context.task());
    sender.setDaemon(true);
    return sender;
  }

  @Override
  public void write(Batch batch) throws IOException {
    Batch converted = converter.convert(batch, context::reject);
    filling.add(converted, sources, 0, converted.size());
    if (filling.isFull()) {
      dispatch();
    }
  }

  @Override
  public LoadReceipt finish() throws IOException {
    if (filling.rows() > 0) {
      dispatch();
    }
    await();
    try {
      transaction.commit(sent);
    } catch (SQLException e) {
      throw database.failure(failure, e);
    }
    return new LoadReceipt(
        LoadReceipt.mark(context), rows - loader.refused().size(), loader.skipped());
  }

  private void dispatch() throws IOException {
    await();
    Chunk full = filling;
    filling = sent;
    filling.clear();
    sent = full;
    rows += full.rows();
    sending = thread.submit(() -> loader.attempt(full));
    transaction.note(full);
  }

  /** Waits for the chunk that is on its way, and deals with whatever went wrong with it. */
  private void await() throws IOException {
    try {
      try {
        Optional<String> fault = outcome();
        if (fault.isPresent()) {
          loader.sift(sent, fault.get());
        }
      } catch (SQLException e) {
        transaction.rebuild(e, sent);
      }
    } catch (SQLException e) {
      throw database.failure(failure, e);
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
      Throwables.throwIfUnchecked(cause);
      throw new IOException(cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while loading");
    }
  }

  @Override
  public void close() throws IOException {
    try (transaction;
        session) {
      if (sending != null && !sending.isDone()) {
        session.cancel();
      }
      thread.shutdown();
    }
  }
}
