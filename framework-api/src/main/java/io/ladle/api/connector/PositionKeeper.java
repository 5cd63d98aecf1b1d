package io.ladle.api.connector;

import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.position.PositionStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A sink that keeps positions with its data, and commits a publish's {@link PublishContext#move}
 * with its rows. The defaults suit one that only ever adds rows.
 */
public interface PositionKeeper {
  /** The keys for a job that adds to the target run after run; a mode that cannot is a problem. */
  default Options forIncrements(Options options, Problems problems) {
    return options;
  }

  /** Where the positions of the jobs that write to this target are kept. */
  PositionStore positions(Options options) throws IOException;

  /**
   * If a later row replaces an earlier one of the same key: the key's columns, or none if they are
   * the primary key of the rows that the sink is given.
   */
  default Optional<List<String>> replacesBy(Options options, Context context) throws IOException {
    return Optional.empty();
  }

  /** Whether it has such a key, which takes no I/O to tell. */
  default boolean matchesKeys(Options options) {
    return false;
  }

  /**
   * Whether the target is to equal the source after each run, deletes included. The sink then acts
   * on {@link PlanContext#extent}, also in a job with no position.
   */
  default boolean mirrors(Options options) {
    return false;
  }

  /**
   * The keys for a full refresh, with which a run's rows replace all of the target's in one commit
   * with its position. Where a later row replaced an earlier one of its key, it still must.
   */
  default Options forRefresh(Options options, Problems problems) {
    problems.add(
        "type",
        "this sink cannot replace its rows, as a full refresh does; empty the target, and run \"ladle state JOB.json --reset\"");
    return options;
  }

  /**
   * For a job that only adds rows: the keys for one run in which each row replaces the stored ones
   * that equal it in some columns, if the sink can do that. It takes no I/O.
   */
  default Optional<Options> forRefill(Options options, List<String> identity) {
    return Optional.empty();
  }

  /** Whether its rows that replace others may have {@link io.ladle.api.merge.AbsentValues}. */
  default boolean takesAbsentValues(Options options) {
    return false;
  }

  /**
   * Where its targets are, if only its secret keys say so. It tells apart two jobs that are
   * otherwise alike, and must hold no password.
   */
  default String server(Options options) {
    return "";
  }
}
