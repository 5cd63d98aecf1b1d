package io.ladle.internal.file.sink;

/** What becomes of a row whose partition's value is the empty string. */
enum EmptyPartition {
  /** It is a bad row, since Hive and Spark have no such partition. */
  REJECT,
  /** It goes to the partition of NULL, where those two put it. */
  NULL,
  /** It goes to a folder such as {@code country=}, which only Ladle and DuckDB read. */
  KEEP
}
