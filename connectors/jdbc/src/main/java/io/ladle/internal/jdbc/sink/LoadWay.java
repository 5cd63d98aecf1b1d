package io.ladle.internal.jdbc.sink;

import io.ladle.api.connector.BatchWriter;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Options;
import io.ladle.api.table.JointSink.Planned;
import io.ladle.api.table.JointSink.Staged;
import java.io.IOException;
import java.util.List;

/**
 * A way for rows to reach their targets, in the steps of a {@link Sink}. {@link WayChoice} picks
 * one, and all the tables of a job take the same.
 */
interface LoadWay {
  /** On the client: makes the place where tasks write. */
  Lease prepare(List<Planned<LoadPlan>> tables) throws IOException;

  /** In a task: starts an attempt. */
  BatchWriter<LoadReceipt> write(Options options, LoadPlan plan, Schema schema, TaskContext context)
      throws IOException;

  /** Once all tasks have finished: lands their rows. */
  void publish(List<Staged<LoadPlan, LoadReceipt>> tables) throws IOException;

  /** However the job ended: tells whether one table's rows landed, and tidies up. */
  boolean settle(LoadPlan plan, Context context) throws IOException;
}
