package io.ladle.api.connector;

import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Configurable;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * Where rows go. The calls come in the order below and from different processes, so all that they
 * share is the options and {@linkplain Source plain data}.
 *
 * @param <P> the plain data of the plan
 * @param <R> the plain data of a receipt, which names what one attempt wrote
 */
public interface Sink<P extends Record, R extends Record> extends Configurable {
  /** The class as which a stored plan is read back. */
  Class<P> planType();

  /** The class as which a stored receipt is read back. */
  Class<R> receiptType();

  /**
   * On the client, before a run is planned: finishes or undoes what dead runs left half done, where
   * that would mislead the plan. A job that is only planned or previewed does not call it.
   */
  default void recover(Options options) throws IOException {}

  /** The files and folders that it writes, which must not hold the job's rejected rows. */
  default List<URI> outputs(Options options) throws IOException {
    return List.of();
  }

  /** On the client, before the source plans: the columns of a target that exists already. */
  default List<Column> expected(Options options, Context context) throws IOException {
    return List.of();
  }

  /** On the client, before the source plans: which types it would rather be given. */
  default TypeWishes wishes(Options options, Context context) throws IOException {
    return TypeWishes.NONE;
  }

  /** On the client, before the source plans: whether one task must write all the rows. */
  default boolean needsOneTask(Options options) throws IOException {
    return false;
  }

  /** On the client: decides how rows of a schema will be written, and changes nothing. */
  SinkPlan<P> plan(Options options, Schema input, PlanContext context) throws IOException;

  /**
   * Whether a plan takes rows from the target even if it is given none. The engine then stops a run
   * whose input is {@linkplain Risk#EMPTY_INPUT empty} for no good reason. It changes nothing, and
   * may be called on the client or just before {@link #publish}.
   */
  default boolean replacesRows(Options options, P plan, Context context) throws IOException {
    return false;
  }

  /**
   * In a task: whether the writers of a plan act on rows that are {@linkplain
   * io.ladle.api.data.Batch#markDelete deletes}. If not, such a row stops the job.
   */
  default boolean takesDeletes(Options options, P plan) {
    return false;
  }

  /**
   * For a mirror that is given all rows: whether it keeps the stored rows of bad rows, and by which
   * of the input's columns it finds them. Its writers then get each such key as a {@linkplain
   * io.ladle.api.data.Batch#markDelete marked} row, and it must heed {@link
   * PublishContext#untracedRejects}. If it does not keep them, the engine stops a run that has bad
   * rows and {@linkplain #replacesRows replaces} stored ones.
   */
  default Optional<List<String>> sparesBy(Options options, P plan) {
    return Optional.empty();
  }

  /**
   * On the client: makes the place where attempts write.
   *
   * @return what marks the run as alive, held until {@link #settle} has returned
   */
  Lease prepare(Options options, P plan, Context context) throws IOException;

  /** In a task: starts an attempt, whose batches have the {@linkplain SinkPlan#schema schema}. */
  BatchWriter<R> write(Options options, P plan, Schema schema, TaskContext context)
      throws IOException;

  /**
   * In the application master: makes the winning attempts visible, at one commit point. After a
   * crash it is called again with the same receipts, and the rows must still land once.
   *
   * @param receipts one for each task, in the tasks' order
   */
  void publish(Options options, P plan, List<R> receipts, PublishContext context)
      throws IOException;

  /**
   * On the client, however the job ended: finds out whether the commit point was passed, finishes
   * or undoes an interrupted publish accordingly, and removes what {@link #prepare} and the
   * attempts left. Once it has answered false, no late {@link #publish} may take effect. For an
   * incremental job, a later run may call it again, or in place of a client that died, and gets the
   * same answer.
   *
   * @return whether the rows were published
   * @throws IOException if that cannot be learned; then nothing is removed
   */
  boolean settle(Options options, P plan, Context context) throws IOException;

  /**
   * For {@code ladle cleanup}: settles the runs whose clients have died, and never touches a live
   * one.
   *
   * @return a sentence for each run that was found
   */
  default List<String> cleanup(Options options) throws IOException {
    return List.of();
  }
}
