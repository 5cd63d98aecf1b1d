package io.ladle.api.connector;

import io.ladle.api.mirror.MirrorTarget;
import io.ladle.api.option.Options;
import io.ladle.api.position.Position;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * A source that can read only what is new since its last run. It finds and leaves its position
 * through {@link PlanContext#positions}.
 */
public interface IncrementalSource {
  /** The topic under which its plan's facts may show the position, which a job can hide. */
  String POSITION_FACT = "incremental";

  /** Whether a job with these keys goes on from a position. */
  boolean isIncremental(Options options);

  /** Whether such a job can feed a mirror, for which it must tell of rows that are gone. */
  default boolean findsDeletes(Options options) {
    return false;
  }

  /** The keys with which it reads all rows, as {@code verify} does. */
  Options whole(Options options);

  /** The values of the position that a user sets with {@code ladle state --to}. */
  Map<String, Object> after(String value);

  /**
   * Removes what it keeps at the source for a mirror, such as a replication slot, once {@code ladle
   * state --reset} has removed all the job's positions.
   *
   * @param job the job's {@linkplain MirrorTarget#job hash}
   */
  default void forget(Options options, String job, List<Position> removed) throws IOException {}

  /** What a run from a position reads, as words that can follow its column, such as "after 12". */
  String describe(Position position);
}
