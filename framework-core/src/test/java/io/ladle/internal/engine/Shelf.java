package io.ladle.internal.engine;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** A sink that keeps numbers in memory, and fails where a test says. */
final class Shelf implements Sink<Shelf.Plan, Shelf.Box> {

  record Plan(boolean direct) {}

  record Box(List<Long> numbers) {}

  interface Hook {
    /** Runs at a step: prepare, finish N, publish, published or settle. */
    void at(String step) throws IOException;
  }

  static final Option<Boolean> DIRECT = Option.flag("direct", "Lands by task.").orElse(false);
  static final Option<String> TYPE = Option.text("as", "The column's type.").orElse("int64");
  static final Option<Integer> REFUSE = Option.integer("refuse", "Refused when published.", 0, 999);
  static final Option<String> UNDONE = Option.text("undone", "Left undone after the commit.");

  final List<Long> landed = new CopyOnWriteArrayList<>();
  final List<String> steps = new CopyOnWriteArrayList<>();
  volatile Hook hook = step -> {};
  private volatile boolean published;

  private void step(String step) throws IOException {
    steps.add(step);
    hook.at(step);
  }

  @Override
  public String name() {
    return "shelf";
  }

  @Override
  public String description() {
    return "Keeps numbers";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(DIRECT, TYPE, REFUSE, UNDONE);
  }

  @Override
  public Class<Plan> planType() {
    return Plan.class;
  }

  @Override
  public Class<Box> receiptType() {
    return Box.class;
  }

  @Override
  public SinkPlan<Plan> plan(Options options, Schema input, PlanContext context) {
    return new SinkPlan<>(
        Schema.of(new Column(input.column(0).name(), DataType.parse(options.get(TYPE)))),
        new Plan(options.get(DIRECT)),
        new Explanation("the shelf", Map.of(), "Whole or not at all.", List.of()),
        options.get(DIRECT));
  }

  @Override
  public Lease prepare(Options options, Plan plan, Context context) throws IOException {
    step("prepare");
    return () -> steps.add("release");
  }

  @Override
  public BatchWriter<Box> write(Options options, Plan plan, Schema schema, TaskContext context) {
    List<Long> numbers = new ArrayList<>();
    return new BatchWriter<>() {
      @Override
      public void write(Batch batch) {
        IntStream.range(0, batch.size()).forEach(row -> numbers.add(batch.longs(0).get(row)));
      }

      @Override
      public Box finish() throws IOException {
        step("finish " + context.task());
        if (plan.direct()) {
          landed.addAll(numbers);
        }
        return new Box(numbers);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void publish(Options options, Plan plan, List<Box> receipts, PublishContext context)
      throws IOException {
    if (plan.direct()) {
      return;
    }
    step("publish");
    List<Long> accepted = new ArrayList<>();
    for (int task = 0; task < receipts.size(); task++) {
      List<Long> numbers = receipts.get(task).numbers();
      for (int row = 0; row < numbers.size(); row++) {
        if (numbers.get(row) == (long) options.find(REFUSE).orElse(-1)) {
          context.reject(
              task, new BadRow(row + 1, null, "it is refused", numbers.get(row).toString()));
        } else {
          accepted.add(numbers.get(row));
        }
      }
    }
    context.leaveUndone(options.find(UNDONE));
    landed.addAll(accepted);
    published = true;
    step("published");
  }

  @Override
  public boolean settle(Options options, Plan plan, Context context) throws IOException {
    step("settle");
    return published;
  }
}
