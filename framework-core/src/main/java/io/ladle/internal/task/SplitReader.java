package io.ladle.internal.task;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchReader;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.merge.AbsentValues;
import io.ladle.api.merge.Removal;
import io.ladle.internal.conceal.ConcealingContext;
import io.ladle.internal.plan.MergePlan;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TransformChain;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split through the job's transforms, and gives the rows the types that the sink takes.
 */
public final class SplitReader implements BatchReader {

  private static final Duration PAUSE = Duration.ofMillis(5);

  private final Attempt attempt;
  private final CountingContext sourceContext;
  private final ConcealingContext concealing;
  private final TransformChain transforms;
  private final BatchConverter converter;
  private final boolean numbersRows;
  private final BatchReader source;
  private final long started = System.nanoTime();
  private long delivered;

  public SplitReader(Attempt attempt) throws IOException {
    this.attempt = attempt;
    Run run = attempt.run();
    run.context().cancellation().check();
    sourceContext = new CountingContext(attempt);
    transforms = run.transforms();
    converter =
        new BatchConverter(
            transforms.schema(), AbsentValues.carry(transforms.schema(), run.plan().sinkSchema()));

    numbersRows = run.locator(attempt.split()).isEmpty();
    concealing = new ConcealingContext(sourceContext, transforms.lineage().atSource());
    source =
        new SlicingReader(
            concealing.guard(() -> run.read(attempt.split(), concealing)), transforms.capacity());
  }

  /** The rows of the split that have been met so far, bad ones included. */
  public long rowsRead() {
    return delivered + sourceContext.rejected();
  }

  @Override
  public void mayEncode(RowEncoding encoding) {
    if (attempt.run().plan().reading().isPlain() && converter.passesAll()) {
      source.mayEncode(encoding);
    }
  }

  @Override
  public @Nullable Batch next() throws IOException {
    while (true) {
      attempt.run().context().cancellation().check();
      Batch read = concealing.guard(() -> Optional.ofNullable(source.next())).orElse(null);
      if (read == null) {
        return null;
      }
      if (numbersRows) {
        for (int row = 0; row < read.size(); row++) {
          read.setPosition(row, delivered + row + 1);
        }
      }
      delivered += read.size();
      keepPace();
      Batch batch = converter.convert(transforms.apply(read, attempt), attempt::reject);
      if (batch.hasDeletes()) {
        requireSinkOfDeletes();
      }
      if (batch.size() > 0) {
        return batch;
      }
    }
  }

  private void requireSinkOfDeletes() throws IOException {
    Run run = attempt.run();
    MergePlan merge = run.plan().merge();
    if (merge == null ? !run.takesDeletes() : merge.removal() == Removal.NONE) {
      throw new LadleException(
          "the source gives deletes, which this sink cannot apply; use one that takes them");
    }
  }

  /** Waits until the rows so far are due. The source then waits too, once its buffers are full. */
  private void keepPace() throws IOException {
    double pace = attempt.run().plan().rules().pace();
    while (pace > 0 && System.nanoTime() - started < delivered / pace * 1e9) {
      attempt.run().context().cancellation().check();
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
