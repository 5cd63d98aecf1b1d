package io.ladle.internal.task;

import io.ladle.api.LadleException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import io.ladle.internal.plan.Run;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/** Writes one attempt's rows to the sink, and counts them. */
public final class AttemptWriter implements Closeable {

  private final Attempt attempt;
  private final CountingContext context;
  private final BatchWriter<?> sink;
  private final Optional<BadRowKeys> badKeys;
  private long given;

  public AttemptWriter(Attempt attempt) throws IOException {
    this(attempt, false);
  }

  /** A writer that, if the task shuffles its rows on to others, only counts them. */
  public AttemptWriter(Attempt attempt, boolean shuffles) throws IOException {
    this.attempt = attempt;
    context = new CountingContext(attempt);
    badKeys = attempt.gatherBadKeys();
    sink = shuffles ? new Shuffled() : attempt.run().write(context);
  }

  /** An encoding in which the sink takes whole rows. */
  public Optional<RowEncoding> encoding() {
    return sink.encoding();
  }

  public void write(Batch batch) throws IOException {
    given += batch.size();
    sink.write(batch);
    writeBadKeys();
  }

  private void writeBadKeys() throws IOException {
    if (badKeys.isPresent()) {
      badKeys.get().writeTo(sink);
    }
  }

  /** Makes the rows durable and hands in the receipt, once the split has been read whole. */
  public void commit(long rowsRead, WorkFolder work) throws IOException {
    Run run = attempt.run();
    run.context().cancellation().check();
    writeBadKeys();
    String receipt = run.json().write(run.plan().direct() ? land(work) : sink.finish());
    work.offer(attempt.finish(receipt, rowsRead, given - context.rejected()));
  }

  /** A mark with no receipt tells the client that nobody knows whether these rows landed. */
  private Record land(WorkFolder work) throws IOException {
    attempt.ignoreCancellation();
    WorkFolder.Task task = new WorkFolder.Task(attempt.runId(), attempt.task());
    work.markLanding(task);
    try {
      return sink.finish();
    } catch (IOException | LadleException failed) {
      if (!(failed instanceof UnknownOutcomeException)) {
        work.unmarkLanding(task);
      }
      throw failed;
    }
  }

  @Override
  public void close() throws IOException {
    sink.close();
  }

  private record Shuffled() implements BatchWriter<Shuffled> {
    @Override
    public void write(Batch batch) {}

    @Override
    public Shuffled finish() {
      return this;
    }

    @Override
    public void close() {}
  }
}
