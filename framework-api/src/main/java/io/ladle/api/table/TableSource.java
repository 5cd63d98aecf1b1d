package io.ladle.api.table;

import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.api.position.PositionTracker;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A source that can read many tables in one job. The sink names each by <code>${table}</code>.
 *
 * @param <P> the plain data that one table's tasks share
 * @param <S> the plain data of one split
 */
public interface TableSource<P extends Record, S extends Record> extends Source<P, S> {
  /** Whether a job with these keys reads many; by default, if it sets {@link TablePatterns#KEY}. */
  default boolean readsMany(Options options) {
    return options.has(TablePatterns.KEY);
  }

  /**
   * Whether a table may have a value of its own for a key, in {@code tables.each}. A source that
   * says so of any must give {@link Tables#all}, and plan each table with its {@link
   * JobTable#keys}.
   */
  default boolean variesByTable(String key) {
    return false;
  }

  /** As {@link #check}, for the keys of a table that has its own. */
  default void checkTable(Options options, Problems problems) {
    check(options, problems);
  }

  /** The tables that the job picks: at least one. */
  Tables<P, S> tables(Options options, PlanContext context) throws IOException;

  /**
   * The picked tables. As a lease it holds what all their plans rest on, such as one snapshot.
   *
   * @param <P> the plain data that one table's tasks share
   * @param <S> the plain data of one split
   */
  interface Tables<P extends Record, S extends Record> extends Lease {
    List<TableName> names();

    /**
     * What {@link TablePatterns#select} gave, if the source used that. Otherwise the engine chooses
     * among the {@link #names}.
     */
    default Optional<List<JobTable>> all() {
      return Optional.empty();
    }

    /** Before the first is planned: tells the positions of those that are incremental. */
    default void begin(Map<TableName, PositionTracker> positions) throws IOException {}

    /** Plans one of them. The plan has no lease of its own. */
    SourcePlan<P, S> plan(TableName table, PlanContext context) throws IOException;

    /** Lets go of what only planning needed. */
    default void endPlanning() throws IOException {}

    /** Lets go of the rest, when the job ends. */
    @Override
    default void close() throws IOException {}
  }
}
