package io.ladle.internal.file.sink;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.option.Options;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Manifest;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Writes one attempt's file in its run's workspace. */
final class PartWriter implements BatchWriter<FileSink.Receipt> {
  private final FSDataOutputStream out;
  private final FormatWriter writer;
  private final String staged;
  private final String name;
  private final boolean sync;
  private long rows;
  private boolean finished;

  PartWriter(
      Workspace run,
      Format format,
      Schema schema,
      Options options,
      boolean sync,
      TaskContext context)
      throws IOException {
    this.sync = sync;
    // With no extension, not even a glob that descends into hidden folders takes it for data.
    staged = "attempt-" + context.task() + "-" + context.attempt();
    name = DataFolder.partName(context.task(), run.runId(), format.suffix(options));
    out = run.create(run.open(staged));
    try {
      writer = format.write(schema, options, out, context);
    } catch (IOException | RuntimeException e) {
      out.close();
      throw e;
    }
  }

  @Override
  public void write(Batch batch) throws IOException {
    writer.write(batch);
    rows += batch.size();
  }

  @Override
  public FileSink.Receipt finish() throws IOException {
    writer.finish();
    if (sync) {
      Workspace.sync(out);
    }
    long bytes = out.getPos();
    close();
    return new FileSink.Receipt(staged, new Manifest.Part(name, bytes, rows));
  }

  @Override
  public void close() throws IOException {
    if (!finished) {
      finished = true;
      try (out) {
        writer.close();
      }
    }
  }
}
