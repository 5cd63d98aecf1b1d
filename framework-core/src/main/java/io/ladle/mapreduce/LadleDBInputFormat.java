package io.ladle.mapreduce;

import io.ladle.internal.program.DbInput;
import io.ladle.internal.program.DbReader;
import io.ladle.internal.program.MapCountProvider;
import io.ladle.internal.program.ProgramSplit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBInputFormat;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of Hadoop's {@link DBInputFormat}, with the same {@link DBConfiguration} and the
 * same records. It reads as {@link LadleInputFormat} does, so each row comes once, in even splits.
 *
 * <p>The property {@code ladle.tasks} sets the number of maps, or else {@code mapreduce.job.maps}.
 * Input with no primary key is paged. A key is its row's number, from 0. The URL picks the dialect,
 * and the driver's class is not used. The password moves to the job's credentials at submission.
 *
 * @param <T> the record class. The {@code ResultSet} that it is given holds one row, and offers
 *     only the getters, {@code wasNull}, {@code findColumn} and {@code getMetaData}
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
      Job job,
      Class<? extends DBWritable> inputClass,
      String tableName,
      @Nullable String conditions,
      @Nullable String orderBy,
      String... fieldNames) {
    DBInputFormat.setInput(job, inputClass, tableName, conditions, orderBy, fieldNames);
    job.setInputFormatClass(LadleDBInputFormat.class);
    MapCountProvider.keep();
  }

  /**
   * Makes this the job's input format, for a query, which needs no order.
   *
   * @param inputCountQuery is never run: Ladle counts the query's own rows
   */
  public static void setInput(
      Job job,
      Class<? extends DBWritable> inputClass,
      String inputQuery,
      @Nullable String inputCountQuery) {
    DBInputFormat.setInput(job, inputClass, inputQuery, inputCountQuery);
    job.setInputFormatClass(LadleDBInputFormat.class);
    MapCountProvider.keep();
  }

  /** Keeps the configuration, and opens no connection. */
  @Override
  public void setConf(Configuration conf) {
    dbConf = new DBConfiguration(conf);
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    int maps = job.getConfiguration().getInt(MRJobConfig.NUM_MAPS, 1);
    return new ArrayList<>(new DbInput().splits(job, OptionalInt.of(maps)));
  }

  @Override
  public RecordReader<LongWritable, T> createRecordReader(InputSplit split, TaskAttemptContext task)
      throws IOException {
    return new DbReader<>((ProgramSplit) split, task);
  }
}
