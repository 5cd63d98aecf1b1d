package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Load;
import io.ladle.api.option.Options;
import io.ladle.internal.jdbc.JdbcDatabase;
import io.ladle.internal.jdbc.JdbcSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** Writes one attempt's rows in a transaction of its own, to staging or to the target. */
final class TableWriter implements BatchWriter<LoadReceipt> {
  private final JdbcDatabase database;
  private final JdbcSession session;
  private final TaskContext context;
  private final String failure;
  private final BatchConverter converter;
  private final int[] sources;
  private final AttemptTransaction transaction;
  private final ChunkPipe pipe;

  private final Optional<RowEncoding> encoding;

  /**
   * Where an attempt's rows go.
   *
   * @param load the layout's own, or a staging table's
   * @param own the attempt's transaction, if it is neither a direct nor a staged one
   */
  record Route(
      StagingLayout layout, Load load, Optional<Function<ChunkLoader, AttemptTransaction>> own) {
    Route(StagingLayout layout, Load load) {
      this(layout, load, Optional.empty());
    }
  }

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
    sources = layout.sourceArray();
    boolean direct = plan.direct();
    Load load = route.load();
    OptionalLong mark =
        load.staged() ? OptionalLong.of(LoadReceipt.mark(context)) : OptionalLong.empty();
    Sender sender =
        Sender.of(link, load, layout.target(), direct ? plan.mode() : LoadMode.APPEND, options);
    ChunkLoader loader =
        new ChunkLoader(
            link,
            ChunkLoader.Work::run,
            List.of(sender),
            layout.target().transactional(),
            new Chunk(load, mark),
            row -> {
              String reason = row.reason().replace(load.table().name(), plan.table().name());
              context.reject(new BadRow(row.position(), null, reason, row.content()));
            });
    if (route.own().isPresent()) {
      transaction = route.own().get().apply(loader);
    } else if (direct) {
      transaction = new DirectTransaction(link, layout, plan.mode(), loader, context);
    } else {
      transaction = new AttemptTransaction.Staged(link);
    }
    pipe = new ChunkPipe(() -> new Chunk(load, mark), loader, transaction, context.task());
    boolean passes =
        !direct && !load.staged() && sender.takesEncoded() && Passage.fits(converter, layout);
    encoding = passes ? Passage.encoding(link, schema, context) : Optional.empty();
  }

  @Override
  public Optional<RowEncoding> encoding() {
    return encoding;
  }

  @Override
  public void write(Batch batch) throws IOException {
    try {
      pipe.add(converter.convert(batch, context::reject), sources);
    } catch (SQLException e) {
      throw database.failure(failure, e);
    }
  }

  @Override
  public LoadReceipt finish() throws IOException {
    try {
      transaction.commit(pipe.flush());
    } catch (SQLException e) {
      throw database.failure(failure, e);
    }
    return pipe.receipt(LoadReceipt.mark(context));
  }

  @Override
  public void close() throws IOException {
    try (transaction;
        session;
        pipe) {
      if (pipe.isSending()) {
        session.cancel();
      }
    }
  }
}
