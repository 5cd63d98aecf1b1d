package io.ladle.api.table;

import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.Sink;
import io.ladle.api.option.Options;
import io.ladle.api.position.Move;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A sink that prepares and publishes all the tables of a job together. Each table is a run of its
 * own in every other call.
 *
 * @param <P> the plain data of one table's plan
 * @param <R> the plain data of a receipt
 */
public interface JointSink<P extends Record, R extends Record> extends Sink<P, R> {
  /**
   * One table before its tasks start.
   *
   * @param move what {@link PublishContext#move} will give, for a sink that writes to its target
   *     before then
   */
  record Planned<P>(Options options, P plan, Context context, Optional<Move> move) {
    public Planned(Options options, P plan, Context context) {
      this(options, plan, context, Optional.empty());
    }
  }

  /** One table whose tasks have finished. */
  record Staged<P, R>(Options options, P plan, List<R> receipts, PublishContext context) {}

  /** As {@link #prepare}, with one lease for all. */
  Lease prepareAll(List<Planned<P>> tables) throws IOException;

  /** As {@link #publish}, with one commit point for all. */
  void publishAll(List<Staged<P, R>> tables) throws IOException;
}
