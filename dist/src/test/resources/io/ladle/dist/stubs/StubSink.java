package acme;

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
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Saves its one row, followed by the versions of the driver that each of its steps saw. */
public final class StubSink implements Sink<StubSink.Seen, StubSink.Seen> {
  private static final Option<String> PATH = Option.text("path", "A file of this machine");

  public record Seen(String text) {}

  @Override
  public String name() {
    return "stub";
  }

  @Override
  public String description() {
    return "Writes its driver's version";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(PATH);
  }

  @Override
  public Class<Seen> planType() {
    return Seen.class;
  }

  @Override
  public Class<Seen> receiptType() {
    return Seen.class;
  }

  @Override
  public SinkPlan<Seen> plan(Options options, Schema input, PlanContext context) {
    return new SinkPlan<>(
        input,
        new Seen("sink planned with " + Driver.version()),
        new Explanation("a stub", Map.of(), "None.", List.of()));
  }

  @Override
  public Lease prepare(Options options, Seen plan, Context context) {
    return Lease.NONE;
  }

  @Override
  public BatchWriter<Seen> write(Options options, Seen plan, Schema schema, TaskContext context) {
    return new BatchWriter<>() {
      private String row = "";

      @Override
      public void write(Batch batch) {
        row = batch.bytes(0).getString(0);
      }

      @Override
      public Seen finish() {
        return new Seen(row + "; " + plan.text() + ", wrote with " + Driver.version());
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void publish(Options options, Seen plan, List<Seen> receipts, PublishContext context)
      throws IOException {
    Files.writeString(
        Path.of(options.get(PATH)),
        receipts.get(0).text() + ", published with " + Driver.version());
  }

  @Override
  public boolean settle(Options options, Seen plan, Context context) {
    return Files.exists(Path.of(options.get(PATH)));
  }
}
