package io.ladle.internal.file.sink;

import io.ladle.api.InvalidJobException;
import io.ladle.api.format.Format;
import io.ladle.api.option.Options;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Pipes;
import io.ladle.internal.file.S3Bucket;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Gives each job the class for its kind of target, and the protocol for its file system. */
final class Targets {
  private final Configuration configuration;
  private final Formats formats;
  private final TargetRules rules;
  private final Set<String> piped = ConcurrentHashMap.newKeySet();
  private final Map<Map<String, Object>, Destination> onS3 = new ConcurrentHashMap<>();

  Targets(Configuration configuration, Formats formats) {
    this.configuration = configuration;
    this.formats = formats;
    rules = new TargetRules(formats);
  }

  Destination destination(Options options) {
    // On S3 each look costs requests, and a job asks a dozen times.
    return Locations.isS3(new Path(options.get(FileSinkKeys.PATH)))
        ? onS3.computeIfAbsent(
            options.asMap(), keys -> Destination.of(options, formats, configuration))
        : Destination.of(options, formats, configuration);
  }

  /** What a job's keys and whatever is at its path decide. */
  SinkTarget of(Options options) throws IOException {
    Destination destination = destination(options);
    String path = options.get(FileSinkKeys.PATH);
    if (destination.kind() != TargetKind.PIPE) {
      return of(destination, Locations.qualify(path, configuration).toString());
    }
    return of(
        destination,
        Pipes.isStandardOutput(path)
            ? "-"
            : Locations.show(Locations.qualify(path, configuration)));
  }

  /** Only the plan has the whole path, since a task has another working folder. */
  SinkTarget of(Options options, FileWritePlan plan) throws IOException {
    return of(Destination.of(plan.kind(), plan.table().format(), options, formats), plan.target());
  }

  private SinkTarget of(Destination destination, String place) throws IOException {
    Options keys = destination.keys();
    return switch (destination.kind()) {
      case FOLDER -> folder(new Path(place), keys);
      case FILE -> file(new SingleFile(configuration, new Path(place), format(keys), keys));
      case PIPE -> new PipeTarget(place, format(keys), keys, piped);
    };
  }

  FolderTarget folder(Path path, Options keys) throws IOException {
    FileSystem fs = path.getFileSystem(configuration);
    Optional<S3Bucket> bucket = bucket(fs, path);
    FolderCommitter committer =
        bucket.isPresent()
            ? new S3Folder(bucket.get(), path, rules)
            : new RenamedFolder(fs, path, rules);
    return new FolderTarget(configuration, formats, rules, path, keys, committer);
  }

  private FileTarget file(SingleFile file) throws IOException {
    FileSystem fs = file.target().getFileSystem(configuration);
    Optional<S3Bucket> bucket = bucket(fs, file.target());
    return new FileTarget(
        file, bucket.isPresent() ? new S3File(bucket.get(), file) : new RenamedFile(fs, file));
  }

  /** A path's bucket if it is on S3. It refuses a store that has neither protocol. */
  private static Optional<S3Bucket> bucket(FileSystem fs, Path path) throws IOException {
    Optional<S3Bucket> bucket = Locations.isS3(path) ? S3Bucket.of(fs) : Optional.empty();
    Optional<String> handicap = bucket.flatMap(found -> found.handicap());
    if (handicap.isPresent()) {
      throw new InvalidJobException(
          "$.sink.path",
          "a commit on S3 needs what %s turns off; remove that property".formatted(handicap.get()));
    }
    if (bucket.isEmpty() && Locations.renamesByCopying(fs, path)) {
      throw new InvalidJobException(
          "$.sink.path",
          "a rename on %s is a copy, so a crash could lose or double rows; write to S3 through S3A, or to a file system such as HDFS or Azure's with a hierarchical namespace, and copy the files from there"
              .formatted(new Path(path, "/")));
    }
    return bucket;
  }

  private Format format(Options keys) {
    return formats.require(keys.get(FileSinkKeys.FORMAT));
  }
}
