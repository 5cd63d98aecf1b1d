package io.ladle.internal.file.sink;

import io.ladle.api.InvalidJobException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.option.Options;
import io.ladle.api.position.PositionStore;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A target that is a pipe. Its rows have gone once they are written, so there is no commit.
 *
 * @param name its path, or {@code -}
 * @param delivered the runs of this process that have given a pipe all their rows
 */
record PipeTarget(String name, Format format, Options keys, Set<String> delivered)
    implements SinkTarget, Committer {
  @Override
  public Optional<String> refusal() {
    return Optional.empty();
  }

  @Override
  public boolean needsOneTask() {
    return true;
  }

  @Override
  public PositionStore positions() {
    return new NoPositions(Optional.empty());
  }

  @Override
  public Options readBack(Options given, UnaryOperator<Options> readable) {
    throw new InvalidJobException(
        "$.sink.path", "what goes to a pipe cannot be read back; to verify the rows, write a file");
  }

  @Override
  public List<URI> outputs() {
    return List.of();
  }

  @Override
  public List<Column> expected() {
    return List.of();
  }

  @Override
  public SinkPlan<FileWritePlan> plan(Schema input, PlanContext context) {
    return PipeWriter.plan(name, format, keys, input, context);
  }

  @Override
  public boolean replacesRows(FileWritePlan plan, Context context) {
    return false;
  }

  @Override
  public BatchWriter<FileSink.Receipt> write(FileWritePlan plan, Schema schema, TaskContext context)
      throws IOException {
    return new PipeWriter(plan, format, keys, context);
  }

  @Override
  public Committer committer() {
    return this;
  }

  @Override
  public void recover() {}

  @Override
  public Lease begin(FileWritePlan plan) {
    return Lease.NONE;
  }

  @Override
  public void publish(FileWritePlan plan, List<FileSink.Written> files, PublishContext context) {
    delivered.add(context.runId());
  }

  @Override
  public boolean settle(FileWritePlan plan, Context context) {
    return delivered.contains(context.runId());
  }

  @Override
  public List<String> sweep() {
    return List.of();
  }
}
