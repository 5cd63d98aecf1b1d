package io.ladle.internal.file.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.ladle.api.connector.Risk;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.Partitions;
import io.ladle.internal.file.TableFormats;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Says why a mode may not write to a target. Each answer names the target and the way out. */
final class TargetRules {
  private final Formats formats;

  TargetRules(Formats formats) {
    this.formats = formats;
  }

  /** The refusals that follow from the target alone. */
  Optional<String> refusal(FileSystem fs, Path target, FolderMode mode, Terms terms)
      throws IOException {
    String shown = Locations.show(target);
    Optional<String> above = refusalOfParents(fs, target);
    if (above.isPresent()) {
      return above;
    }
    Optional<FileStatus> status = Locations.status(fs, DataFolder.locate(fs, target));
    if (status.isEmpty()) {
      return Partitions.isFolder(target.getName()) ? refusalOfTable(fs, target) : Optional.empty();
    }
    if (status.get().isFile()) {
      return Optional.of(
          shown
              + " exists already and is a file; this job writes a folder, so choose another path, or set \"single\": true");
    }
    Optional<String> table = refusalOfTable(fs, target);
    if (table.isPresent()) {
      return table;
    }
    return switch (mode) {
      case CREATE ->
          isVacant(fs, target)
              ? Optional.empty()
              : terms.amongMany() && Unfinished.isAbandoned(fs, target)
                  ? refusalToOverwrite(fs, target, terms)
                  : Optional.of(exists(target));
      case OVERWRITE, MERGE, MIRROR -> refusalToOverwrite(fs, target, terms);
      case APPEND -> Optional.empty();
    };
  }

  /** A bucket has no folders, so there a path is free while it holds nothing that counts. */
  private static boolean isVacant(FileSystem fs, Path target) throws IOException {
    if (!Locations.isS3(target)) {
      return false;
    }
    DataFolder folder = DataFolder.read(fs, target);
    return folder.committed(fs).isEmpty()
        && folder.table().isEmpty()
        && folder.manifest().map(Manifest::positions).orElse(Map.of()).isEmpty();
  }

  static Optional<String> refusalOfParents(FileSystem fs, Path target) throws IOException {
    if (target.isRoot()) {
      return Optional.of(
          Locations.show(target) + " is the root of its file system; name a folder in it");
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
    return Optional.empty();
  }

  static Optional<String> refusalOfTable(FileSystem fs, Path target) throws IOException {
    return TableFormats.around(fs, target)
        .map(
            found ->
                "will not overwrite or add to %s: %s, whose readers would not see the change; write to a folder of its own, and load that with the table's engine"
                    .formatted(Locations.show(target), found));
  }

  static String exists(Path target) {
    return Locations.show(target)
        + " exists already; choose another path, or set \"mode\" to \"overwrite\" or \"append\"";
  }

  private static Optional<String> refusalToOverwrite(FileSystem fs, Path target, Terms terms)
      throws IOException {
    Optional<String> home = Locations.isS3(target) ? Optional.empty() : asHome(fs, target);
    if (home.isEmpty() && !terms.deletesOthers()) {
      DataFolder folder = DataFolder.read(fs, target);
      Predicate<String> data = Replacement.dataOf(folder);
      return folder.committed(fs).entrySet().stream()
          .filter(entry -> !entry.getValue().isFile() || !data.test(entry.getKey()))
          .findFirst()
          .map(
              entry ->
                  "will not overwrite %s: it holds %s, which is no part file and which Ladle did not write; move that away, or give the data a folder of its own, or set \"deleteOtherFiles\": true"
                      .formatted(Locations.show(target), entry.getKey()));
    }
    return home.map(reason -> willNotOverwrite(target, reason));
  }

  private static Optional<String> asHome(FileSystem fs, Path target) throws IOException {
    if (holds(target, fs.getHomeDirectory())) {
      return Optional.of("it is, or holds, your home folder");
    } else if (holds(target, fs.getWorkingDirectory())) {
      return Optional.of("it is, or holds, the working folder");
    } else if (real(target).toUri().getPath().matches("/(home|user|Users)(/[^/]+)?")) {
      return Optional.of("it is, or holds, a home folder");
    }
    return Optional.empty();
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
    if (Locations.isS3(path)) {
      return new Path("s3", path.toUri().getAuthority(), path.toUri().getPath());
    }
    return Locations.isLocal(path)
        ? new Path("file", null, new File(path.toUri().getPath()).getCanonicalPath())
        : path;
  }

  /** The refusals once more, just before publishing: the target may have changed since the plan. */
  Optional<String> refusalToPublish(
      FileSystem fs, Path target, DataFolder folder, FileWritePlan plan) throws IOException {
    Optional<String> refusal = refusal(fs, target, plan.mode(), plan.terms());
    if (plan.mode() == FolderMode.MERGE
        && !plan.terms().refreshes()
        && !basis(fs, folder).equals(plan.basis())) {
      return Optional.of("its files are no longer those that were merged; run the job again");
    }
    return refusal.isEmpty()
            && (plan.mode() == FolderMode.APPEND
                || plan.terms().replace() == OverwriteScope.PARTITIONS)
        ? new Appending(formats, fs, folder).refusal(plan.table())
        : refusal;
  }

  /** Refuses to go on from a position if the folder has lost rows that were delivered before it. */
  static Optional<String> refusalOfGaps(Path target, DataFolder folder, Inventory stored) {
    String loss;
    if (!stored.hasRows()
        && folder.manifest().stream()
            .flatMap(manifest -> manifest.files().stream())
            .anyMatch(part -> part.rows() > 0)) {
      loss = "all its data files are gone";
    } else if (!stored.damaged().isEmpty()) {
      loss = stored.damaged().get(0).name() + " " + stored.fate(stored.damaged().get(0));
    } else {
      return Optional.empty();
    }
    return Optional.of(
        ("%s no longer has the rows that earlier runs delivered: %s. To load all rows again, %s."
                + " To go on without them, %s")
            .formatted(Locations.show(target), loss, PositionTracker.REFRESH, Risk.GAPS.consent()));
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
}
