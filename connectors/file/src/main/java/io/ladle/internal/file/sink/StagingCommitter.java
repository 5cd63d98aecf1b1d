package io.ladle.internal.file.sink;

import io.ladle.api.connector.TaskContext;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A protocol in which tasks write where no reader looks. */
interface StagingCommitter extends Committer {
  /** The file system, for one look at the target. It may not show later changes. */
  FileSystem look() throws IOException;

  /** Where a new run keeps what it owns. */
  Path workspace(String runId) throws IOException;

  /** What {@code plan} promises. */
  String guarantee(FolderMode mode, boolean exists, Path workspace);

  /** Where one attempt writes. */
  PartStaging staging(FileWritePlan plan, TaskContext context) throws IOException;
}
