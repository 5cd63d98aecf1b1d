package io.ladle.api.connector;

import io.ladle.api.data.Schema;

/**
 * How a sink will write.
 *
 * @param <P> the type of its plain data
 * @param schema the input's columns, in the same order, as the sink wants them; where a type
 *     differs, the engine converts each value exactly or fails
 * @param shared what the sink's later calls need
 * @param explanation what the plan and the report tell the user
 * @param direct whether {@link BatchWriter#finish} itself puts a task's rows in the target. Then
 *     each task gets one attempt, with no retry, speculation or restart of the job; the job is done
 *     when all have finished; {@link Sink#settle} is called only after a failure, and its answer is
 *     not used; and the failure's message names the tasks that landed
 */
public record SinkPlan<P extends Record>(
    Schema schema, P shared, Explanation explanation, boolean direct) {
  /** A plan whose rows land when they are published. */
  public SinkPlan(Schema schema, P shared, Explanation explanation) {
    this(schema, shared, explanation, false);
  }
}
