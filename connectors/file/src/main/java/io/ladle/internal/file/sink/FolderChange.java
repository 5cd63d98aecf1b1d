package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.position.Move;
import io.ladle.api.position.Position;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * What one run does to a folder's manifest, whatever protocol then commits that.
 *
 * @param naming how the files get their final names
 */
record FolderChange(String runId, FileWritePlan plan, FileNames naming, Optional<Move> move) {
  private static final int RUNS_KEPT = 1000;

  /** A manifest, and the files that it adds. */
  record Commit(Manifest manifest, List<FileSink.Written> files) {}

  /** The manifest of a new folder, given its files' final names. */
  Manifest first(List<FileSink.Written> files, List<String> names) {
    return next(Optional.empty(), Optional.empty(), files, names, List.of(), Map.of());
  }

  /** The commit that follows a folder's last. It throws if the run no longer fits the folder. */
  Commit onto(
      FileSystem fs,
      Path target,
      DataFolder folder,
      Inventory stored,
      TargetRules rules,
      List<FileSink.Written> all)
      throws IOException {
    Optional<String> refusal = rules.refusalToPublish(fs, target, folder, plan);
    if (refusal.isPresent()) {
      throw new LadleException("the target changed while the job ran: " + refusal.get());
    }
    Replacement.checkPresumed(target, stored, plan, all);
    boolean appends = plan.mode() == FolderMode.APPEND;
    List<FileSink.Written> files =
        all.stream()
            .filter(file -> file.rows() > 0 || !appends || folder.table().isEmpty())
            .toList();
    List<String> unique = uniqueNames(files);
    Set<String> taken = new HashSet<>(stored.files().keySet());
    // A new file under a missing one's name would hide the loss.
    stored.damaged().forEach(part -> taken.add(part.name()));
    List<String> names = naming.name(unique, appends ? taken : List.of());
    Map<String, String> renames = new HashMap<>();
    for (int i = 0; i < files.size(); i++) {
      if (!unique.get(i).equals(names.get(i))) {
        renames.put(unique.get(i), names.get(i));
      }
    }
    List<String> replaces =
        appends ? List.of() : Replacement.of(fs, folder, plan.terms(), files, runId);
    Manifest manifest =
        next(folder.manifest(), staying(folder, stored, files), files, names, replaces, renames);
    return new Commit(manifest, files);
  }

  static List<String> uniqueNames(List<FileSink.Written> files) {
    return files.stream().map(file -> file.name()).toList();
  }

  /** The listed files that the new ones join, unless they start the table afresh. */
  private Optional<List<Manifest.Part>> staying(
      DataFolder folder, Inventory stored, List<FileSink.Written> files) {
    boolean appends = plan.mode() == FolderMode.APPEND;
    if (folder.table().isEmpty()
        || !(appends || plan.terms().replace() == OverwriteScope.PARTITIONS)) {
      return Optional.empty();
    }
    Set<Manifest.Part> known = new HashSet<>(stored.intact());
    if (!plan.terms().forgetsDamage()) {
      known.addAll(stored.damaged());
    }
    Set<String> replaced = appends ? Set.of() : Replacement.partitions(files);
    return Optional.of(
        folder.manifest().orElseThrow().files().stream()
            .filter(
                part -> known.contains(part) && !replaced.contains(Locations.folderOf(part.name())))
            .toList());
  }

  /** The manifest that commits this run. It throws if a rival has moved the run's position. */
  private Manifest next(
      Optional<Manifest> last,
      Optional<List<Manifest.Part>> staying,
      List<FileSink.Written> files,
      List<String> names,
      List<String> replaces,
      Map<String, String> renames) {
    Map<String, Manifest.Part> parts = new LinkedHashMap<>();
    List<List<Manifest.Field>> earlier = new ArrayList<>();
    Manifest.Table table = plan.table();
    if (staying.isPresent()) {
      Manifest old = last.orElseThrow();
      staying.get().forEach(part -> parts.put(part.name(), part));
      table = Appending.join(old.table(), table);
      earlier.addAll(old.earlier());
      if (!Appending.describe(table).equals(Appending.describe(old.table()))) {
        earlier.add(old.table().columns());
      }
    }
    for (int i = 0; i < files.size(); i++) {
      FileSink.Written file = files.get(i);
      parts.put(
          names.get(i), new Manifest.Part(names.get(i), file.bytes(), file.rows(), earlier.size()));
    }
    Map<String, Position> positions = last.map(Manifest::positions).orElse(Map.of());
    List<String> runs = new ArrayList<>(last.map(Manifest::runs).orElse(List.of()));
    runs.add(runId);
    return new Manifest(
        Manifest.VERSION,
        last.map(Manifest::commit).orElse(0L) + 1,
        table,
        earlier,
        List.copyOf(parts.values()),
        replaces,
        renames,
        move.map(change -> change.applyTo(positions)).orElse(positions),
        runs.subList(Math.max(0, runs.size() - RUNS_KEPT), runs.size()));
  }
}
