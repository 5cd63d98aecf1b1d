package io.ladle.internal.program;

import io.ladle.api.data.Schema;
import io.ladle.internal.row.Cells;
import io.ladle.internal.row.RowResultSet;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads a split into a program's records, for either of Hadoop's APIs.
 *
 * @param <T> the record class
 */
public final class DbReader<T extends DBWritable> extends RecordReader<LongWritable, T>
    implements org.apache.hadoop.mapred.RecordReader<LongWritable, T> {

  private final Configuration hadoop;
  private final RowReader rows;
  private final Cells cells = new Cells(Schema.of());
  private final ResultSet result = RowResultSet.of(cells);
  private final LongWritable key = new LongWritable();
  private @Nullable T value;

  public DbReader(ProgramSplit split, JobContext job) throws IOException {
    hadoop = job.getConfiguration();
    rows = new RowReader(new DbInput(), split, job);
  }

  @Override
  public void initialize(InputSplit split, TaskAttemptContext task) {}

  @Override
  public LongWritable createKey() {
    return new LongWritable();
  }

  @Override
  @SuppressWarnings("unchecked") // Hadoop's formats take the configured class on trust too.
  public T createValue() {
    return (T) ReflectionUtils.newInstance(new DBConfiguration(hadoop).getInputClass(), hadoop);
  }

  @Override
  public boolean next(LongWritable number, T record) throws IOException {
    if (!rows.next(cells)) {
      return false;
    }
    number.set(rows.number());
    try {
      record.readFields(result);
    } catch (SQLException refused) {
      throw new IOException(
          "%s cannot read row %s: %s"
              .formatted(record.getClass().getName(), rows.number(), refused.getMessage()),
          refused);
    }
    return true;
  }

  @Override
  public boolean nextKeyValue() throws IOException {
    if (value == null) {
      value = createValue();
    }
    return next(key, value);
  }

  @Override
  public LongWritable getCurrentKey() {
    return key;
  }

  @Override
  public T getCurrentValue() {
    return Objects.requireNonNull(value);
  }

  @Override
  public long getPos() {
    return rows.count();
  }

  @Override
  public float getProgress() {
    return rows.progress();
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
