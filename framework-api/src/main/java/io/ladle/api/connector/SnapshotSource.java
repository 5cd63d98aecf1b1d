package io.ladle.api.connector;

import io.ladle.api.option.Options;
import java.util.Optional;

/**
 * A source whose splits share one state through the plan's lease. A framework that asks Ladle's
 * InputFormat for splits outside a MapReduce job holds no lease, so it is given one split.
 */
public interface SnapshotSource {

  /**
   * The keys with which a task reads the state that it finds, or nothing if these say so already.
   */
  Optional<Options> withoutSnapshot(Options options);
}
