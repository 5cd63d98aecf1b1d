package io.ladle.internal.file.sink;

import io.ladle.api.connector.Lease;
import io.ladle.api.connector.RunIds;
import io.ladle.api.position.Contents;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionStore;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Manifest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The incremental positions in a folder's manifest. */
record FolderPositions(Path target, FolderCommitter committer) implements PositionStore {

  @Override
  public Map<String, Position> read() throws IOException {
    return DataFolder.read(committer.look(), target)
        .manifest()
        .map(Manifest::positions)
        .orElse(Map.of());
  }

  @Override
  public Optional<Contents> contents() throws IOException {
    FileSystem fs = committer.look();
    boolean empty = DataFolder.read(fs, target).committed(fs).isEmpty();
    return Optional.of(new Contents(target.toUri().getPath(), empty));
  }

  /** It is a run that appends no file. */
  @Override
  public void apply(Move move) throws IOException {
    FileWritePlan plan =
        new FileWritePlan(
            target.toString(),
            committer.workspace(RunIds.next()).toString(),
            FolderMode.APPEND,
            FileNames.UNIQUE,
            false,
            Manifest.Table.NONE,
            "",
            Terms.PLAIN);
    Lease lease = committer.begin(plan);
    try (lease) {
      committer.publish(plan, List.of(), Optional.of(move));
    } finally {
      committer.sweep();
    }
  }
}
