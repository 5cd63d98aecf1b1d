package io.ladle.internal.file.sink;

import io.ladle.api.format.Format;
import io.ladle.api.option.Options;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Pipes;
import java.io.IOException;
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

  Targets(Configuration configuration, Formats formats) {
    this.configuration = configuration;
    this.formats = formats;
    rules = new TargetRules(formats);
  }

  Destination destination(Options options) {
    return Destination.of(options, formats, configuration);
  }

  /** What a job's keys and whatever is at its path decide. */
  Target of(Options options) throws IOException {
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
  Target of(Options options, FileSink.Plan plan) throws IOException {
    return of(Destination.of(plan.kind(), plan.table().format(), options, formats), plan.target());
  }

  private Target of(Destination destination, String place) throws IOException {
    Options keys = destination.keys();
    return switch (destination.kind()) {
      case FOLDER -> folder(new Path(place), keys);
      case FILE -> file(new SingleFile(configuration, new Path(place), format(keys), keys));
      case PIPE -> new PipeTarget(place, format(keys), keys, piped);
    };
  }

  FolderTarget folder(Path path, Options keys) throws IOException {
    FileSystem fs = path.getFileSystem(configuration);
    return new FolderTarget(
        configuration, formats, rules, path, keys, new RenamedFolder(fs, path, rules));
  }

  private FileTarget file(SingleFile file) throws IOException {
    FileSystem fs = file.target().getFileSystem(configuration);
    return new FileTarget(file, new RenamedFile(fs, file));
  }

  private Format format(Options keys) {
    return formats.require(keys.get(FileSinkKeys.FORMAT));
  }
}
