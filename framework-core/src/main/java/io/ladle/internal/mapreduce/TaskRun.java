package io.ladle.internal.mapreduce;

import com.google.common.io.Closer;
import io.ladle.api.data.Batch;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.Leases;
import io.ladle.internal.plan.Run;
import io.ladle.internal.task.Attempt;
import io.ladle.internal.task.AttemptWriter;
import io.ladle.internal.task.SplitReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a map task, which the record reader, the record writer and the committer share. Of
 * several small tables, each but the last is committed as soon as it has been read. In one process
 * the last is too, unless its rows are shuffled, so that a commit which fails can be followed by
 * another attempt.
 */
final class TaskRun {
  private record Open(JobPlan.Piece piece, SplitReader reader, AttemptWriter writer) {}

  private final Host host;
  private final int attempt;
  private final Deque<JobPlan.Piece> pieces = new ArrayDeque<>();
  private final Closer reading = Closer.create();
  private final Closer writing = Closer.create();
  private @Nullable Open open;
  private LongConsumer progress = rows -> {};
  private long rowsBefore;
  private int retried;
  private boolean readWhole;

  TaskRun(Host host, int attempt) {
    this.host = host;
    this.attempt = attempt;
  }

  /** Makes a call, and leaves it to the host whether Hadoop sees it fail. */
  void serve(Host.Call call) throws IOException {
    try {
      call.run();
    } catch (IOException failure) {
      host.fail(failure);
    }
  }

  /**
   * Takes the task's share of the pieces.
   *
   * @param progress told the rows that it has read, less those of attempts that failed
   */
  void start(String share, LongConsumer progress) throws IOException {
    this.progress = progress;
    pieces.addAll(List.of(host.run().json().read(share, JobPlan.Piece[].class)));
  }

  /** Opens the source and the sink of a piece, unless an earlier attempt has done it. */
  private Optional<Open> open(JobPlan.Piece piece) throws IOException {
    Run run = host.runs().get(piece.table()).forTask(piece.task());
    boolean shuffles = shuffles(piece);
    int number = attempt + retried;
    // What a task shuffles is lost with its attempt, so a receipt does not spare the next one.
    Optional<Attempt> begun =
        shuffles
            ? Optional.of(new Attempt(run, piece.task(), number, piece.split()))
            : Attempt.begin(run, piece.task(), number, piece.split(), host.work());
    if (begun.isEmpty()) {
      return Optional.empty();
    }
    Attempt context = writing.register(begun.get());
    SplitReader reader = reading.register(new SplitReader(context));
    AttemptWriter writer = writing.register(new AttemptWriter(context, shuffles));
    writer.encoding().ifPresent(reader::mayEncode);
    return Optional.of(new Open(piece, reader, writer));
  }

  private boolean shuffles(JobPlan.Piece piece) {
    return host.runs().get(piece.table()).plan().merge() != null;
  }

  Optional<Batch> read() throws IOException {
    Optional<Batch> batch = Optional.empty();
    while (batch.isEmpty() && !readWhole && !pieces.isEmpty()) {
      batch = retrying(this::advance);
      progress.accept(rowsBefore + (open == null ? 0 : open.reader().rowsRead()));
    }
    return batch;
  }

  /** Gives the next rows of the first piece, or else ends that piece. */
  private Optional<Batch> advance() throws IOException {
    JobPlan.Piece piece = pieces.element();
    if (open == null) {
      open = open(piece).orElse(null);
    }
    Open running = open;
    if (running != null) {
      Batch batch = running.reader().next();
      if (batch != null) {
        return Optional.of(batch);
      }
      if (pieces.size() == 1 && (!(host instanceof LocalHost) || shuffles(piece))) {
        readWhole = true;
        return Optional.empty();
      }
      reading.close();
      running.writer().commit(running.reader().rowsRead(), host.work());
      rowsBefore += running.reader().rowsRead();
      open = null;
      writing.close();
    }
    pieces.remove();
    retried = 0;
    return Optional.empty();
  }

  /** Runs a step. After a fault that may pass, the next read begins the piece again. */
  private Optional<Batch> retrying(Host.Step<Optional<Batch>> step) throws IOException {
    return host.guard(
        () -> {
          try {
            return step.run();
          } catch (IOException | RuntimeException fault) {
            Cancellation cancellation = host.run().context().cancellation();
            if (!host.policy().allowsTask(fault, retried, cancellation)) {
              throw fault;
            }
            Leases.release(reading);
            Leases.release(writing);
            open = null;
            progress.accept(rowsBefore);
            host.policy().awaitTask(name(pieces.element()), fault, retried++, cancellation);
            return Optional.empty();
          }
        });
  }

  private String name(JobPlan.Piece piece) {
    return "task "
        + piece.task()
        + (host.runs().size() > 1 ? " of " + host.runs().get(piece.table()).plan().name() : "");
  }

  Host host() {
    return host;
  }

  /** The piece that the last batch came from. */
  JobPlan.Piece piece() {
    return Objects.requireNonNull(open).piece();
  }

  void write(Batch batch) throws IOException {
    retrying(
        () -> {
          Objects.requireNonNull(open).writer().write(batch);
          return Optional.empty();
        });
  }

  void closeReader() throws IOException {
    try {
      host.guardCall(reading::close);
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
        host.guardCall(() -> running.writer().commit(running.reader().rowsRead(), host.work()));
      }
    } finally {
      abandon();
    }
  }

  /** Frees what the attempt holds. What it has finished stays, since it may be the winner. */
  void abandon() throws IOException {
    host.guardCall(writing::close);
  }
}
