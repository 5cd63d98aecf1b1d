package io.ladle.internal.mapreduce;

import com.google.common.hash.Hashing;
import io.ladle.api.connector.Context;
import io.ladle.api.data.Batch;
import io.ladle.api.data.RowBytes;
import io.ladle.api.merge.AbsentValues;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.MergePlan;
import io.ladle.internal.plan.Run;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/** Sends each row of a merge to the writer of its key. */
final class MergeMapper extends Mapper<NullWritable, Batch, BytesWritable, BytesWritable> {
  private final DataOutputBuffer buffer = new DataOutputBuffer();
  private final BytesWritable key = new BytesWritable();
  private final BytesWritable value = new BytesWritable();
  private List<JobPlan.Piece> writers = List.of();
  private long rows;

  @Override
  protected void setup(Context context) throws IOException {
    writers = MergeShuffle.writers(task(context).host().runs());
  }

  @Override
  protected void map(NullWritable none, Batch batch, Context context)
      throws IOException, InterruptedException {
    TaskRun task = task(context);
    task.serve(() -> task.write(batch));
    JobPlan.Piece piece = task.piece();
    Run run = task.host().runs().get(piece.table());
    MergePlan merge = run.plan().merge();
    if (merge == null) {
      // Only others of the job's tables are merged, and this one's sink has its rows.
      return;
    }
    List<String> names =
        AbsentValues.carry(batch.schema(), run.forTask(piece.task()).plan().sinkSchema()).names();
    int absent = names.indexOf(AbsentValues.COLUMN);
    int[] keyColumns = merge.key().stream().mapToInt(names::indexOf).toArray();
    int[] columns = run.plan().sinkSchema().names().stream().mapToInt(names::indexOf).toArray();
    int firstWriter = writers.indexOf(new JobPlan.Piece(piece.table(), merge.firstWriter(), ""));
    int age = merge.readsStored(piece.task()) ? piece.task() : merge.firstWriter() + piece.task();
    for (int row = 0; row < batch.size(); row++) {
      buffer.reset();
      buffer.writeInt(0);
      RowBytes.write(batch, row, keyColumns, buffer);
      int hash =
          Hashing.murmur3_32_fixed().hashBytes(buffer.getData(), 0, buffer.getLength()).asInt();
      buffer.writeInt(firstWriter + Math.floorMod(hash, merge.writers()), 0);
      buffer.writeInt(~age);
      buffer.writeLong(~rows++ << 1 | (batch.isDelete(row) ? 1 : 0));
      key.set(buffer.getData(), 0, buffer.getLength());
      buffer.reset();
      RowBytes.write(batch, row, columns, buffer);
      if (absent >= 0 && !batch.vector(absent).isNull(row)) {
        buffer.write(batch.bytes(absent).getBytes(row));
      }
      value.set(buffer.getData(), 0, buffer.getLength());
      context.write(key, value);
    }
  }

  private static TaskRun task(TaskInputOutputContext<?, ?, ?, ?> context) throws IOException {
    return ((SinkCommitter) context.getOutputCommitter()).task(context);
  }
}
