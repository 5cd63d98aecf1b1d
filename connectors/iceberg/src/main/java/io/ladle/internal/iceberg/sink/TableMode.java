package io.ladle.internal.iceberg.sink;

/** What becomes of the rows that a table has. */
public enum TableMode {
  CREATE,
  APPEND,
  OVERWRITE,
  UPSERT,
  MIRROR
}
