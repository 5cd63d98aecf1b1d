package io.ladle.internal.program;

import com.google.common.io.Closer;
import io.ladle.api.data.Schema;
import io.ladle.internal.plan.Leases;
import io.ladle.internal.row.Cells;
import io.ladle.internal.task.Attempt;
import io.ladle.internal.task.AttemptWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt of a program's task writes. Hadoop closes a record writer on failure too, so the
 * rows count only when the committer asks.
 */
final class AttemptOutput implements Closeable {

  private final Closer held = Closer.create();
  private final Thread owner = Thread.currentThread();
  private final OutputRun output;

  /** Nothing if an earlier attempt has done the task's work. */
  private final Optional<Batcher> open;

  private @Nullable IOException failure;

  /** The output of an attempt, which its record writer and its committer share. */
  static AttemptOutput of(TaskAttemptContext task) throws IOException {
    JobSession session = OutputRun.session(task);
    TaskAttemptID id = task.getTaskAttemptID();
    if (!OutputRun.writes(task, id)) {
      throw new IOException("in a job that has reducers, only they can write to Ladle's output");
    }
    AttemptOutput known = session.attempts.get(id);
    if (known == null) {
      // The local runner goes on to a thread's next task with no word that the last one failed.
      session.attempts.values().stream()
          .filter(earlier -> earlier.owner.equals(Thread.currentThread()))
          .forEach(Leases::release);
      known = new AttemptOutput(OutputRun.of(task), id.getTaskID().getId(), id.getId());
      session.attempts.put(id, known);
    }
    return known;
  }

  private AttemptOutput(OutputRun output, int task, int attempt) throws IOException {
    this.output = output;
    try {
      open = output.endpointJob().inWorker(() -> open(task, attempt));
    } catch (IOException unopened) {
      Leases.release(held);
      throw unopened;
    }
  }

  private Optional<Batcher> open(int task, int attempt) throws IOException {
    Optional<Attempt> begun = Attempt.begin(output.run(), task, attempt, "{}", output.work());
    if (begun.isEmpty()) {
      return Optional.empty();
    }
    Attempt context = held.register(begun.get());
    AttemptWriter writer = held.register(new AttemptWriter(context));
    return Optional.of(new Batcher(output.run().plan(), context, writer));
  }

  /** The columns that the program said it would write. */
  Schema schema() {
    return output.run().plan().sourceSchema();
  }

  synchronized void write(Cells row) throws IOException {
    step(rows -> rows.add(row));
  }

  /** Hands the rows in, and frees what the attempt holds. */
  synchronized void commit() throws IOException {
    try (held) {
      step(rows -> rows.commit(output.work()));
    }
  }

  @FunctionalInterface
  private interface Step {
    void run(Batcher rows) throws IOException;
  }

  /** A failure may have cost rows that were written before, so a program cannot catch it away. */
  private void step(Step step) throws IOException {
    if (failure != null) {
      throw failure;
    }
    try {
      if (open.isPresent()) {
        step.run(open.get());
      }
    } catch (IOException | RuntimeException | Error failed) {
      failure = output.endpointJob().forHadoop(failed);
      throw failure;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (failure == null) {
      failure = new IOException("the attempt has been given up");
    }
    held.close();
  }
}
