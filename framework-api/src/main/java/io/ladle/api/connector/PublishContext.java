package io.ladle.api.connector;

import io.ladle.api.position.Move;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What the engine gives to a sink that publishes. */
public interface PublishContext extends Context {
  /**
   * Sets aside a staged row that the target refuses, before the commit point.
   *
   * @param task the task that wrote the row
   * @throws io.ladle.api.LadleException that says where the row is, if the job allows no more
   */
  void reject(int task, BadRow row) throws IOException;

  /** The change of position that a {@link PositionKeeper} must commit with the rows, if any. */
  default Optional<Move> move() {
    return Optional.empty();
  }

  /** Forgets the rows that earlier tries at publishing set aside, when a new try starts. */
  void forgetRejects() throws IOException;

  /**
   * Tells, before the commit point, how many of the rows that the sink accepted change nothing in
   * the target, as when a trigger drops them. The last call counts.
   *
   * @param byTask each task's share of them, in the tasks' order, or none if that is not known
   */
  default void skipped(long rows, List<Long> byTask) throws IOException {}

  /**
   * Tells, before the commit point, how many stored rows a mirror deletes. The last call counts.
   */
  default void deleted(long rows) throws IOException {}

  /**
   * For a mirror that {@linkplain Sink#sparesBy spares} bad rows: the number of those whose keys
   * its writers were not given, unless the job allows gaps. Any stored row may be one of them.
   */
  default long untracedRejects() {
    return 0;
  }

  /** Adds warnings to the report, before the commit point. The last call counts. */
  default void warn(List<String> warnings) throws IOException {}

  /**
   * Tells, before the commit point, of work that must follow it. Unless a later call says that none
   * is left, the job fails although its rows have landed.
   *
   * @param work a clause for the user, or nothing once all is done
   */
  default void leaveUndone(Optional<String> work) throws IOException {}
}
