package io.ladle.internal.file.sink;

import io.ladle.api.ClosedPipeException;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Retry;
import io.ladle.api.connector.SinkPlan;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.RowEncoding;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.format.FormatWriter;
import io.ladle.api.option.Options;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Pipes;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Writes a job's rows straight to standard output, a named pipe or a device. Text is passed on only
 * between batches, so that a failure leaves no half row.
 */
final class PipeWriter implements BatchWriter<FileSink.Receipt> {
  private static final int CHUNK = 128 << 10;
  private static final long PAUSE_NANOS = 1_000_000;
  private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

  private final String target;
  private final boolean standard;
  private final boolean text;
  private final FileChannel channel;
  private final Held held = new Held();
  private final FormatWriter writer;
  private final Optional<RowEncoding> encoding;

  /** What has yet to be passed on. */
  private final class Held extends ByteArrayOutputStream {
    @Override
    public synchronized void write(byte[] from, int offset, int length) {
      super.write(from, offset, length);
      if (!text && count >= CHUNK) {
        pass();
      }
    }

    synchronized void pass() {
      send(buf, count);
      reset();
    }
  }

  static SinkPlan<FileWritePlan> plan(
      String target, Format format, Options keys, Schema input, PlanContext context) {
    if (context.threads() == 0) {
      throw context.invalid(FileSinkKeys.PATH.name(), Pipes.ONLY_LOCAL);
    }
    context.limitRetry(Retry.END);
    Manifest.Table table = FileSinkKeys.plainTable(format, keys, input, context);
    return new SinkPlan<>(
        table.schema(),
        new FileWritePlan(
            target,
            "",
            FolderMode.APPEND,
            FileNames.UNIQUE,
            false,
            table,
            "",
            Terms.PLAIN,
            TargetKind.PIPE,
            0,
            Map.of()),
        new Explanation(
            shown(target),
            Map.of("format", format.name()),
            "One task writes the rows as it reads them, so a failure may follow some of them.",
            List.of()));
  }

  private static String shown(String target) {
    return Pipes.isStandardOutput(target) ? "standard output" : target;
  }

  PipeWriter(FileWritePlan plan, Format format, Options keys, TaskContext context)
      throws IOException {
    target = plan.target();
    if (context.task() > 0) {
      throw FileSinkKeys.tooManyTasks(shown(target));
    }
    standard = Pipes.isStandardOutput(target);
    text = Formats.isText(format);
    encoding = format.encoding(keys);
    // The command line has pointed System.out elsewhere, so that only rows come out here.
    channel =
        standard
            ? new FileOutputStream(FileDescriptor.out).getChannel()
            : FileChannel.open(Path.of(target), StandardOpenOption.WRITE);
    try {
      writer = format.write(plan.table().schema(), keys, held, context);
    } catch (IOException | RuntimeException e) {
      release();
      throw e;
    }
  }

  @Override
  public Optional<RowEncoding> encoding() {
    return encoding;
  }

  @Override
  public void write(Batch batch) throws IOException {
    writer.write(batch);
    if (text) {
      writer.spill();
      held.pass();
    }
  }

  private void send(byte[] bytes, int length) {
    try {
      for (int sent = 0; sent < length; ) {
        int count = channel.write(ByteBuffer.wrap(bytes, sent, Math.min(CHUNK, length - sent)));
        if (count == 0) {
          // Another process has set the pipe not to block, and it is full.
          LockSupport.parkNanos(PAUSE_NANOS);
        }
        sent += count;
      }
    } catch (IOException e) {
      if (standard && !(e instanceof ClosedChannelException) && Pipes.hasReader(STANDARD_OUTPUT)) {
        throw new ClosedPipeException(e);
      }
      throw new LadleException("cannot write to " + shown(target) + ": " + e.getMessage(), e);
    }
  }

  @Override
  public FileSink.Receipt finish() throws IOException {
    writer.finish();
    held.pass();
    return new FileSink.Receipt(List.of());
  }

  @Override
  public void close() throws IOException {
    try {
      writer.close();
    } finally {
      release();
    }
  }

  private void release() throws IOException {
    if (!standard) {
      channel.close();
    }
  }
}
