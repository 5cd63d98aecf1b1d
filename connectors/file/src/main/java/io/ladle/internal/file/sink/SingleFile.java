package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Context;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.format.InputFile;
import io.ladle.api.option.Options;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A target that is one file: what a job may do to it, and how its tasks write their parts. */
record SingleFile(Configuration configuration, Path target, Format format, Options keys) {

  FolderMode mode() {
    return keys.get(FileSinkKeys.MODE);
  }

  /** Why the job may not write to whatever is at the path now. */
  Optional<String> refusal(FileSystem fs) throws IOException {
    String shown = Locations.show(target);
    Optional<String> above = TargetRules.refusalOfParents(fs, target);
    if (above.isPresent()) {
      return above;
    }
    Optional<FileStatus> stored = Locations.status(fs, DataFolder.locate(fs, target));
    if (stored.isPresent()
        && !(Locations.isLocal(target)
            ? Files.isRegularFile(Locations.local(target))
            : stored.get().isFile())) {
      return Optional.of(
          shown + " is a folder or a device, and the job writes one file; choose another path");
    }
    if (stored.isPresent() && mode() == FolderMode.CREATE) {
      return Optional.of(TargetRules.exists(target));
    }
    return TargetRules.refusalOfTable(fs, target.getParent());
  }

  /** For an append, the file that the job's rows follow: the stored one, or else one with none. */
  Optional<InputFile> toAddTo(FileSystem fs, Schema schema, Context context) throws IOException {
    if (mode() != FolderMode.APPEND) {
      return Optional.empty();
    }
    InputFile empty = new EmptyFile(format, schema, keys, context);
    long length = length(fs);
    if (length == 0) {
      return Optional.of(empty);
    }
    InputFile stored = new StoredFile(configuration, target, length);
    try {
      format.joiner(keys).orElseThrow().checkStored(stored, empty);
    } catch (LadleException differs) {
      throw new LadleException(
          "will not add to %s: %s; give the job the file's columns and keys, or choose another path"
              .formatted(Locations.show(target), differs.getMessage()),
          differs);
    }
    return Optional.of(stored);
  }

  /** Whether the stored file is more than one with no rows would be. */
  boolean hasRows(FileSystem fs, Schema schema, Context context) throws IOException {
    long length = length(fs);
    return length > 0 && length != new EmptyFile(format, schema, keys, context).length();
  }

  private long length(FileSystem fs) throws IOException {
    return Locations.status(fs, target).map(FileStatus::getLen).orElse(0L);
  }

  /** The keys with which a task writes its part. */
  Options partKeys(int task) {
    return task == 0 && mode() != FolderMode.APPEND
        ? keys
        : format
            .joiner(keys)
            .orElseThrow(() -> FileSinkKeys.tooManyTasks(Locations.show(target)))
            .following(keys);
  }
}
