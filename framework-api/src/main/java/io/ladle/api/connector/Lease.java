package io.ladle.api.connector;

import java.io.Closeable;
import java.io.IOException;

/** Something that the client holds for as long as a job runs, such as a snapshot or a lock. */
@FunctionalInterface
public interface Lease extends Closeable {
  /** Holds nothing. */
  Lease NONE = () -> {};

  /**
   * Keeps it alive. The client calls this about once a second while the job runs.
   *
   * @throws IOException if it is lost, which fails the job
   */
  default void renew() throws IOException {}

  /**
   * For a source's lease, before it is closed: tells that some of the job's rows and positions have
   * landed, or may have. A run that changed nothing does not call it.
   *
   * @param all whether all are known to have
   */
  default void landed(boolean all) {}
}
