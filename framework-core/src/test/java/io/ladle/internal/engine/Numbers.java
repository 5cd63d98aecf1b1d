package io.ladle.internal.engine;

import io.ladle.api.connector.BatchReader;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** A source of the numbers from 0, in equal splits, whose reading a test can disturb. */
final class Numbers implements Source<Numbers.Plan, Numbers.Share> {

  record Plan(int rows) {}

  record Share(int first) {}

  interface Hook {
    void before(long number, TaskContext context) throws IOException;
  }

  static final Option<Integer> ROWS =
      Option.integer("rows", "Rows in each split.", 0, 1_000_000).orElse(10);
  static final Option<String> PASSWORD = Option.text("password", "A secret.").secret();

  final AtomicBoolean released = new AtomicBoolean();
  final Set<String> passwordsSeen = ConcurrentHashMap.newKeySet();
  volatile Hook hook = (number, context) -> {};
  volatile boolean leaseLost;

  @Override
  public String name() {
    return "numbers";
  }

  @Override
  public String description() {
    return "Counts";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(ROWS, PASSWORD);
  }

  @Override
  public Class<Plan> planType() {
    return Plan.class;
  }

  @Override
  public Class<Share> splitType() {
    return Share.class;
  }

  @Override
  public SourcePlan<Plan, Share> plan(Options options, PlanContext context) {
    int rows = options.get(ROWS);
    Lease lease =
        new Lease() {
          @Override
          public void renew() throws IOException {
            if (leaseLost) {
              throw new IOException("the snapshot was lost");
            }
          }

          @Override
          public void close() {
            released.set(true);
          }
        };
    return new SourcePlan<>(
        Schema.of(new Column("n ${x} é", DataType.INT64)),
        new Plan(rows),
        IntStream.range(0, context.tasks(-1))
            .mapToObj(i -> new Split<>(new Share(i * rows), "share " + i, rows))
            .toList(),
        new Explanation("numbers", Map.of(), "They never change.", List.of()),
        lease);
  }

  @Override
  public BatchReader read(
      Options options, Plan plan, Schema schema, Share split, TaskContext context) {
    options.find(PASSWORD).ifPresent(passwordsSeen::add);
    Batch batch = new Batch(schema);
    return new BatchReader() {
      private long next = split.first();

      @Override
      public Batch next() throws IOException {
        batch.clear();
        while (!batch.isFull() && next < split.first() + plan.rows()) {
          hook.before(next, context);
          batch.longs(0).set(batch.size(), next++);
          batch.endRow();
        }
        return batch.size() == 0 ? null : batch;
      }

      @Override
      public void close() {}
    };
  }
}
