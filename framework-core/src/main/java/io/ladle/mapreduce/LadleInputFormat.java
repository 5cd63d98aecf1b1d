package io.ladle.mapreduce;

import io.ladle.From;
import io.ladle.api.data.Schema;
import io.ladle.internal.program.ProgramInput;
import io.ladle.internal.program.ProgramReader;
import io.ladle.internal.program.ProgramSplit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Gives a Mapper the rows of any of Ladle's sources, each once, in one reused {@link Row}.
 *
 * <p>Dialects and other extensions are found on the class path and in the folders that the property
 * {@code ladle.plugins.dir} names. They and Ladle's own jars go to a cluster with the job. The
 * property {@code ladle.tasks} sets the number of maps, which otherwise follows the source's size.
 *
 * <p>The JVM that submits the job holds the source's snapshot until the job has ended, and then
 * lets go by itself. If it exits first, the maps that need the snapshot fail. A source that is
 * wrong or cannot be reached fails the submission with an {@link io.ladle.api.LadleException}.
 */
public final class LadleInputFormat extends InputFormat<NullWritable, Row> {

  /** For Hadoop. */
  public LadleInputFormat() {}

  /** Makes this the job's input format. The source is kept in the job's credentials. */
  public static void setInput(Job job, From source) {
    job.setInputFormatClass(LadleInputFormat.class);
    new ProgramInput().store(job, source.toPart());
  }

  /** Asks the job's source for its columns, as for an output that takes the same rows. */
  public static Schema schema(JobContext job) throws IOException {
    return new ProgramInput().schema(job);
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    return new ArrayList<>(new ProgramInput().splits(job, OptionalInt.empty()));
  }

  @Override
  public RecordReader<NullWritable, Row> createRecordReader(
      InputSplit split, TaskAttemptContext task) throws IOException {
    return new ProgramReader<>(new ProgramInput(), (ProgramSplit) split, task) {
      @Override
      public NullWritable createKey() {
        return NullWritable.get();
      }

      @Override
      public Row createValue() {
        return new Row();
      }

      @Override
      public boolean next(NullWritable none, Row row) throws IOException {
        return load(row.cells());
      }
    };
  }
}
