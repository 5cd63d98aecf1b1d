package io.ladle.api.transform;

import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Configurable;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A change to rows on their way from the source to the sink, one batch at a time. */
public interface Transform extends Configurable {

  /**
   * Fits the transform to its input. It is called on the client to check the job, and again in each
   * task, and must give the same schema each time.
   *
   * @return nothing if the keys do not fit the input, which it reports as problems
   */
  Optional<Step> bind(Options options, Schema input, Problems problems);

  /**
   * The type that a column should have before this transform, given the target's column of its
   * name. A source with no types of its own, such as CSV, reads it so. The last transform is asked
   * first.
   */
  default DataType inputType(Options options, Column wanted) {
    return wanted.type();
  }

  /** A transform that is ready for one task's rows, on one thread. */
  interface Step {

    /** The columns of the rows that it gives. */
    Schema schema();

    /**
     * The input's columns whose values it hides, as a mask or a hash does. The engine then keeps
     * the values that they had before this step out of every message, plan and file of rejects. A
     * column that it leaves out needs no mention.
     */
    default Set<String> conceals() {
      return Set.of();
    }

    /**
     * The new name of each column that it renames, by the old one, so that the engine can follow a
     * column to a later step that conceals it.
     */
    default Map<String, String> renames() {
      return Map.of();
    }

    /**
     * Whether it leaves out no row but those that it rejects, so that a {@linkplain
     * io.ladle.api.connector.Coverage#WHOLE whole table} stays one.
     */
    default boolean keepsRows() {
      return false;
    }

    /**
     * Whether it only hands an input column's values on, so that its result is the same whichever
     * type the source gives them.
     */
    default boolean passesOn(String column) {
      return false;
    }

    /**
     * Whether a column of its input has the same values afterwards, if perhaps another name or
     * type. Only then can a mirror compare it with the target's.
     */
    default boolean keepsValues(String column) {
      return false;
    }

    /**
     * Changes some rows, and keeps no reference to them. It may leave rows out, but never adds or
     * reorders any: each keeps its {@linkplain Batch#position position}, by which a sink tells rows
     * apart, and the engine carries the {@linkplain Batch#markDelete marks of deletes} across it.
     *
     * @param input it may be empty, and has no more rows than a new batch of this step's {@link
     *     #schema} holds. It may be changed in place and returned, if the schema stays the same.
     * @return the result, which may be empty, and is valid until the next call
     */
    Batch apply(Batch input, TaskContext context) throws IOException;
  }
}
