package io.ladle.mapred;

import io.ladle.From;
import io.ladle.api.data.Schema;
import io.ladle.internal.program.ProgramInput;
import io.ladle.internal.program.ProgramReader;
import io.ladle.internal.program.ProgramSplit;
import io.ladle.mapreduce.Row;
import java.io.IOException;
import java.util.OptionalInt;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/** {@link io.ladle.mapreduce.LadleInputFormat} for the {@code mapred} API, with its contract. */
public final class LadleInputFormat implements InputFormat<NullWritable, Row> {

  /** For Hadoop. */
  public LadleInputFormat() {}

  /** Makes this the job's input format. The source is kept in the job's credentials. */
  public static void setInput(JobConf job, From source) {
    job.setInputFormat(LadleInputFormat.class);
    new ProgramInput().store(new JobContextImpl(job, new JobID()), source.toPart());
  }

  /** Asks the job's source for its columns, as for an output that takes the same rows. */
  public static Schema schema(JobConf job) throws IOException {
    return new ProgramInput().schema(new JobContextImpl(job, new JobID()));
  }

  /** The number of splits follows {@code ladle.tasks} or the source's size, and not the hint. */
  @Override
  public InputSplit[] getSplits(JobConf job, int hint) throws IOException {
    return new ProgramInput()
        .splits(new JobContextImpl(job, new JobID()), OptionalInt.empty())
        .toArray(InputSplit[]::new);
  }

  @Override
  public RecordReader<NullWritable, Row> getRecordReader(
      InputSplit split, JobConf job, Reporter reporter) throws IOException {
    return (ProgramReader<NullWritable, Row>)
        new io.ladle.mapreduce.LadleInputFormat()
            .createRecordReader(
                (ProgramSplit) split, new TaskAttemptContextImpl(job, new TaskAttemptID()));
  }
}
