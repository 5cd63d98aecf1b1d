package io.ladle.internal.mapreduce;

import com.google.common.io.Closer;
import io.ladle.api.data.Batch;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.Run;
import io.ladle.internal.task.Attempt;
import io.ladle.internal.task.AttemptWriter;
import io.ladle.internal.task.SplitReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a map task, which the record reader, the record writer and the committer share. Of
 * several small tables, each but the last is committed as soon as it has been read.
 */
final class TaskRun {
  private record Open(JobPlan.Piece piece, SplitReader reader, AttemptWriter writer) {}

  private final Host host;
  private final int attempt;
  private final Deque<JobPlan.Piece> pieces = new ArrayDeque<>();
  private final Closer reading = Closer.create();
  private final Closer writing = Closer.create();
  private @Nullable Open open;
  private long rowsBefore;
  private boolean readWhole;

  TaskRun(Host host, int attempt) {
    this.host = host;
    this.attempt = attempt;
  }

  /** One of Hadoop's calls. */
  @FunctionalInterface
  interface Call {
    void run() throws IOException;
  }

  /** Makes a call, and leaves it to the host whether Hadoop sees it fail. */
  void serve(Call call) throws IOException {
    try {
      call.run();
    } catch (IOException failure) {
      host.fail(failure);
    }
  }

  void start(String share) throws IOException {
    pieces.addAll(List.of(host.run().json().read(share, JobPlan.Piece[].class)));
    openNext();
  }

  /** Opens the source and the sink of the next piece that no earlier attempt has done. */
  private void openNext() throws IOException {
    open = null;
    while (open == null && !pieces.isEmpty()) {
      JobPlan.Piece piece = pieces.remove();
      open = host.guard(() -> open(piece)).orElse(null);
    }
  }

  private Optional<Open> open(JobPlan.Piece piece) throws IOException {
    Run run = host.runs().get(piece.table()).forTask(piece.task());
    boolean shuffles = host.runs().get(piece.table()).plan().merge() != null;
    // What a task shuffles is lost with its attempt, so a receipt does not spare the next one.
    Optional<Attempt> begun =
        shuffles
            ? Optional.of(new Attempt(run, piece.task(), attempt, piece.split()))
            : Attempt.begin(run, piece.task(), attempt, piece.split(), host.work());
    if (begun.isEmpty()) {
      return Optional.empty();
    }
    Attempt context = writing.register(begun.get());
    SplitReader reader = reading.register(new SplitReader(context));
    AttemptWriter writer = writing.register(new AttemptWriter(context, shuffles));
    writer.encoding().ifPresent(reader::mayEncode);
    return Optional.of(new Open(piece, reader, writer));
  }

  Optional<Batch> read() throws IOException {
    while (open != null) {
      SplitReader reader = open.reader();
      Optional<Batch> batch = host.guard(() -> Optional.ofNullable(reader.next()));
      if (batch.isPresent() || pieces.isEmpty()) {
        readWhole = batch.isEmpty();
        return batch;
      }
      rowsBefore = rowsRead();
      closeReader();
      commit();
      openNext();
    }
    return Optional.empty();
  }

  Host host() {
    return host;
  }

  /** The piece that the last batch came from. */
  JobPlan.Piece piece() {
    return Objects.requireNonNull(open).piece();
  }

  long rowsRead() {
    return rowsBefore + (open == null ? 0 : open.reader().rowsRead());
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
