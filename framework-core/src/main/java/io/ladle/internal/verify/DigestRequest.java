package io.ladle.internal.verify;

import io.ladle.api.data.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks on one side of a comparison are asked. Rows fall in buckets by the leading bits of
 * their key's hash, or with no key of their own.
 *
 * @param columns the columns that are compared
 * @param key the places among them of the key's columns, or none
 * @param bits how many leading bits have been narrowed down
 * @param buckets the values of those bits for the rows that count
 * @param lists whether those rows are listed, and not only summed
 */
public record DigestRequest(
    List<Compared> columns, List<Integer> key, int bits, List<Long> buckets, boolean lists) {
  /** How many more bits each answer tells apart. */
  static final int STEP = 10;

  /** What does not count in a value, because a database may change it as it stores the value. */
  enum Leeway {
    NONE,
    PADDING,
    TRAILING_ZEROS,
    JSON_LAYOUT,
    TRUTH_WORDS
  }

  /**
   * A column, by its index on this side, and the type in which both sides compare it. The sink's
   * values of a masked column are {@code hidden}, since they may be raw. It has an {@code element}
   * type if its strings are arrays.
   */
  record Compared(
      int index, DataType type, Leeway leeway, @Nullable DataType element, boolean hidden) {}

  static long bucket(long hash, int bits) {
    return bits == 0 ? 0 : hash >>> (Long.SIZE - bits);
  }
}
