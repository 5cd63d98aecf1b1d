package io.ladle.mapred;

import io.ladle.internal.program.DbInput;
import io.ladle.internal.program.DbReader;
import io.ladle.internal.program.MapCountProvider;
import io.ladle.internal.program.ProgramSplit;
import java.io.IOException;
import java.util.OptionalInt;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.db.DBInputFormat;
import org.apache.hadoop.mapred.lib.db.DBWritable;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of the {@code mapred} API's {@link DBInputFormat}, with the contract of {@link
 * io.ladle.mapreduce.LadleDBInputFormat}.
 *
 * @param <T> the record class
 */
public final class LadleDBInputFormat<T extends DBWritable> extends DBInputFormat<T> {

  /** For Hadoop. */
  public LadleDBInputFormat() {}

  /**
   * Makes this the job's input format, for some columns of a table.
   *
   * @param conditions an SQL condition for the rows to read, or null
   * @param orderBy what follows {@code ORDER BY}, or null
   */
  public static void setInput(
      JobConf job,
      Class<? extends DBWritable> inputClass,
      String tableName,
      @Nullable String conditions,
      @Nullable String orderBy,
      String... fieldNames) {
    DBInputFormat.setInput(job, inputClass, tableName, conditions, orderBy, fieldNames);
    job.setInputFormat(LadleDBInputFormat.class);
    MapCountProvider.keep();
  }

  /**
   * Makes this the job's input format, for a query, which needs no order.
   *
   * @param inputCountQuery is never run: Ladle counts the query's own rows
   */
  public static void setInput(
      JobConf job,
      Class<? extends DBWritable> inputClass,
      String inputQuery,
      @Nullable String inputCountQuery) {
    DBInputFormat.setInput(job, inputClass, inputQuery, inputCountQuery);
    job.setInputFormat(LadleDBInputFormat.class);
    MapCountProvider.keep();
  }

  /** Keeps the configuration, and opens no connection. */
  @Override
  public void setConf(Configuration conf) {
    dbConf = new DBConfiguration(conf);
  }

  @Override
  public void configure(JobConf job) {
    setConf(job);
  }

  @Override
  public InputSplit[] getSplits(JobConf job, int maps) throws IOException {
    return new DbInput()
        .splits(new JobContextImpl(job, new JobID()), OptionalInt.of(maps))
        .toArray(InputSplit[]::new);
  }

  @Override
  public RecordReader<LongWritable, T> getRecordReader(
      InputSplit split, JobConf job, Reporter reporter) throws IOException {
    return new DbReader<>((ProgramSplit) split, new JobContextImpl(job, new JobID()));
  }
}
