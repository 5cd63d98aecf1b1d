package io.ladle.internal.mapreduce;

import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.MergePlan;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TablePlan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Partitioner;

/**
 * The shuffle of a merge. A record's key is the number of the writer that it goes to, the row's
 * key, and a rank that puts the newest row first and whose last bit marks a delete; Hadoop sorts
 * these as bytes.
 */
public final class MergeShuffle extends Partitioner<BytesWritable, BytesWritable> {
  static final int RANK_BYTES = Integer.BYTES + Long.BYTES;

  private static final int LOCAL_BUFFER_MB = 24;

  /** On the client: puts the shuffle between a job's input and output. */
  public static void addTo(Job job, int reducers, boolean local) {
    job.setMapperClass(MergeMapper.class);
    job.setMapOutputKeyClass(BytesWritable.class);
    job.setMapOutputValueClass(BytesWritable.class);
    job.setPartitionerClass(MergeShuffle.class);
    job.setReducerClass(MergeReducer.class);
    job.setNumReduceTasks(reducers);
    job.setReduceSpeculativeExecution(false);
    if (local) {
      // By default each task takes most of a heap, which here they all share.
      Configuration hadoop = job.getConfiguration();
      hadoop.setInt(MRJobConfig.IO_SORT_MB, LOCAL_BUFFER_MB);
      hadoop.setClass(
          MRConfig.SHUFFLE_CONSUMER_PLUGIN, LocalShuffle.class, ShuffleConsumerPlugin.class);
    }
  }

  /** The writers of all tables, in the order of their numbers. */
  static List<JobPlan.Piece> writers(List<Run> runs) {
    List<JobPlan.Piece> writers = new ArrayList<>();
    for (int table = 0; table < runs.size(); table++) {
      TablePlan plan = runs.get(table).plan();
      MergePlan merge = plan.merge();
      for (int task = merge == null ? plan.tasks() : merge.firstWriter();
          task < plan.tasks();
          task++) {
        writers.add(new JobPlan.Piece(table, task, ""));
      }
    }
    return writers;
  }

  static boolean isDelete(BytesWritable key) {
    return (key.getBytes()[key.getLength() - 1] & 1) != 0;
  }

  static boolean isStored(BytesWritable key, MergePlan merge) {
    return ~ByteBuffer.wrap(key.getBytes()).getInt(key.getLength() - RANK_BYTES)
        < merge.firstWriter();
  }

  static int writerOf(BytesWritable key) {
    return ByteBuffer.wrap(key.getBytes()).getInt();
  }

  @Override
  public int getPartition(BytesWritable key, BytesWritable row, int reducers) {
    return writerOf(key) % reducers;
  }
}
