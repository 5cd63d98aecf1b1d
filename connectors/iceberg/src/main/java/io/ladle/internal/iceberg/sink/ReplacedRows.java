package io.ladle.internal.iceberg.sink;

/** Which stored rows a run takes away. */
public enum ReplacedRows {
  /** None, and there must be none. */
  NOTHING_THERE,
  NONE,
  ALL,
  /** All, but only if every partition gets rows: the job does not say, and has only some rows. */
  PRESUMED_ALL,
  /** Those of the partitions that get rows. */
  PARTITIONS,
  /** Those that meet the job's condition. */
  WHERE,
  /** Those whose key the run has, as a row or as a delete. */
  KEYS,
  /** The same, but a delete must find no row, since that may lie outside the source's filter. */
  KEYS_BUT_NO_DELETE,
  /** The same, and every stored row must have one of the run's keys, for the same reason. */
  KEYS_OF_EVERY_ROW;

  boolean isByKey() {
    return this == KEYS || this == KEYS_BUT_NO_DELETE || this == KEYS_OF_EVERY_ROW;
  }
}
