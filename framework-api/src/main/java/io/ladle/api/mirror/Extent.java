package io.ladle.api.mirror;

import java.util.Optional;

/**
 * Which rows of its source a run gives to a mirror, and so which stored rows that may delete.
 *
 * @param changesOnly whether a stored row whose key the run does not give stays. The run then has
 *     the rows that may have changed, whole, and a {@linkplain io.ladle.api.data.Batch#markDelete
 *     delete} for each key that may be gone. No key comes twice, a delete has NULL outside its key,
 *     and the sink's key is that of the rows. Otherwise the run has all rows and no delete.
 * @param filtered whether the job leaves some of the source's rows out. A stored row that the run
 *     lacks or deletes may then lie outside the filter, and must stay unless the job says {@code
 *     "replace": "all"}. A sink that cannot tell stops before it deletes one.
 * @param condition the whole filter, if it is a condition that holds of the rows as the sink gets
 *     them
 */
public record Extent(boolean changesOnly, boolean filtered, Optional<Condition> condition) {

  /** Every row of the source. */
  public static final Extent ALL = new Extent(false, false, Optional.empty());

  /**
   * SQL that can follow {@code WHERE}.
   *
   * @param dialect the name of the dialect in which it is written
   */
  public record Condition(String dialect, String sql) {}
}
