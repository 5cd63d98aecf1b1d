package io.ladle.internal.file.sink;

import static io.ladle.internal.file.sink.FileSinkKeys.FORMAT;
import static io.ladle.internal.file.sink.FileSinkKeys.MODE;
import static io.ladle.internal.file.sink.FileSinkKeys.PATH;
import static io.ladle.internal.file.sink.FileSinkKeys.SINGLE;

import io.ladle.api.format.Compression;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Pipes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * What a job writes, as its keys, its path's name and whatever is at that path decide.
 *
 * @param keys the job's, with the format and whatever else the name implies
 */
record Destination(TargetKind kind, Options keys) {

  static Destination of(Options options, Formats formats, Configuration configuration) {
    String path = options.get(PATH);
    Optional<String> named =
        options.has(FORMAT) ? Optional.empty() : formats.ofFile(name(options)).map(Format::name);
    boolean single =
        options
            .find(SINGLE)
            .orElse(named.isPresent() && !path.endsWith("/") && folderKeys(options).isEmpty());
    TargetKind kind = single ? TargetKind.FILE : TargetKind.FOLDER;
    String format = named.orElse(options.get(FORMAT));
    try {
      if (Pipes.isWritable(path, configuration)) {
        kind = TargetKind.PIPE;
        format = options.has(FORMAT) ? format : named.orElse("csv");
      } else if (named.isPresent() && !options.find(SINGLE).orElse(false)) {
        Path target = Locations.qualify(path, configuration);
        FileSystem fs = target.getFileSystem(configuration);
        if (Locations.status(fs, DataFolder.locate(fs, target))
            .filter(FileStatus::isDirectory)
            .isPresent()) {
          // A folder whose name never chose its format keeps the default.
          kind = TargetKind.FOLDER;
          Optional<String> stored = DataFolder.read(fs, target).table().map(Manifest.Table::format);
          format = stored.isEmpty() || stored.equals(named) ? format : options.get(FORMAT);
        }
      }
    } catch (IOException | RuntimeException unreachable) {
      // Planning meets the fault again, and reports it.
      return of(kind, format, options, formats);
    }
    return of(kind, format, options, formats);
  }

  /** One whose kind and format are known, as a plan's are. It does no I/O. */
  static Destination of(TargetKind kind, String format, Options options, Formats formats) {
    Map<String, Object> keys = new HashMap<>();
    if (kind != TargetKind.FOLDER || !options.has(FORMAT)) {
      String name = name(options).toLowerCase(Locale.ROOT);
      Compression codec = Compression.ofName(name);
      formats.find(format).ifPresent(found -> keys.putAll(found.impliedBy(name)));
      if (codec != Compression.NONE && formats.find(format).filter(Formats::isText).isPresent()) {
        keys.put(Compression.OPTION.name(), Option.spelling(codec));
      }
    }
    keys.putAll(options.asMap());
    keys.put(FORMAT.name(), format);
    return new Destination(kind, Options.of(keys));
  }

  private static String name(Options options) {
    return new Path(options.get(PATH)).getName();
  }

  /** The keys that a job sets to something which only a folder can do. */
  private static List<Option<?>> folderKeys(Options options) {
    List<Option<?>> keys = new ArrayList<>();
    if (!options.find(FileSinkKeys.PARTITION_BY).orElse(List.of()).isEmpty()) {
      keys.add(FileSinkKeys.PARTITION_BY);
    }
    if (options.get(MODE) == FolderMode.MERGE || options.get(MODE) == FolderMode.MIRROR) {
      keys.add(MODE);
    }
    Stream.of(FileSinkKeys.MAX_FILE_SIZE, FileSinkKeys.FILE_NAMES, FileSinkKeys.DELETE_OTHER_FILES)
        .filter(options::has)
        .forEach(keys::add);
    return keys;
  }

  /** Reports what a single file or a pipe cannot do. */
  void check(Options given, Format format, Formats formats, Problems problems) {
    String wayOn =
        kind == TargetKind.PIPE
            ? "a pipe; remove it, or name a folder in \"path\""
            : "a single file; remove it, or set \"single\": false for a folder";
    for (Option<?> key : folderKeys(keys)) {
      problems.add(
          key.name(),
          (key.equals(MODE) ? "\"" + Option.spelling(keys.get(MODE)) + "\" " : "")
              + "does not go with "
              + wayOn);
    }
    if (kind == TargetKind.PIPE) {

      return;
    }
    String name = name(keys);
    Compression codec = Compression.ofName(name);
    if (!given.has(FORMAT) && name.lastIndexOf('.') > 0 && formats.ofFile(name).isEmpty()) {
      problems.add(
          FORMAT.name(),
          "the name %s does not show a format; set this to one of %s"
              .formatted(
                  name, String.join(", ", formats.all().stream().map(Format::name).toList())));
    } else if (codec != Compression.NONE && !Formats.isText(format)) {
      problems.add(
          PATH.name(),
          "%s is compressed inside, by \"compression\"; take %s off the name"
              .formatted(format.name(), codec.suffix()));
    } else if (codec != Compression.NONE && keys.get(Compression.OPTION) != codec) {
      problems.add(
          Compression.OPTION.name(),
          "is not what the name %s says; remove it, or change the name".formatted(name));
    } else if (keys.get(MODE) == FolderMode.APPEND && format.joiner(keys).isEmpty()) {
      problems.add(
          MODE.name(),
          "rows cannot be added to a single file in this format and compression; choose others,"
              + " or set \"single\": false for a folder");
    }
  }
}
