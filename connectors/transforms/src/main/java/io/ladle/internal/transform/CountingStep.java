package io.ladle.internal.transform;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.transform.Transform;
import java.io.IOException;

/** A step whose cells count the values that they change, column by column. */
final class CountingStep implements Transform.Step {
  /** Takes the count of one column in one batch, which is not 0. */
  @FunctionalInterface
  interface Report {
    void add(String column, long count, TaskContext context);
  }

  private final Reshaping step;
  private final long[] counts;
  private final Report report;

  CountingStep(Reshaping step, long[] counts, Report report) {
    this.step = step;
    this.counts = counts;
    this.report = report;
  }

  @Override
  public Schema schema() {
    return step.schema();
  }

  @Override
  public boolean keepsRows() {
    return step.keepsRows();
  }

  @Override
  public boolean passesOn(String column) {
    return step.passesOn(column);
  }

  @Override
  public Batch apply(Batch input, TaskContext context) throws IOException {
    Batch result = step.apply(input, context);
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] > 0) {
        report.add(schema().column(i).name(), counts[i], context);
        counts[i] = 0;
      }
    }
    return result;
  }
}
