package io.ladle.internal.task;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.data.Batch;
import io.ladle.internal.convert.BatchConverter;
import io.ladle.internal.plan.PlannedSource;
import io.ladle.internal.plan.TransformChain;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split through the job's transforms, and gives the rows the types that the sink takes.
 */
public final class SplitReader implements BatchReader {

  private final Attempt attempt;
  private final CountingContext sourceContext;
  private final TransformChain transforms;
  private final BatchConverter converter;
  private final boolean numbersRows;
  private final BatchReader source;
  private long delivered;

  public SplitReader(Attempt attempt) throws IOException {
    this.attempt = attempt;
    Run run = attempt.run();
    run.context().cancellation().check();
    sourceContext = new CountingContext(attempt);
    transforms =
        new TransformChain(run.job().transforms(), run.job().read(), run.setting(), run.secrets());
    converter = new BatchConverter(transforms.schema(), run.job().written());
    PlannedSource<?, ?> planned = run.source();
    numbersRows = planned.locator(attempt.split()).isEmpty();
    source = planned.read(attempt.split(), sourceContext);
  }

  /** The rows of the split that have been met so far, bad ones included. */
  public long rowsRead() {
    return delivered + sourceContext.rejected();
  }

  @Override
  public @Nullable Batch next() throws IOException {
    while (true) {
      attempt.run().context().cancellation().check();
      Batch read = source.next();
      if (read == null) {
        return null;
      }
      if (numbersRows) {
        for (int row = 0; row < read.size(); row++) {
          read.setPosition(row, delivered + row + 1);
        }
      }
      delivered += read.size();
      Batch batch = converter.convert(transforms.apply(read, attempt), attempt::reject);
      if (batch.size() > 0) {
        return batch;
      }
    }
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
