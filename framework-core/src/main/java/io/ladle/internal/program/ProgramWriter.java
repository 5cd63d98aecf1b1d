package io.ladle.internal.program;

import io.ladle.internal.row.Cells;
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
 * @param <K> the class of the keys
 * @param <V> the class of the values
 */
public final class ProgramWriter<K, V> extends RecordWriter<K, V>
    implements org.apache.hadoop.mapred.RecordWriter<K, V> {

  /** Gives the row for a key and a value. */
  @FunctionalInterface
  public interface Rows<K, V> {
    Cells of(K key, V value) throws IOException;
  }

  private final AttemptOutput output;
  private final Rows<K, V> rows;

  public ProgramWriter(TaskAttemptContext task, Rows<K, V> rows) throws IOException {
    output = AttemptOutput.of(task);
    this.rows = rows;
  }

  /** A writer of the records that are its keys. */
  public static <K extends DBWritable, V> ProgramWriter<K, V> ofRecords(TaskAttemptContext task)
      throws IOException {
    RowStatement statement = new RowStatement(AttemptOutput.of(task).schema());
    return new ProgramWriter<>(
        task,
        (record, unused) -> {
          try {
            return statement.rowOf(record);
          } catch (SQLException refused) {
            throw new IOException("cannot write " + record + ": " + refused.getMessage(), refused);
          }
        });
  }

  @Override
  public void write(K key, V value) throws IOException {
    output.write(rows.of(key, value));
  }

  @Override
  public void close(TaskAttemptContext task) {}

  @Override
  public void close(Reporter reporter) {}
}
