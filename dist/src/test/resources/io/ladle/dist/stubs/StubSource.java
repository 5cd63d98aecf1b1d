package acme;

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
import java.util.List;
import java.util.Map;

/** Gives one row, which names the versions of the driver that the client and the task saw. */
public final class StubSource implements Source<StubSource.Seen, StubSource.Seen> {
  public record Seen(String text) {}

  @Override
  public String name() {
    return "stub";
  }

  @Override
  public String description() {
    return "Reads its driver's version";
  }

  @Override
  public List<Option<?>> options() {
    return List.of();
  }

  @Override
  public Class<Seen> planType() {
    return Seen.class;
  }

  @Override
  public Class<Seen> splitType() {
    return Seen.class;
  }

  @Override
  public SourcePlan<Seen, Seen> plan(Options options, PlanContext context) {
    Seen seen = new Seen("source planned with " + Driver.version());
    return new SourcePlan<>(
        new Schema(List.of(new Column("seen", DataType.STRING, false, null)), List.of()),
        seen,
        List.of(new Split<>(seen, "the row", 1)),
        new Explanation("a stub", Map.of(), "None.", List.of()),
        Lease.NONE);
  }

  @Override
  public BatchReader read(
      Options options, Seen plan, Schema schema, Seen split, TaskContext context) {
    Batch batch = new Batch(schema);
    batch.bytes(0).set(0, plan.text() + ", read with " + Driver.version());
    batch.endRow();
    return new BatchReader() {
      private boolean given;

      @Override
      public Batch next() {
        Batch next = given ? null : batch;
        given = true;
        return next;
      }

      @Override
      public void close() {}
    };
  }
}
