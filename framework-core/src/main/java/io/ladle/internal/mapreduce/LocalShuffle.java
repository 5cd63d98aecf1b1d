package io.ladle.internal.mapreduce;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.Merger;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.jspecify.annotations.Nullable;

/**
 * Gives a reducer in the client's process its share of the maps' files, where they lie. Hadoop's
 * own shuffle would copy them first, keep its failures to its log, and with Kerberos need a native
 * library.
 */
final class LocalShuffle implements ShuffleConsumerPlugin<BytesWritable, BytesWritable> {
  private @Nullable Context<BytesWritable, BytesWritable> context;

  @Override
  public void init(Context<BytesWritable, BytesWritable> given) {
    context = given;
  }

  @Override
  public RawKeyValueIterator run() throws IOException {
    Context<BytesWritable, BytesWritable> reduce = Objects.requireNonNull(context);
    Host host = Host.of(new JobContextImpl(reduce.getJobConf(), reduce.getReduceId().getJobID()));
    return host.guard(() -> merge(reduce));
  }

  private static RawKeyValueIterator merge(Context<BytesWritable, BytesWritable> reduce)
      throws IOException {
    JobConf job = reduce.getJobConf();
    FileSystem fs = FileSystem.getLocal(job).getRaw();
    List<Merger.Segment<BytesWritable, BytesWritable>> shares = new ArrayList<>();
    for (MapOutputFile map : reduce.getLocalMapFiles().values()) {
      Path file = map.getOutputFile();
      // For each reducer: where its share starts, its length, and its length as stored.
      try (FSDataInputStream index = fs.open(file.suffix(".index"))) {
        index.seek(
            (long) reduce.getReduceId().getTaskID().getId()
                * MapTask.MAP_OUTPUT_INDEX_RECORD_LENGTH);
        long start = index.readLong();
        index.readLong();
        shares.add(
            new Merger.Segment<>(job, fs, file, start, index.readLong(), reduce.getCodec(), true));
      }
    }
    @SuppressWarnings("unchecked") // Hadoop gives a raw type.
    RawComparator<BytesWritable> order = job.getOutputKeyComparator();
    return Merger.merge(
        job,
        fs,
        BytesWritable.class,
        BytesWritable.class,
        reduce.getCodec(),
        shares,
        job.getInt(MRJobConfig.IO_SORT_FACTOR, MRJobConfig.DEFAULT_IO_SORT_FACTOR),
        new Path(reduce.getReduceId().toString()),
        order,
        reduce.getReporter(),
        true,
        reduce.getSpilledRecordsCounter(),
        null,
        reduce.getMergePhase(),
        TaskType.REDUCE);
  }

  @Override
  public void close() {}
}
