package io.ladle.internal.file.sink;

/** The protocol of a single file. */
interface FileCommitter extends StagingCommitter {
  /** Whether it joins the parts of several tasks, where their format allows that. */
  boolean joins();
}
