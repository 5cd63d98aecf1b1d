package io.ladle.internal.mapreduce;

import io.ladle.api.data.Batch;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.PlainJson;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MapContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** The InputFormat of every job, whatever its source. A record is a batch of rows. */
public final class BatchInputFormat extends InputFormat<NullWritable, Batch> {

  private static final String SPLITS = "ladle.splits";
  private static final String COUNTERS = "Ladle";
  private static final String ROWS_READ = "Rows read";

  /** On the client: gives a job the splits that were planned. */
  public static void setSplits(Job job, List<JobPlan.Share> maps, PlainJson json)
      throws IOException {
    StringBuilder lines = new StringBuilder();
    for (JobPlan.Share map : maps) {
      lines.append(map.estimatedRows()).append(' ').append(json.write(map.pieces())).append('\n');
    }
    job.getConfiguration().set(SPLITS, lines.toString());
  }

  /** The rows that a job has read so far. */
  public static long rowsRead(Counters counters) {
    return counters.findCounter(COUNTERS, ROWS_READ).getValue();
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    String lines = job.getConfiguration().getRaw(SPLITS);
    // Hadoop stores the splits itself, and each task would parse them all again here.
    job.getConfiguration().unset(SPLITS);
    return lines
        .lines()
        .<InputSplit>map(
            line -> {
              int space = line.indexOf(' ');
              return new PlainSplit(
                  line.substring(space + 1), Long.parseLong(line.substring(0, space)));
            })
        .toList();
  }

  @Override
  public RecordReader<NullWritable, Batch> createRecordReader(
      InputSplit split, TaskAttemptContext task) {
    return new Reader();
  }

  private static final class Reader extends RecordReader<NullWritable, Batch> {
    private @Nullable TaskRun task;
    private @Nullable Counter rows;
    private @Nullable Batch batch;
    private long estimatedRows;

    @Override
    public void initialize(InputSplit split, TaskAttemptContext context) throws IOException {
      // Until its first report, YARN gives a task only the time that a container needs to start.
      context.progress();
      PlainSplit planned = (PlainSplit) split;
      estimatedRows = planned.estimatedRows();
      Counter counter = context.getCounter(COUNTERS, ROWS_READ);
      rows = counter;
      task =
          ((SinkCommitter) ((MapContext<?, ?, ?, ?>) context).getOutputCommitter()).task(context);
      TaskRun running = task;
      running.serve(() -> running.start(planned.data(), counter::setValue));
    }

    @Override
    public boolean nextKeyValue() throws IOException {
      TaskRun running = Objects.requireNonNull(task);
      batch = null;
      running.serve(() -> batch = running.read().orElse(null));

      return batch != null;
    }

    @Override
    public NullWritable getCurrentKey() {
      return NullWritable.get();
    }

    @Override
    public Batch getCurrentValue() {
      return Objects.requireNonNull(batch);
    }

    @Override
    public float getProgress() {
      return rows == null || estimatedRows <= 0
          ? 0
          : Math.min(1, (float) rows.getValue() / estimatedRows);
    }

    @Override
    public void close() throws IOException {
      if (task != null) {
        task.serve(task::closeReader);
      }
    }
  }
}
