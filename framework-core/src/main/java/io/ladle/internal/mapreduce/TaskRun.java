package io.ladle.internal.mapreduce;

import com.google.common.io.Closer;
import io.ladle.api.LadleException;
import io.ladle.api.data.Batch;
import io.ladle.internal.task.Attempt;
import io.ladle.internal.task.AttemptWriter;
import io.ladle.internal.task.SplitReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One attempt at a task, which the record reader, the record writer and the committer share. */
final class TaskRun {

  private record Open(Attempt attempt, SplitReader reader, AttemptWriter writer) {}

  private final Host host;
  private final int task;
  private final int attempt;
  private final Closer reading = Closer.create();
  private final Closer writing = Closer.create();
  private @Nullable Open open;
  private boolean readWhole;

  TaskRun(Host host, int task, int attempt) {
    this.host = host;
    this.task = task;
    this.attempt = attempt;
  }

  /** Opens the source and the sink, unless an earlier attempt has done the task's work. */
  void start(String split) throws IOException {
    host.guard(
        () -> {
          if (attempt > 0 && host.work().hasWinner(task)) {
            return this;
          }
          // YARN reruns a killed attempt, whatever the limit on attempts.
          if (attempt > 0 && host.run().job().direct()) {
            throw new LadleException(
                "task " + task + " was lost, and this sink cannot take it twice");
          }
          Attempt context = writing.register(new Attempt(host.run(), task, attempt, split));
          SplitReader reader = reading.register(new SplitReader(context));
          open = new Open(context, reader, writing.register(new AttemptWriter(context)));
          return this;
        });
  }

  Optional<Batch> read() throws IOException {
    Open running = open;
    if (running == null) {
      return Optional.empty();
    }
    Optional<Batch> batch = host.guard(() -> Optional.ofNullable(running.reader().next()));
    readWhole = batch.isEmpty();
    return batch;
  }

  long rowsRead() {
    return open == null ? 0 : open.reader().rowsRead();
  }

  void write(Batch batch) throws IOException {
    host.guard(
        () -> {
          Objects.requireNonNull(open).writer().write(batch);
          return this;
        });
  }

  void closeReader() throws IOException {
    try {
      close(reading);
    } catch (IOException failed) {
      readWhole = false;
      throw failed;
    }
  }

  /** Hadoop closes the writer on failure too, and before it asks whether the attempt may commit. */
  void closeWriterUnlessWhole() throws IOException {
    if (!readWhole) {
      abandon();
    }
  }

  void commit() throws IOException {
    Open running = open;
    try {
      if (running != null) {
        host.guard(
            () -> {
              running.writer().commit(running.reader().rowsRead(), host.work());
              return this;
            });
      }
    } finally {
      abandon();
    }
  }

  /** Frees what the attempt holds. What it has finished stays, since it may be the winner. */
  void abandon() throws IOException {
    close(writing);
  }

  private void close(Closeable held) throws IOException {
    host.guard(
        () -> {
          held.close();
          return this;
        });
  }
}
