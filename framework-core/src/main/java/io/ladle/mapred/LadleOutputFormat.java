package io.ladle.mapred;

import io.ladle.To;
import io.ladle.api.data.Schema;
import io.ladle.internal.program.MapredCommitter;
import io.ladle.internal.program.ProgramOutput;
import io.ladle.internal.program.ProgramWriter;
import io.ladle.mapreduce.Row;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputFormat;
import org.apache.hadoop.mapred.RecordWriter;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.util.Progressable;

/**
 * {@link io.ladle.mapreduce.LadleOutputFormat} for the {@code mapred} API, with its contract.
 *
 * @param <K> the class of the keys, which are not used
 */
public final class LadleOutputFormat<K> implements OutputFormat<K, Row> {

  /** For Hadoop. */
  public LadleOutputFormat() {}

  /**
   * Makes this the job's output format, and sets the committer that it needs.
   *
   * @param schema the columns to write. Each row must have just these names, in any order
   */
  public static void setOutput(JobConf job, To sink, Schema schema) {
    job.setOutputFormat(LadleOutputFormat.class);
    job.setOutputCommitter(MapredCommitter.class);
    new ProgramOutput().store(new JobContextImpl(job, new JobID()), sink.toPart(), schema);
  }

  @Override
  public void checkOutputSpecs(FileSystem unused, JobConf job) throws IOException {
    MapredCommitter.require(job);
    new ProgramOutput().plan(new JobContextImpl(job, new JobID()));
  }

  @Override
  public RecordWriter<K, Row> getRecordWriter(
      FileSystem unused, JobConf job, String name, Progressable progress) throws IOException {
    return (ProgramWriter<K, Row>)
        new io.ladle.mapreduce.LadleOutputFormat<K>()
            .getRecordWriter(MapredCommitter.attemptOf(job));
  }
}
