package io.ladle.internal.mapreduce;

import io.ladle.api.LadleException;
import io.ladle.api.condition.Condition;
import io.ladle.api.connector.Context;
import io.ladle.api.data.Batch;
import io.ladle.api.data.RowBytes;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.MergePlan;
import io.ladle.internal.plan.Run;
import io.ladle.internal.task.Attempt;
import io.ladle.internal.task.AttemptWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Reducer;

/** Writes the newest row of each key, for each of its writers in turn. */
final class MergeReducer extends Reducer<BytesWritable, BytesWritable, NullWritable, Batch> {
  private final DataInputBuffer input = new DataInputBuffer();
  private final BytesWritable previous = new BytesWritable();
  private BytesWritable key = new BytesWritable();
  private BytesWritable value = new BytesWritable();
  private boolean more;

  @Override
  public void run(Context context) throws IOException {
    TaskRun task = ((SinkCommitter) context.getOutputCommitter()).task(context);
    task.serve(() -> task.host().guardCall(() -> merge(task.host(), context)));
  }

  private void merge(Host host, Context context) throws IOException {
    List<JobPlan.Piece> writers = MergeShuffle.writers(host.runs());
    advance(context);
    for (int writer = context.getTaskAttemptID().getTaskID().getId();
        writer < writers.size();
        writer += context.getNumReduceTasks()) {
      write(host, writers.get(writer), writer, context);
    }
  }

  private void write(Host host, JobPlan.Piece piece, int number, Context context)
      throws IOException {
    // A row that cannot be written may be a stored one, so none is set aside.
    Run run = host.runs().get(piece.table()).strict();
    try (Attempt attempt =
            new Attempt(run, piece.task(), context.getTaskAttemptID().getId(), piece.split());
        AttemptWriter writer = new AttemptWriter(attempt)) {
      Batch batch = new Batch(run.plan().sinkSchema(), Long.MAX_VALUE);
      KeyHistory history = new KeyHistory(batch);
      MergePlan merge = Objects.requireNonNull(run.plan().merge());
      Optional<Condition> inside =
          Optional.ofNullable(merge.filter()).flatMap(filter -> filter.proof(batch.schema()));
      Batch scratch = new Batch(batch.schema(), Long.MAX_VALUE);
      boolean deleted = false;
      for (; more && MergeShuffle.writerOf(key) == number; advance(context)) {
        input.reset(value.getBytes(), value.getLength());
        boolean newest = isNewest();
        deleted = newest ? MergeShuffle.isDelete(key) : deleted;
        if (MergeShuffle.isStored(key, merge) && merge.removal().doubts(deleted, newest)) {
          requireInside(inside, scratch);
          continue;
        }
        if (deleted) {
          continue;
        }
        if (!newest) {
          history.complete(input);
          continue;
        }
        if (batch.isFull()) {
          run.context().cancellation().check();
          writer.write(batch);
          batch.clear();
        }
        history.start(input);
      }
      if (batch.size() > 0) {
        writer.write(batch);
      }
      writer.commit(0, host.work());
    }
  }

  /** Stops the job, unless the stored row that is to go surely lies within the source's filter. */
  private void requireInside(Optional<Condition> inside, Batch scratch) throws IOException {
    scratch.clear();
    RowBytes.read(input, scratch);
    if (inside.filter(test -> test.test(scratch, 0) == Condition.Truth.TRUE).isEmpty()) {
      throw new LadleException(
          "the target has rows that the job does not read, and they may lie outside its filter; to delete them, set the sink's \"replace\" to \"all\"");
    }
  }

  private boolean isNewest() {
    int length = key.getLength() - MergeShuffle.RANK_BYTES;
    if (Arrays.equals(key.getBytes(), 0, length, previous.getBytes(), 0, previous.getLength())) {
      return false;
    }
    previous.set(key.getBytes(), 0, length);
    return true;
  }

  private void advance(Context context) throws IOException {
    try {
      more = context.nextKeyValue();
      if (more) {
        key = context.getCurrentKey();
        value = context.getCurrentValue();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the merge was stopped");
    }
  }
}
