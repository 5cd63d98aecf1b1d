package io.ladle.internal.file.sink;

import io.ladle.api.connector.PublishContext;
import io.ladle.internal.file.DataFolder;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Commits a single file by a rename, as {@link FilePublisher} tells. */
final class RenamedFile extends RenamingCommitter implements FileCommitter {
  private final SingleFile file;

  RenamedFile(FileSystem fs, SingleFile file) {
    super(fs, file.target());
    this.file = file;
  }

  @Override
  public boolean joins() {
    return true;
  }

  @Override
  public Path workspace(String runId) throws IOException {
    return new Path(DataFolder.beside(target), DataFolder.WORKSPACE + runId);
  }

  @Override
  public String guarantee(FolderMode mode, boolean exists, Path workspace) {
    return "The file appears whole, by one rename, or stays as it was.";
  }

  @Override
  public void publish(FileWritePlan plan, List<FileSink.Written> files, PublishContext context)
      throws IOException {
    new FilePublisher(run(plan), file, plan).publish(files, context);
  }
}
