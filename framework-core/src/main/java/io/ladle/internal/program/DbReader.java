package io.ladle.internal.program;

import io.ladle.api.data.Schema;
import io.ladle.internal.row.Cells;
import io.ladle.internal.row.RowResultSet;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Reads a split into a program's records, for either of Hadoop's APIs.
 *
 * @param <T> the record class
 */
public final class DbReader<T extends DBWritable> extends ProgramReader<LongWritable, T> {

  private final Configuration hadoop;

  private final Cells cells = new Cells(Schema.of());
  private final ResultSet result = RowResultSet.of(cells);

  public DbReader(ProgramSplit split, JobContext job) throws IOException {
    super(new DbInput(), split, job);
    hadoop = job.getConfiguration();
  }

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
    if (!load(cells)) {
      return false;
    }
    number.set(number());
    try {
      record.readFields(result);
    } catch (SQLException refused) {
      throw new IOException(
          "%s cannot read row %s: %s"
              .formatted(record.getClass().getName(), number(), refused.getMessage()),
          refused);
    }
    return true;
  }
}
