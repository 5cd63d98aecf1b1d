package com.example.plugin;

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
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import org.pf4j.Extension;

/**
 * Appends rows to a log, once. Each attempt uploads a part under a name of its own, and one request
 * then appends the parts of the attempts that won.
 */
@Extension
public final class LogSink implements Sink<LogSink.Plan, LogSink.Part> {
  /** What all tasks share: here, nothing beyond the options and the run's id. */
  public record Plan() {}

  /** What one attempt uploaded. */
  public record Part(String name) {}

  @Override
  public String name() {
    return "log";
  }

  @Override
  public String description() {
    return "Appends to a log on a server, over HTTP";
  }

  @Override
  public List<Option<?>> options() {
    return LogClient.OPTIONS;
  }

  @Override
  public Class<Plan> planType() {
    return Plan.class;
  }

  @Override
  public Class<Part> receiptType() {
    return Part.class;
  }

  @Override
  public SinkPlan<Plan> plan(Options options, Schema input, PlanContext context)
      throws IOException {
    LogClient client = new LogClient(options);
    Map<String, String> facts = Map.of("size", client.size() + " lines so far");
    return new SinkPlan<>(
        input,
        new Plan(),
        new Explanation(
            "the log " + client.log(), facts, "All rows are appended, or none.", List.of()));
  }

  @Override
  public Lease prepare(Options options, Plan plan, Context context) {
    return Lease.NONE;
  }

  @Override
  public BatchWriter<Part> write(Options options, Plan plan, Schema schema, TaskContext context)
      throws IOException {
    FormLines rows = new FormLines(schema);
    Part part = new Part(context.task() + "-" + context.attempt());
    HttpURLConnection upload = new LogClient(options).stage(context.runId(), part.name());
    OutputStream out = upload.getOutputStream();
    return new BatchWriter<>() {
      @Override
      public void write(Batch batch) throws IOException {
        rows.write(batch, out);
      }

      @Override
      public Part finish() throws IOException {
        out.close();
        LogClient.answer(upload);
        return part;
      }

      @Override
      public void close() {
        upload.disconnect();
      }
    };
  }

  @Override
  public void publish(Options options, Plan plan, List<Part> parts, PublishContext context)
      throws IOException {
    new LogClient(options).commit(context.runId(), parts.stream().map(Part::name).toList());
  }

  @Override
  public boolean settle(Options options, Plan plan, Context context) throws IOException {
    return new LogClient(options).end(context.runId());
  }
}
