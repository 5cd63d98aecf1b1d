package io.ladle.api.condition;

import io.ladle.api.data.Batch;
import java.util.List;

/** A test of one row, in SQL's logic of three values. It serves one thread. */
@FunctionalInterface
public interface Condition {
  /** The outcome of a test. A comparison with NULL is unknown. */
  enum Truth {
    FALSE,
    UNKNOWN,
    TRUE;

    static Truth of(boolean holds) {
      return holds ? TRUE : FALSE;
    }

    Truth not() {
      return this == UNKNOWN ? UNKNOWN : of(this == FALSE);
    }
  }

  Truth test(Batch batch, int row);

  /**
   * Whether it may be true of some row whose values lie within bounds, such as a file's statistics.
   *
   * @param bounds the least values in row 0 and the greatest in row 1; NULL where one is not known
   */
  default boolean mayHoldWithin(Batch bounds) {
    return true;
  }

  default Condition not() {
    return (batch, row) -> test(batch, row).not();
  }

  /** SQL's AND. */
  static Condition all(List<Condition> parts) {
    return Junction.decidedBy(Truth.FALSE, parts);
  }

  /** SQL's OR. */
  static Condition any(List<Condition> parts) {
    return Junction.decidedBy(Truth.TRUE, parts);
  }
}
