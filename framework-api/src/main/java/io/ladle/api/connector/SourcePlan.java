package io.ladle.api.connector;

import io.ladle.api.data.Schema;
import java.util.List;

/**
 * What a source will read.
 *
 * @param <P> the plain data that all tasks share
 * @param <S> the plain data of one split
 * @param schema the rows' columns
 * @param shared what every task needs
 * @param splits at least one split, and one task for each
 * @param explanation what the plan and the report tell the user
 * @param lease what the client holds until the job ends, such as a snapshot
 */
public record SourcePlan<P extends Record, S extends Record>(
    Schema schema, P shared, List<Split<S>> splits, Explanation explanation, Lease lease) {
  public SourcePlan {
    splits = List.copyOf(splits);
    if (splits.isEmpty()) {
      throw new IllegalArgumentException("a plan has at least one split, even for no rows");
    }
  }

  /** A plan that holds nothing open. */
  public static <P extends Record, S extends Record> SourcePlan<P, S> of(
      Schema schema, P shared, List<Split<S>> splits, Explanation explanation) {
    return new SourcePlan<>(schema, shared, splits, explanation, Lease.NONE);
  }

  public SourcePlan<P, S> withLease(Lease held) {
    return new SourcePlan<>(schema, shared, splits, explanation, held);
  }
}
