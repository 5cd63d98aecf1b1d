package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.Load;
import io.ladle.api.option.Options;
import io.ladle.api.table.JointSink.Staged;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one task's rows to the job's {@link SharedTransaction}. The task converts and encodes them,
 * so that the connection does nothing but send.
 *
 * <p>Rows {@linkplain WaitingRows wait} for those of earlier tasks if they are few, or if the job
 * sets bad rows aside, since their order then decides which land.
 */
final class FeedingWriter implements BatchWriter<LoadReceipt> {
  private final SharedTransaction shared;
  private final Options options;
  private final LoadPlan plan;
  private final Schema schema;
  private final TaskContext context;
  private @Nullable Mapping mapping;
  private @Nullable Chunk gathered;
  private @Nullable ChunkPipe pipe;

  private record Mapping(BatchConverter converter, StagingLayout layout) {
    boolean passes(@Nullable ChunkPipe pipe) {
      return pipe != null && pipe.takesEncoded() && Passage.fits(converter, layout);
    }
  }

  FeedingWriter(
      SharedTransaction shared,
      Options options,
      LoadPlan plan,
      Schema schema,
      TaskContext context) {
    this.shared = shared;
    this.options = options;
    this.plan = plan;
    this.schema = schema;
    this.context = context;
    shared.waiting().start(context.runId(), context.task());
  }

  @Override
  public Optional<RowEncoding> encoding() {
    return plan.way().stages()
        ? Optional.empty()
        : Passage.encoding(shared.link(), schema, context);
  }

  @Override
  public void write(Batch batch) throws IOException {
    try {
      if (mapping == null) {
        StagingLayout layout = shared.use(() -> shared.layout(plan));
        mapping = new Mapping(new BatchConverter(schema, layout.schema()), layout);
        if (plan.way().stages() || isNext()) {
          stream();
        }
      }
      if (batch.encoded() != null && !mapping.passes(pipe)) {
        Passage.decode(shared.link(), batch);
      }
      Batch converted = mapping.converter().convert(batch, context::reject);
      if (pipe != null) {
        pipe.add(converted, mapping.layout().sourceArray());
      } else {
        gather(converted, mapping);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private boolean isNext() {
    return shared.waiting().isNext(context.runId(), context.task());
  }

  private void gather(Batch batch, Mapping fields) throws IOException, SQLException {
    if (gathered == null) {
      gathered = new Chunk(fields.layout().load(), OptionalLong.empty());
    }
    gathered.add(batch, fields.layout().sourceArray(), 0, batch.size());
    if (!gathered.isFull()) {
      return;
    }
    if (context.allowsRejects() && !isNext() && shared.waiting().hasRoom()) {
      shared.waiting().of(context.runId(), context.task()).add(gathered);
      gathered.clear();
    } else {
      stream();
    }
  }

  /** Writes the rows that have waited, and from now on all others as they come. */
  private void stream() throws IOException, SQLException {
    OptionalLong mark =
        plan.way().stages() ? OptionalLong.of(LoadReceipt.mark(context)) : OptionalLong.empty();
    pipe = open(shared, options, plan, context.runId(), context.task(), mark, context::reject);
    if (gathered != null) {
      try (Spool spool = shared.waiting().take(context.runId(), context.task()).orElse(null)) {
        if (spool == null) {
          pipe.addAll(gathered);
        } else {
          spool.add(gathered);
          spool.replay(gathered, Set.of(), pipe::addAll);
        }
      }
      gathered = null;
    }
  }

  @Override
  public LoadReceipt finish() throws IOException {
    long mark = LoadReceipt.mark(context);
    try {
      if (gathered != null && !isNext()) {
        Spool spool = shared.waiting().of(context.runId(), context.task());
        spool.add(gathered);
        return new LoadReceipt(mark, spool.rows(), 0);
      }
      if (gathered != null) {
        stream();
      }
      if (pipe != null) {
        pipe.flush();
      }
    } catch (SQLException e) {
      throw failure(e);
    }
    shared.waiting().noteWritten(context.runId(), context.task());
    return pipe == null ? new LoadReceipt(mark, 0, 0) : pipe.receipt(mark);
  }

  /** While publishing: writes the rows that a task left waiting, and gives its final receipt. */
  static LoadReceipt catchUp(
      SharedTransaction shared, Staged<LoadPlan, LoadReceipt> table, int task)
      throws IOException, SQLException {
    String runId = table.context().runId();
    LoadReceipt receipt = table.receipts().get(task);
    Optional<Spool> waiting = shared.waiting().take(runId, task);
    if (waiting.isEmpty()) {
      return receipt;
    }
    OptionalLong unmarked = OptionalLong.empty();
    ChunkLoader.Rejects rejects = row -> table.context().reject(task, row);
    try (Spool spool = waiting.get();
        ChunkPipe pipe =
            open(shared, table.options(), table.plan(), runId, task, unmarked, rejects)) {
      Load load = shared.use(() -> shared.layout(table.plan())).load();
      spool.replay(new Chunk(load, unmarked), Set.of(), pipe::addAll);
      pipe.flush();
      return pipe.receipt(receipt.mark());
    }
  }

  private static ChunkPipe open(
      SharedTransaction shared,
      Options options,
      LoadPlan plan,
      String runId,
      int task,
      OptionalLong mark,
      ChunkLoader.Rejects rejects)
      throws IOException, SQLException {
    Link link = shared.link();
    return shared.use(
        () -> {
          StagingLayout layout = shared.layout(plan);
          Load load = mark.isPresent() ? Staging.of(link, layout, runId).load() : layout.load();
          List<Sender> senders =
              List.of(
                  Sender.of(link, load, layout.target(), LoadMode.APPEND, options),
                  Sender.of(link, load, layout.target(), LoadMode.APPEND, options));
          ChunkLoader loader =
              new ChunkLoader(link, shared::use, senders, true, new Chunk(load, mark), rejects);
          return new ChunkPipe(
              () -> new Chunk(load, mark), loader, new AttemptTransaction.Staged(link), task);
        });
  }

  private IOException failure(SQLException error) {
    return shared.database().failure("cannot load " + plan.table(), error);
  }

  /**
   * A chunk that is on its way is left to the job's end, since other tasks share its connection.
   */
  @Override
  public void close() {
    if (pipe != null) {
      pipe.close();
    }
  }
}
