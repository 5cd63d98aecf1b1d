package io.ladle.api.mirror;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What an incremental source knows of the mirror that it feeds. It may always give all rows, and
 * gives {@linkplain Extent#changesOnly only changes} where that is sure to be enough.
 */
public interface MirrorTarget {

  /** A hash of the job's name, tables and sink, for naming what the source keeps for it. */
  String job();

  /** Whether the plan is for a run, which may set things up at the source. */
  boolean runs();

  /**
   * Why changes to rows of some schema cannot be applied by its key, as a clause, if they cannot.
   */
  Optional<String> obstacle(Schema source);

  /** A text that changes when the job's transforms or the sink's keys do. */
  String shape();

  /** Whether a column of the source reaches the target with its values as they were. */
  boolean keeps(Schema source, String column);

  /**
   * Reads some columns of all the stored rows, on the calling thread.
   *
   * @param source the source's columns
   * @param wanted some that the target {@link #keeps}, in the types and order in which to give them
   * @return false if they cannot all be read so
   */
  boolean scan(Schema source, Schema wanted, Consumer<Batch> rows) throws IOException;
}
