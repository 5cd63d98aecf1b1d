package io.ladle.mapreduce;

import io.ladle.internal.program.DbOutput;
import io.ladle.internal.program.ProgramCommitter;
import io.ladle.internal.program.ProgramWriter;
import java.io.IOException;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBOutputFormat;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;

/**
 * Takes the place of Hadoop's {@link DBOutputFormat}, with the same {@link DBConfiguration} and the
 * same records. It commits as {@link LadleOutputFormat} does: all rows land once, in one
 * transaction, or the table stays as it was. That takes a staging table; for an account that cannot
 * create one, set the property {@code ladle.sink.commit} to {@code direct}.
 *
 * @param <K> the record class. The {@code PreparedStatement} that it is given offers only the
 *     setters, which round numbers and times to their column's scale as an {@code INSERT} does
 * @param <V> the class of the values, which are not used
 */
public final class LadleDBOutputFormat<K extends DBWritable, V> extends DBOutputFormat<K, V> {

  /** For Hadoop. */
  public LadleDBOutputFormat() {}

  /** Makes this the job's output format, for the named columns of a table that exists. */
  public static void setOutput(Job job, String tableName, String... fieldNames) throws IOException {
    DBOutputFormat.setOutput(job, tableName, fieldNames);
    job.setOutputFormatClass(LadleDBOutputFormat.class);
  }

  /** Makes this the job's output format, for the first columns of a table that exists. */
  public static void setOutput(Job job, String tableName, int fieldCount) throws IOException {
    DBOutputFormat.setOutput(job, tableName, fieldCount);
    job.setOutputFormatClass(LadleDBOutputFormat.class);
  }

  @Override
  public void checkOutputSpecs(JobContext job) throws IOException {
    new DbOutput().plan(job);
  }

  @Override
  public RecordWriter<K, V> getRecordWriter(TaskAttemptContext task) throws IOException {
    return ProgramWriter.ofRecords(task);
  }

  @Override
  public OutputCommitter getOutputCommitter(TaskAttemptContext task) {
    return new ProgramCommitter();
  }
}
