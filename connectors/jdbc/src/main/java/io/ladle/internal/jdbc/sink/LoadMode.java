package io.ladle.internal.jdbc.sink;

/** What a load does to the rows that the target has. */
enum LoadMode {
  APPEND,
  OVERWRITE,
  UPSERT,
  UPDATE,
  /** Makes it equal the input. A table with no key has a plan with none. */
  MIRROR,
  /** Wants a table with no rows. Once that is checked, the plan is that of {@link #APPEND}. */
  CREATE;

  /** Whether it matches rows by a key. */
  boolean isKeyed() {
    return this == UPSERT || this == UPDATE || this == MIRROR;
  }

  boolean inserts() {
    return this != UPDATE;
  }
}
