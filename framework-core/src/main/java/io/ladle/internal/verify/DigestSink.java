package io.ladle.internal.verify;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import java.util.List;

/** The sink of a comparison's tasks. It stores nothing: its receipts are the answer. */
public final class DigestSink implements Sink<DigestRequest, Digest> {
  /** No job can name it, and no plugin can take its name. */
  public static final String NAME = "(digest)";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "Sums the hashes of rows";
  }

  @Override
  public List<Option<?>> options() {
    return List.of();
  }

  @Override
  public Class<DigestRequest> planType() {
    return DigestRequest.class;
  }

  @Override
  public Class<Digest> receiptType() {
    return Digest.class;
  }

  @Override
  public SinkPlan<DigestRequest> plan(Options options, Schema input, PlanContext context) {
    throw new UnsupportedOperationException("a comparison asks its own questions");
  }

  @Override
  public Lease prepare(Options options, DigestRequest plan, Context context) {
    return Lease.NONE;
  }

  @Override
  public BatchWriter<Digest> write(
      Options options, DigestRequest plan, Schema schema, TaskContext context) {
    return new DigestWriter(plan, schema);
  }

  @Override
  public void publish(
      Options options, DigestRequest plan, List<Digest> receipts, PublishContext context) {}

  @Override
  public boolean settle(Options options, DigestRequest plan, Context context) {
    return false;
  }
}
