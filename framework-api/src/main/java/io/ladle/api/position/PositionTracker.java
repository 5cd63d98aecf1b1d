package io.ladle.api.position;

import io.ladle.api.mirror.MirrorTarget;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/**
 * One table's position while its run is planned. The source calls {@link #start} and then {@link
 * #end}; the engine moves the position in one commit with the rows.
 */
public interface PositionTracker {
  /** How the user makes the next run read all rows, as words that follow "to do that, ". */
  String RESET =
      "run \"ladle state JOB.json --reset\" (of many tables, with --table; for a saved Sqoop job, --exec it with a --last-value below all rows)";

  /** How the user replaces the target with all rows, as words that follow "to do that, ". */
  String REFRESH = "run the job once with --full-refresh";

  /** The job's name. */
  String job();

  /** Says, before {@link #start}, that another program takes the rows out of the target. */
  void drain();

  /** Whether the source has said so. */
  boolean isDrained();

  /**
   * The position to start from. There is none for a first run or a full refresh, nor if a target
   * that replaces rows by key has been emptied.
   *
   * @param name tells it from the other positions of the job and of the target, as a table's name
   *     does
   * @throws EmptiedTargetException if any other target has lost the rows of earlier runs
   */
  Optional<Position> start(String name) throws IOException;

  /** After {@link #start}: the position that is stored, even if the run does not start from it. */
  default Optional<Position> stored() {
    return Optional.empty();
  }

  /** Whether a run has committed a position since {@link #start}. It asks the target again. */
  default boolean hasMoved() throws IOException {
    return false;
  }

  /** The target, if it is a mirror. */
  default Optional<MirrorTarget> mirror() {
    return Optional.empty();
  }

  /** For a sink: whether the run may bring any row or delete, as the source has said. */
  default boolean delivers() {
    return true;
  }

  /**
   * Says where the planned run ends.
   *
   * @param values plain JSON values with no secret, which {@link #start} gives to the next run
   * @param delivers whether the run may bring any row
   */
  void end(Map<String, ?> values, boolean delivers);

  /**
   * The sink's key, if a later row replaces an earlier one, so that reading a row again is safe.
   */
  Optional<Replacing> replacing();

  /** Whether a transform names a column, whose values had then better stay out of the position. */
  boolean isTransformed(String column);

  /** The change that the run makes, once the source has planned. */
  Optional<Move> move();
}
