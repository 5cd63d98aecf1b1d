package io.ladle.internal.file.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Locations;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Says why a mode may not write to a target. Each answer names the target and the way out. */
final class TargetRules {
  /** The names that Hadoop and Hive give to data files, which may have no extension. */
  private static final Pattern DATA_FILE = Pattern.compile("part-.*|[0-9]{6}_[0-9]+.*");

  /** Hidden files that describe the data, and so go with it. */
  private static final Set<String> SUMMARIES = Set.of("_metadata", "_common_metadata");

  /** Hidden folders by which other systems keep a table's state. */
  private static final Set<String> OTHER_TABLES =
      Set.of("_delta_log", ".hoodie", "_spark_metadata");

  private final Formats formats;

  TargetRules(Formats formats) {
    this.formats = formats;
  }

  /** The refusals that follow from the target alone. */
  Optional<String> refusal(FileSystem fs, Path target, Mode mode) throws IOException {
    String shown = Locations.show(target);
    if (target.isRoot()) {
      return Optional.of(shown + " is the root of its file system; name a folder in it");
    }
    for (Path above = target.getParent(); above != null; above = above.getParent()) {
      Optional<FileStatus> status = Locations.status(fs, above);
      if (status.isPresent()) {
        if (status.get().isFile()) {
          return Optional.of(Locations.show(above) + " is a file, so no folder can be made in it");
        }
        break;
      }
    }
    Optional<FileStatus> status = Locations.status(fs, target);
    if (status.isEmpty()) {
      return Optional.empty();
    }
    if (status.get().isFile()) {
      return Optional.of(
          shown + " exists already and is a file; Ladle writes a folder, so choose another path");
    }
    return switch (mode) {
      case CREATE -> Optional.of(exists(target));
      case OVERWRITE, MERGE -> refusalToOverwrite(fs, target);
      case APPEND -> Optional.empty();
    };
  }

  private static String exists(Path target) {
    return Locations.show(target)
        + " exists already; choose another path, or set \"mode\" to \"overwrite\" or \"append\"";
  }

  private Optional<String> refusalToOverwrite(FileSystem fs, Path target) throws IOException {
    String reason = null;
    if (holds(target, fs.getHomeDirectory())) {
      reason = "it is, or holds, your home folder";
    } else if (holds(target, fs.getWorkingDirectory())) {
      reason = "it is, or holds, the working folder";
    } else if (real(target).toUri().getPath().matches("/(home|user|Users)(/[^/]+)?")) {
      reason = "it is, or holds, a home folder";
    } else {
      Optional<Path> stranger = stranger(fs, target);
      if (stranger.isPresent()) {
        reason =
            "it holds " + Locations.show(stranger.get()) + ", which is not one of its data files";
      }
    }
    return Optional.ofNullable(reason).map(found -> willNotOverwrite(target, found));
  }

  /** Refuses to replace what the job reads. */
  static Optional<String> refusalOfInput(Path target, List<URI> inputs) throws IOException {
    for (URI input : inputs) {
      if (holds(target, new Path(input)) || holds(new Path(input), target)) {
        return Optional.of(willNotOverwrite(target, "it holds the job's input"));
      }
    }
    return Optional.empty();
  }

  private static String willNotOverwrite(Path target, String reason) {
    return "will not overwrite %s: %s; give the data a folder of its own"
        .formatted(Locations.show(target), reason);
  }

  /** An entry that shows a folder to be more than one table's data. */
  private Optional<Path> stranger(FileSystem fs, Path folder) throws IOException {
    for (FileStatus entry : Locations.list(fs, folder)) {
      String name = entry.getPath().getName();
      if (OTHER_TABLES.contains(name)) {
        return Optional.of(entry.getPath());
      }
      if (Locations.isHidden(name)) {
        continue;
      }
      if (entry.isDirectory()) {
        Optional<Path> inner =
            name.indexOf('=') > 0 ? stranger(fs, entry.getPath()) : Optional.of(entry.getPath());
        if (inner.isPresent()) {
          return inner;
        }
      } else if (!DATA_FILE.matcher(name).matches()
          && (formats.ofFile(name).isEmpty() || name.endsWith(".json"))) {
        return Optional.of(entry.getPath());
      }
    }
    return Optional.empty();
  }

  /** Whether a path is a folder or lies in it, links followed. */
  private static boolean holds(Path folder, Path path) throws IOException {
    Path real = real(folder);
    for (Path above = real(path); above != null; above = above.getParent()) {
      if (isSame(above.toUri(), real.toUri())) {
        return true;
      }
    }
    return false;
  }

  /** A port may be left to its default, so it is not compared. */
  private static boolean isSame(URI one, URI other) {
    return one.getPath().equals(other.getPath())
        && Objects.equals(one.getScheme(), other.getScheme())
        && String.valueOf(one.getHost()).equalsIgnoreCase(String.valueOf(other.getHost()));
  }

  private static Path real(Path path) throws IOException {
    return Locations.isLocal(path)
        ? new Path("file", null, new File(path.toUri().getPath()).getCanonicalPath())
        : path;
  }

  /** The refusals once more, just before publishing: the target may have changed since the plan. */
  Optional<String> refusalToPublish(FileSystem fs, DataFolder folder, FileSink.Plan plan)
      throws IOException {
    Optional<String> refusal = refusal(fs, folder.path(), plan.mode());
    if (plan.mode() == Mode.MERGE && !basis(fs, folder).equals(plan.basis())) {
      return Optional.of("its files are no longer those that were merged; run the job again");
    }
    return refusal.isPresent() || plan.mode() != Mode.APPEND
        ? refusal
        : new Appending(formats, fs, folder).refusal(plan.table());
  }

  /** A hash of the names, sizes and times of a folder's data files, or empty if it has none. */
  static String basis(FileSystem fs, DataFolder folder) throws IOException {
    String files =
        folder.committed(fs).entrySet().stream()
            .filter(file -> file.getValue().isFile())
            .map(
                file ->
                    file.getKey()
                        + " "
                        + file.getValue().getLen()
                        + " "
                        + file.getValue().getModificationTime())
            .sorted()
            .collect(Collectors.joining("\n"));
    return files.isEmpty() ? "" : Hashing.sha256().hashString(files, UTF_8).toString();
  }

  /** The files that an overwrite removes: the data, with its checksums and summaries. */
  static List<String> replaced(FileSystem fs, DataFolder folder, String runId) throws IOException {
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, FileStatus> entry : folder.tree(fs).entrySet()) {
      String subject = entry.getValue().getPath().getName().replaceFirst("^\\.(.+)\\.crc$", "$1");
      boolean own = DataFolder.runOf(subject).equals(Optional.of(runId));
      if (entry.getValue().isFile()
          && (SUMMARIES.contains(subject) || !(Locations.isHidden(subject) || own))) {
        names.add(entry.getKey());
      }
    }
    return names;
  }
}
