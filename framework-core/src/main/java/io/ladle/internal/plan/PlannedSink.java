package io.ladle.internal.plan;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A sink with its keys and its plan, thawed.
 *
 * @param <P> the plain data of the plan
 * @param <R> the plain data of a receipt
 */
public final class PlannedSink<P extends Record, R extends Record> {

  private final Sink<P, R> sink;
  private final Options options;
  private final P plan;
  private final Schema schema;
  private final PlainJson json;

  public PlannedSink(Sink<P, R> sink, FrozenJob job, JobSecrets secrets, PlainJson json)
      throws IOException {
    this.sink = sink;
    this.json = json;
    options = secrets.thaw(job.sink());
    plan = json.read(job.sink().plan(), sink.planType());
    schema = job.written();
  }

  public Lease prepare(Context context) throws IOException {
    return sink.prepare(options, plan, context);
  }

  public BatchWriter<?> write(TaskContext context) throws IOException {
    return sink.write(options, plan, schema, context);
  }

  /** Publishes the attempts whose receipts are given as JSON. */
  public void publish(List<String> receipts, PublishContext context) throws IOException {
    List<R> typed = new ArrayList<>();
    for (String receipt : receipts) {
      typed.add(json.read(receipt, sink.receiptType()));
    }
    sink.publish(options, plan, typed, context);
  }

  public boolean settle(Context context) throws IOException {
    return sink.settle(options, plan, context);
  }
}
