package io.ladle.internal.tables;

import io.ladle.api.connector.Lease;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Source;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.dialect.TableName;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.List;

/**
 * A source that reads many tables when the job sets its key {@code tables}.
 *
 * @param <P> the plain data that one table's tasks share
 * @param <S> the plain data of one split
 */
public interface TableSource<P extends Record, S extends Record> extends Source<P, S> {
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

    /** Plans one of them. The plan has no lease of its own. */
    SourcePlan<P, S> plan(TableName table, PlanContext context) throws IOException;

    /** Lets go of what only planning needed. */
    default void endPlanning() throws IOException {}
  }
}
