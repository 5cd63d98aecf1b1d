package io.ladle.internal.program;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Stands for a program's tasks as the source of a plan, so that its sink is planned as any other.
 *
 * @param columns gives the rows' columns from those that the sink expects
 */
record ProgramSource(Function<List<Column>, Schema> columns) implements Source<Blank, Blank> {

  static final String NAME = "program";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "The rows that a hand-written job writes";
  }

  @Override
  public List<Option<?>> options() {
    return List.of();
  }

  @Override
  public Class<Blank> planType() {
    return Blank.class;
  }

  @Override
  public Class<Blank> splitType() {
    return Blank.class;
  }

  @Override
  public SourcePlan<Blank, Blank> plan(Options options, PlanContext context) {
    return new SourcePlan<>(
        columns.apply(context.expected()),
        new Blank(),
        List.of(new Split<>(new Blank(), "", -1)),
        new Explanation("the program", Map.of(), "", List.of()),
        Lease.NONE);
  }

  @Override
  public BatchReader read(
      Options options, Blank plan, Schema schema, Blank split, TaskContext context) {
    throw new IllegalStateException("a program hands its rows over itself");
  }
}
