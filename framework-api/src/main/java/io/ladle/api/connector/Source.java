package io.ladle.api.connector;

import io.ladle.api.data.Schema;
import io.ladle.api.mirror.Extent;
import io.ladle.api.option.Configurable;
import io.ladle.api.option.Options;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * Where rows come from. It plans splits on the client, and reads each in a task, which may be in
 * another process.
 *
 * <p>What passes between them is <i>plain data</i>: records of strings, numbers, booleans, enums,
 * lists, maps with string keys, and other such records. It is stored in the clear, so it holds no
 * secret.
 *
 * @param <P> the plain data that all tasks share
 * @param <S> the plain data of one split
 */
public interface Source<P extends Record, S extends Record> extends Configurable {
  /** The class as which the stored data that all tasks share is read back. */
  Class<P> planType();

  /** The class as which a stored split is read back. */
  Class<S> splitType();

  /** Decides the schema and the splits, and moves nothing. Each row is in exactly one split. */
  SourcePlan<P, S> plan(Options options, PlanContext context) throws IOException;

  /**
   * What it reads, which the job's sink must leave alone: files and folders, or under a scheme of
   * its own, other things.
   */
  default List<URI> inputs(Options options) throws IOException {
    return List.of();
  }

  /** What the rows of a plan stand for. */
  default Coverage coverage(Options options, P plan) {
    return Coverage.SELECTED;
  }

  /** For a mirror: which of the source's rows a plan gives. */
  default Extent extent(Options options, P plan) {
    return Extent.ALL;
  }

  /** Starts to read a split from its beginning. A split is read again when its task is retried. */
  BatchReader read(Options options, P plan, Schema schema, S split, TaskContext context)
      throws IOException;

  /**
   * How to tell the user where a bad row is, for a source that {@linkplain
   * io.ladle.api.data.Batch#setPosition sets positions}. Asking does no I/O. With none, the engine
   * numbers the rows.
   */
  default Optional<Locator> locator(Options options, P plan, S split) {
    return Optional.empty();
  }
}
