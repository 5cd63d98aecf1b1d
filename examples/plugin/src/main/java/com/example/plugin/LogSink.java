package com.example.plugin;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PositionKeeper;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.plugin.ConnectorContext;
import io.ladle.api.position.Move;
import io.ladle.api.position.PositionStore;
import io.ladle.api.table.TableReferences;
import io.ladle.api.table.TableSink;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Optional;

/**
 * Appends rows to a log, once. Each attempt uploads a part under a name of its own, and one request
 * then appends the parts of the attempts that won. That request also moves an incremental job's
 * position, so the rows and the position cannot disagree.
 */
public final class LogSink implements Sink<LogSink.Plan, LogSink.Part>, PositionKeeper, TableSink {
  /** What all tasks share: here, nothing beyond the options and the run's id. */
  public record Plan() {}

  /** What one attempt uploaded. */
  public record Part(String name) {}

  private final ConnectorContext ladle;

  LogSink(ConnectorContext ladle) {
    this.ladle = ladle;
  }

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
    return List.of(LogClient.URL, LogClient.TOKEN, LogClient.LOG.required());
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
    return new SinkPlan<>(
        input,
        new Plan(),
        Explanation.of("the log " + client.log(), "All rows are appended, or none.")
            .withFact("size", client.size() + " lines so far"));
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
    LogClient client = new LogClient(options);
    Optional<Move> move = context.move();
    String line = move.isEmpty() ? "" : new LogPositions(client, ladle).line(move.get());
    if (!client.commit(context.runId(), line, parts.stream().map(Part::name).toList())) {
      throw move.orElseThrow().overtaken();
    }
  }

  @Override
  public boolean settle(Options options, Plan plan, Context context) throws IOException {
    return new LogClient(options).end(context.runId());
  }

  /** A table's name may hold characters that a log's may not. */
  @Override
  public List<Options> forTables(Options template, List<TableName> tables, Context context) {
    String pattern = template.get(LogClient.LOG);
    return tables.stream()
        .map(table -> TableReferences.fill(pattern, table, name -> name.replaceAll("[^\\w-]", "_")))
        .map(log -> template.with(LogClient.LOG.name(), log))
        .toList();
  }

  @Override
  public PositionStore positions(Options options) {
    return new LogPositions(new LogClient(options), ladle);
  }
}
