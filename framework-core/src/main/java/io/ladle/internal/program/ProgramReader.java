package io.ladle.internal.program;

import com.google.common.io.Closer;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.internal.plan.Leases;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.row.Cells;
import io.ladle.internal.task.Attempt;
import io.ladle.internal.task.SplitReader;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.jspecify.annotations.Nullable;

/**
 * Reads one split for a program, a row at a time, for either of Hadoop's APIs.
 *
 * @param <K> the class of the keys
 * @param <V> the class of the records
 */
public abstract class ProgramReader<K, V> extends RecordReader<K, V>
    implements org.apache.hadoop.mapred.RecordReader<K, V> {

  private final Closer held = Closer.create();
  private final ProgramSplit split;
  private final EndpointJob endpointJob;
  private final Schema schema;
  private final SplitReader reader;
  private @Nullable Batch batch;
  private @Nullable IOException failure;
  private @Nullable K key;
  private @Nullable V value;
  private int row;
  private long count;
  private boolean ended;

  protected ProgramReader(ProgramInput input, ProgramSplit split, JobContext job)
      throws IOException {
    this.split = split;
    Configuration hadoop = job.getConfiguration();
    try {
      JobSession session =
          JobSession.folder(hadoop).isPresent()
              ? JobSession.ofWorker(hadoop)
              : held.register(JobSession.open(hadoop));
      endpointJob = new EndpointJob(input, job, session);
      TablePlan plan = endpointJob.json.read(split.job(), TablePlan.class);
      schema = plan.sinkSchema();
      reader = endpointJob.inWorker(() -> open(endpointJob.thaw(plan), hadoop));
    } catch (IOException | RuntimeException unopened) {
      Leases.release(held);
      throw unopened;
    }
  }

  private SplitReader open(Run run, Configuration hadoop) throws IOException {
    int attempt =
        Optional.ofNullable(hadoop.get(MRJobConfig.TASK_ATTEMPT_ID))
            .map(name -> TaskAttemptID.forName(name).getId())
            .orElse(0);
    return held.register(
        new SplitReader(held.register(new Attempt(run, split.task(), attempt, split.data()))));
  }

  /** Puts the next row in some cells, and says whether there was one. */
  protected final boolean load(Cells cells) throws IOException {
    if (failure != null) {
      throw failure;
    }
    if (!ended && (batch == null || row == batch.size())) {
      try {
        batch = reader.next();
      } catch (IOException | RuntimeException | Error lost) {
        failure = endpointJob.forHadoop(lost);
        throw failure;
      }
      row = 0;
    }
    ended = batch == null;
    if (batch != null) {
      cells.load(schema, batch, row++);
      count++;
    }
    return !ended;
  }

  /** The number of the last row among the rows of all splits, from 0. */
  final long number() {
    return split.getStart() + count - 1;
  }

  @Override
  public final void initialize(InputSplit same, TaskAttemptContext task) {}

  @Override
  public final boolean nextKeyValue() throws IOException {
    return next(getCurrentKey(), getCurrentValue());
  }

  @Override
  public final K getCurrentKey() {
    if (key == null) {
      key = createKey();
    }
    return key;
  }

  @Override
  public final V getCurrentValue() {
    if (value == null) {
      value = createValue();
    }
    return value;
  }

  @Override
  public final long getPos() {
    return count;
  }

  /** From 0 to 1, however wrong the guess at the split's size. */
  @Override
  public final float getProgress() {
    long rows = split.getEnd() - split.getStart();
    if (ended) {
      return 1;
    }
    return rows == 0 ? 0 : Math.min(1, (float) count / rows);
  }

  @Override
  public final void close() throws IOException {
    try {
      held.close();
    } catch (IOException | RuntimeException | Error failed) {
      throw endpointJob.forHadoop(failed);
    }
  }
}
