package io.ladle.mapred;

import io.ladle.internal.program.DbOutput;
import io.ladle.internal.program.MapredCommitter;
import io.ladle.internal.program.ProgramWriter;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputFormat;
import org.apache.hadoop.mapred.RecordWriter;
import org.apache.hadoop.mapred.lib.db.DBOutputFormat;
import org.apache.hadoop.mapred.lib.db.DBWritable;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.util.Progressable;

/**
 * Takes the place of the {@code mapred} API's {@link DBOutputFormat}, with the contract of {@link
 * io.ladle.mapreduce.LadleDBOutputFormat}. A job must be set up by one of its {@code setOutput}
 * methods, which also set the committer that it needs.
 *
 * @param <K> the record class
 * @param <V> the class of the values, which are not used
 */
public final class LadleDBOutputFormat<K extends DBWritable, V> implements OutputFormat<K, V> {

  /** For Hadoop. */
  public LadleDBOutputFormat() {}

  /** Makes this the job's output format, for the named columns of a table that exists. */
  public static void setOutput(JobConf job, String tableName, String... fieldNames) {
    DBOutputFormat.setOutput(job, tableName, fieldNames);
    takeOver(job);
  }

  /** Makes this the job's output format, for the first columns of a table that exists. */
  public static void setOutput(JobConf job, String tableName, int fieldCount) {
    DBOutputFormat.setOutput(job, tableName, fieldCount);
    takeOver(job);
  }

  private static void takeOver(JobConf job) {
    job.setOutputFormat(LadleDBOutputFormat.class);
    job.setOutputCommitter(MapredCommitter.class);
  }

  @Override
  public void checkOutputSpecs(FileSystem unused, JobConf job) throws IOException {
    MapredCommitter.require(job);
    new DbOutput().plan(new JobContextImpl(job, new JobID()));
  }

  @Override
  public RecordWriter<K, V> getRecordWriter(
      FileSystem unused, JobConf job, String name, Progressable progress) throws IOException {
    return ProgramWriter.ofRecords(MapredCommitter.attemptOf(job));
  }
}
