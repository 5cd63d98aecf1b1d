package io.ladle.internal.jdbc.increment;

import io.ladle.api.data.ValueException;
import java.math.BigDecimal;
import java.util.Optional;

/** The values of a cursor, as numbers that are in the same order. */
interface Axis {

  /** The axis of the cursor's first column, unless that is text. */
  Optional<NumberAxis> first();

  /** What a value has in the {@link #first} column. */
  BigDecimal firstOf(BigDecimal value);

  /** Where the {@link #first} column's highest value that is not above a number begins. */
  BigDecimal atOrBelow(BigDecimal number);

  /** Whether the first column is a time. */
  boolean isTime();

  /** Whether the cursor is one column of integers, and so its values are their own numbers. */
  boolean isInteger();

  /** A value that is some steps of the way from one to another, or just below that. */
  BigDecimal between(BigDecimal low, BigDecimal high, int step, int steps);

  /**
   * The value of a text.
   *
   * @throws ValueException if it is none of this cursor's
   */
  BigDecimal parse(String text);

  /** A value as a position stores it, which is never empty. */
  String print(BigDecimal value);

  /** The condition for the rows above a value, or from it on. */
  String above(BigDecimal value, boolean inclusive);

  /** The condition for the rows below a value, or up to it. */
  String below(BigDecimal value, boolean inclusive);

  /** The condition for the rows that have a value: those with no NULL in any column. */
  String isNotNull();
}
