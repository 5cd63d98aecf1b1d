package io.ladle.internal.program;

import io.ladle.internal.row.RowStatement;
import java.io.IOException;
import java.sql.SQLException;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;

/**
 * Writes a program's records, for either of Hadoop's APIs. Closing it commits nothing.
 *
 * @param <K> the record class
 * @param <V> the class of the values, which are not used
 */
public final class DbWriter<K extends DBWritable, V> extends RecordWriter<K, V>
    implements org.apache.hadoop.mapred.RecordWriter<K, V> {

  private final AttemptOutput output;
  private final RowStatement statement;

  public DbWriter(TaskAttemptContext task) throws IOException {
    output = AttemptOutput.of(task);
    statement = new RowStatement(output.schema());
  }

  @Override
  public void write(K record, V unused) throws IOException {
    try {
      output.write(statement.rowOf(record));
    } catch (SQLException refused) {
      throw new IOException("cannot write " + record + ": " + refused.getMessage(), refused);
    }
  }

  @Override
  public void close(TaskAttemptContext task) {}

  @Override
  public void close(Reporter reporter) {}
}
