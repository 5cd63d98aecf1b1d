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
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Publishes one run's files. A new target appears by the rename of one folder. An existing one gets
 * the files, then a manifest whose rename is the commit point, and then loses what is replaced.
 * Unless the run only appends, the folder is away from its place during all three. Started again
 * after a crash at any step, it carries on.
 */
final class FolderPublisher {
  private static final int RUNS_KEPT = 1000;

  private final FileSystem fs;
  private final Path target;
  private final Workspace run;
  private final FileSink.Plan plan;
  private final TargetRules rules;
  private final Optional<Move> move;

  FolderPublisher(
      Workspace run, Path target, FileSink.Plan plan, TargetRules rules, Optional<Move> move) {
    this.move = move;
    this.fs = run.fs();
    this.target = target;
    this.run = run;
    this.plan = plan;
    this.rules = rules;
  }

  void publish(List<FileSink.Written> files) throws IOException {
    run.makeRoom(target);
    if (!Recovery.isCommitted(DataFolder.read(fs, target), run)) {
      new Recovery(fs, target).awaitTurn(run);
      if (fs.exists(DataFolder.locate(fs, target))) {
        addToTarget(files);
      } else {
        createTarget(files);
      }
    }
    if (fs.exists(run.open(Recovery.PUBLISHING))) {
      Recovery.finish(DataFolder.read(fs, target), run);
      run.putBack(target, false);
      run.delete(run.open(Recovery.PUBLISHING));
    }
    run.delete(run.open(Recovery.WAITING));
  }

  private void createTarget(List<FileSink.Written> files) throws IOException {
    Path stage = run.open(Workspace.STAGE);
    List<String> names = plan.names().name(uniqueNames(files), List.of());
    Manifest manifest = next(Optional.empty(), Optional.empty(), files, names, List.of(), Map.of());
    for (int i = 0; i < files.size(); i++) {
      Path to = Locations.child(stage, names.get(i));
      if (!plan.table().partitionBy().isEmpty() && fs.exists(run.open(files.get(i).staged()))) {
        run.makeFolder(to.getParent());
      }
      move(files.get(i), run.open(files.get(i).staged()), to);
    }

    run.write(new Path(stage, manifest.fileName()), manifest.toJson(), false);
    run.touch(new Path(stage, Recovery.SUCCESS));
    markIfAmongMany(stage);
    run.rename(stage, target);
    if (!Recovery.isCommitted(DataFolder.read(fs, target), run)) {
      // Something made the target just now, and Hadoop moves a folder into one that exists.
      run.rename(new Path(target, Workspace.STAGE), stage);
      addToTarget(files);
    }
  }

  private void addToTarget(List<FileSink.Written> all) throws IOException {
    DataFolder folder = DataFolder.read(fs, target);
    if (Recovery.isCommitted(folder, run)) {
      return;
    }
    Inventory stored = Inventory.of(fs, folder);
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
    List<String> names = plan.names().name(unique, appends ? taken : List.of());
    Map<String, String> renames = new HashMap<>();
    for (int i = 0; i < files.size(); i++) {
      if (!unique.get(i).equals(names.get(i))) {
        renames.put(unique.get(i), names.get(i));
      }
    }
    List<String> replaces =
        appends ? List.of() : Replacement.of(fs, folder, plan.terms(), files, run.runId());
    Manifest manifest =
        next(folder.manifest(), staying(folder, stored, files), files, names, replaces, renames);
    // An earlier application master may still be writing its own.
    Path pending = run.open("manifest-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    run.write(pending, manifest.toJson(), true);
    Map<FileSink.Written, Path> sources = sources(all, Set.copyOf(unique));
    new Inheritance(run, folder, stored).prepare(sources, pending);
    markIfAmongMany(folder.path());

    Path place = appends ? target : run.takeAway(target);
    for (FileSink.Written file : files) {
      // Its unique name shows that it does not count yet.
      Path from = sources.getOrDefault(file, run.open(file.staged()));
      move(file, from, Locations.child(place, file.name()));
    }
    run.rename(pending, new Path(place, manifest.fileName()));
  }

  private void markIfAmongMany(Path folder) throws IOException {
    if (plan.mode() == FolderMode.CREATE && plan.terms().amongMany()) {
      Unfinished.mark(run, folder);
    }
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

  /**
   * Where those of the wanted files are that no earlier try has placed: as their tasks left them,
   * or as a try at creating the target did.
   */
  private Map<FileSink.Written, Path> sources(List<FileSink.Written> all, Set<String> wanted)
      throws IOException {
    List<String> staged = plan.names().name(uniqueNames(all), List.of());
    Map<FileSink.Written, Path> sources = new LinkedHashMap<>();
    for (int i = 0; i < all.size(); i++) {
      Path earlier = Locations.child(run.open(Workspace.STAGE), staged.get(i));
      for (Path place : List.of(run.open(all.get(i).staged()), earlier)) {
        if (wanted.contains(all.get(i).name()) && fs.exists(place)) {
          sources.put(all.get(i), place);
          break;
        }
      }
    }
    return sources;
  }

  private static List<String> uniqueNames(List<FileSink.Written> files) {
    return files.stream().map(file -> file.name()).toList();
  }

  /** Moves a file, unless an earlier try has. */
  private void move(FileSink.Written file, Path from, Path to) throws IOException {
    if (!fs.exists(to)) {
      run.rename(from, to);
    }
    long length = fs.getFileStatus(to).getLen();
    if (length != file.bytes()) {
      throw new LadleException(
          "%s has %d bytes where its task wrote %d; check the file system and run the job again"
              .formatted(Locations.show(to), length, file.bytes()));
    }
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
    runs.add(run.runId());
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
