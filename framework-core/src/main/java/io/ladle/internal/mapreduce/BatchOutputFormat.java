package io.ladle.internal.mapreduce;

import io.ladle.api.data.Batch;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** The OutputFormat of every job, whatever its sink. A record is a batch of rows. */
public final class BatchOutputFormat extends OutputFormat<NullWritable, Batch> {

  private final SinkCommitter committer = new SinkCommitter();

  @Override
  public RecordWriter<NullWritable, Batch> getRecordWriter(TaskAttemptContext context)
      throws IOException {
    TaskRun task = committer.task(context);
    return new RecordWriter<>() {
      @Override
      public void write(NullWritable key, Batch batch) throws IOException {
        task.serve(() -> task.write(batch));
      }

      @Override
      public void close(TaskAttemptContext closing) throws IOException {
        task.serve(task::closeWriterUnlessWhole);
      }
    };
  }

  /** The sink has checked its target while it planned. */
  @Override
  public void checkOutputSpecs(JobContext job) {}

  @Override
  public OutputCommitter getOutputCommitter(TaskAttemptContext context) {
    return committer;
  }
}
