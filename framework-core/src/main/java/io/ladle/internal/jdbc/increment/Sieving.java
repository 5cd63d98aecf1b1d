package io.ladle.internal.jdbc.increment;

import io.ladle.api.data.Batch;
import io.ladle.internal.jdbc.split.Queries;
import java.util.function.UnaryOperator;

/** Passes the rows of one query that a sieve lets through. */
public final class Sieving implements UnaryOperator<Batch> {
  private final boolean keeps;
  private final Fingerprints listed;
  private final Batch passed;

  /** A sieve for batches like the given one. */
  public Sieving(Queries.Sieve sieve, Batch like) {
    keeps = sieve.keeps();
    listed = new Fingerprints(like.schema(), sieve.identity(), sieve.rows());
    passed = new Batch(like.schema(), like.maxValueSize());
  }

  @Override
  public Batch apply(Batch batch) {
    passed.clear();
    for (int row = 0; row < batch.size(); row++) {
      if (listed.take(batch, row) == keeps) {
        for (int column = 0; column < batch.schema().size(); column++) {
          passed.vector(column).copy(passed.size(), batch.vector(column), row);
        }
        passed.endRow();
      }
    }
    return passed;
  }
}
