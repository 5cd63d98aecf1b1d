package io.ladle.internal.file.sink;

import io.ladle.api.connector.PublishContext;
import io.ladle.api.position.Move;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** The protocol of a folder, which has a manifest. */
interface FolderCommitter extends StagingCommitter {
  /** Commits a run's files, with the move of a position. It is safe to repeat. */
  void publish(FileWritePlan plan, List<FileSink.Written> files, Optional<Move> move)
      throws IOException;

  @Override
  default void publish(FileWritePlan plan, List<FileSink.Written> files, PublishContext context)
      throws IOException {
    publish(plan, files, context.move());
  }

  /** Removes a hidden file of Ladle's, if it exists. */
  void remove(Path file) throws IOException;
}
