package io.ladle.mapreduce;

import io.ladle.To;
import io.ladle.api.data.Schema;
import io.ladle.internal.program.ProgramCommitter;
import io.ladle.internal.program.ProgramOutput;
import io.ladle.internal.program.ProgramWriter;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Writes the {@link Row}s of a job's Reducer, or of its Mapper if it has none, to any of Ladle's
 * sinks. With the sink's default commit, the rows of one attempt at each task appear together when
 * the job succeeds, and none appears if it fails, whatever was retried or speculated.
 *
 * <p>Extensions are found and shipped as for {@link LadleInputFormat}. A sink that is wrong or
 * cannot be reached fails the submission with an {@link io.ladle.api.LadleException}.
 *
 * @param <K> the class of the keys, which are not used
 */
public final class LadleOutputFormat<K> extends OutputFormat<K, Row> {

  /** For Hadoop. */
  public LadleOutputFormat() {}

  /**
   * Makes this the job's output format. The sink is kept in the job's credentials.
   *
   * @param schema the columns to write. Each row must have just these names, in any order, and its
   *     values are converted exactly or the task fails
   */
  public static void setOutput(Job job, To sink, Schema schema) {
    job.setOutputFormatClass(LadleOutputFormat.class);
    new ProgramOutput().store(job, sink.toPart(), schema);
  }

  @Override
  public void checkOutputSpecs(JobContext job) throws IOException {
    new ProgramOutput().plan(job);
  }

  @Override
  public RecordWriter<K, Row> getRecordWriter(TaskAttemptContext task) throws IOException {
    return new ProgramWriter<>(task, (unused, row) -> row.cells());
  }

  @Override
  public OutputCommitter getOutputCommitter(TaskAttemptContext task) {
    return new ProgramCommitter();
  }
}
