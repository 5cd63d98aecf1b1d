package io.ladle.internal.jdbc.increment;

import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.internal.jdbc.split.SplitQueries;

/** Passes the rows of one query that a sieve lets through. */
public final class Sieving {
  private final boolean keeps;
  private final boolean keyless;
  private final Fingerprints listed;
  private final Batch passed;

  /** A sieve for batches like the given one. */
  public Sieving(SplitQueries.Sieve sieve, Batch like) {
    keeps = sieve.keeps();
    keyless = !sieve.cursor().isEmpty();
    listed = new Fingerprints(like.schema(), sieve.identity(), sieve.cursor(), sieve.rows());
    passed = new Batch(like.schema(), like.maxValueSize());
  }

  /**
   * At the query's end: how many rows it should have passed, and did not meet.
   *
   * @throws LadleException if they have no key, as the next run would take them for delivered
   */
  public int unmet() {
    if (keeps && keyless && listed.size() > 0) {
      throw new LadleException(
          "the newest rows are no longer as the run first saw them, and have no primary key to know"
              + " them by; run the job again. If it selects a value that differs at each reading,"
              + " such as now(), use the mode upsert or merge with a key");
    }
    return keeps ? listed.size() : 0;
  }

  /** The rows of a batch that pass. */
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
