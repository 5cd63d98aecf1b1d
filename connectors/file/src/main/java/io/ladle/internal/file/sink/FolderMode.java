package io.ladle.internal.file.sink;

/** What becomes of the data that is at the target already. */
public enum FolderMode {
  /** There may be none: the path must not exist. */
  CREATE,
  /** It is removed, once the new data is whole. */
  OVERWRITE,
  /** It stays, beside the new. */
  APPEND,
  /** It is written anew with the new rows, each in place of any that has its key. */
  MERGE,
  /** It comes to equal the source. The plan is that of another mode: see {@link FolderMirror}. */
  MIRROR
}
