package io.ladle.internal.program;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.util.List;
import java.util.function.Function;

/**
 * Stands for a program's own tasks in a plan, so that the source that they read or the sink that
 * they write is planned as any other. It moves no rows.
 *
 * @param columns gives the columns that the program writes, from those that the sink expects
 */
record ProgramStandIn(Function<List<Column>, Schema> columns)
    implements Source<ProgramStandIn.None, ProgramStandIn.None>,
        Sink<ProgramStandIn.None, ProgramStandIn.None> {

  /** Its plan, its split and its receipt. */
  record None() {}

  static final String NAME = "program";

  private static final Explanation PLAIN = Explanation.of("the program", "");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "The tasks of a hand-written job";
  }

  @Override
  public List<Option<?>> options() {
    return List.of();
  }

  @Override
  public Class<None> planType() {
    return None.class;
  }

  @Override
  public Class<None> splitType() {
    return None.class;
  }

  @Override
  public Class<None> receiptType() {
    return None.class;
  }

  @Override
  public SourcePlan<None, None> plan(Options options, PlanContext context) {
    List<Split<None>> splits = List.of(new Split<>(new None(), "", -1));
    return SourcePlan.of(columns.apply(context.expected()), new None(), splits, PLAIN);
  }

  @Override
  public SinkPlan<None> plan(Options options, Schema input, PlanContext context) {
    return new SinkPlan<>(input, new None(), PLAIN);
  }

  @Override
  public BatchReader read(Options options, None plan, Schema schema, None split, TaskContext task) {
    throw onlyPlans();
  }

  @Override
  public Lease prepare(Options options, None plan, Context context) {
    throw onlyPlans();
  }

  @Override
  public BatchWriter<None> write(Options options, None plan, Schema schema, TaskContext task) {
    throw onlyPlans();
  }

  @Override
  public void publish(Options options, None plan, List<None> receipts, PublishContext context) {
    throw onlyPlans();
  }

  @Override
  public boolean settle(Options options, None plan, Context context) {
    throw onlyPlans();
  }

  private static IllegalStateException onlyPlans() {
    return new IllegalStateException("a program moves its rows itself");
  }
}
