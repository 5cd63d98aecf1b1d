package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.position.Move;
import io.ladle.internal.position.Position;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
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
 * Started again after a crash at any step, it carries on.
 */
final class Publisher {
  /** How long a run may be silent during its turn before another fences it and goes on. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final int RUNS_KEPT = 1000;

  private final FileSystem fs;
  private final Path target;
  private final Workspace run;
  private final FileSink.Plan plan;
  private final TargetRules rules;
  private final Optional<Move> move;

  Publisher(
      Workspace run, Path target, FileSink.Plan plan, TargetRules rules, Optional<Move> move) {
    this.move = move;
    this.fs = run.fs();
    this.target = target;
    this.run = run;
    this.plan = plan;
    this.rules = rules;
  }

  void publish(List<FileSink.Written> files) throws IOException {
    if (!Recovery.isCommitted(DataFolder.read(fs, target), run)) {
      awaitTurn();
      if (fs.exists(target)) {
        addToTarget(files);
      } else {
        createTarget(files);
      }
    }
    if (fs.exists(run.open(Recovery.PUBLISHING))) {
      Recovery.finish(DataFolder.read(fs, target), run);
      run.delete(run.open(Recovery.PUBLISHING));
    }
    run.delete(run.open(Recovery.WAITING));
  }

  /**
   * Runs publish in turn. Each sets its flag and then looks for the others' flags, so of two at
   * once at least one sees the other, and steps back. No shared lock file has to be broken.
   */
  private void awaitTurn() throws IOException {
    while (!fs.exists(run.open(Recovery.PUBLISHING))) {
      run.touch(run.open(Recovery.WAITING));
      if (isAlone()) {
        run.touch(run.open(Recovery.PUBLISHING));
      } else {
        run.delete(run.open(Recovery.WAITING));
        pause();
      }
    }
  }

  private boolean isAlone() throws IOException {
    for (Workspace other : Workspace.all(fs, target)) {
      if (!other.runId().equals(run.runId()) && other.hasFlag(Recovery.WAITING)) {
        if (!other.isSilent(PATIENCE)) {
          return false;
        }
        new Recovery(fs, target).resolve(other);
      }
    }
    return true;
  }

  private static void pause() throws InterruptedIOException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextInt(20, 200));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while another run was publishing");
    }
  }

  private void createTarget(List<FileSink.Written> files) throws IOException {
    Path stage = run.open(Workspace.STAGE);
    List<String> names = plan.names().name(uniqueNames(files), List.of());
    Manifest manifest =
        next(
            new DataFolder(target, List.of(), Optional.empty()), files, names, List.of(), Map.of());
    for (int i = 0; i < files.size(); i++) {
      move(files.get(i), Locations.child(stage, names.get(i)), Optional.empty());
    }

    run.write(new Path(stage, manifest.fileName()), manifest.toJson(), false);
    run.touch(new Path(stage, Recovery.SUCCESS));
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
    Optional<String> refusal = rules.refusalToPublish(fs, folder, plan);
    if (refusal.isPresent()) {
      throw new LadleException("the target changed while the job ran: " + refusal.get());
    }
    boolean appends = plan.mode() == Mode.APPEND;
    List<FileSink.Written> files =
        all.stream()
            .filter(file -> file.rows() > 0 || !appends || folder.table().isEmpty())
            .toList();
    List<String> unique = uniqueNames(files);
    List<String> names = plan.names().name(unique, appends ? folder.tree(fs).keySet() : List.of());
    Map<String, String> renames = new HashMap<>();
    for (int i = 0; i < files.size(); i++) {
      if (!unique.get(i).equals(names.get(i))) {
        renames.put(unique.get(i), names.get(i));
      }
    }
    List<String> replaces = appends ? List.of() : TargetRules.replaced(fs, folder, run.runId());
    Manifest manifest = next(folder, files, names, replaces, renames);
    // An earlier application master may still be writing its own.
    Path pending = run.open("manifest-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    run.write(pending, manifest.toJson(), true);
    place(all, Set.copyOf(unique));
    run.rename(pending, new Path(target, manifest.fileName()));
  }

  /** Moves some files into the target, where their unique names show that they do not count yet. */
  private void place(List<FileSink.Written> all, Set<String> wanted) throws IOException {
    List<String> staged = plan.names().name(uniqueNames(all), List.of());
    for (int i = 0; i < all.size(); i++) {
      String name = all.get(i).name();
      if (wanted.contains(name)) {
        Path earlier = Locations.child(run.open(Workspace.STAGE), staged.get(i));
        move(all.get(i), Locations.child(target, name), Optional.of(earlier));
      }
    }
  }

  private static List<String> uniqueNames(List<FileSink.Written> files) {
    return files.stream().map(file -> file.name()).toList();
  }

  /**
   * Moves a file, unless an earlier try has.
   *
   * @param earlier where a try at creating the target would have left it
   */
  private void move(FileSink.Written file, Path to, Optional<Path> earlier) throws IOException {
    if (!fs.exists(to)) {
      Path from =
          earlier.isPresent() && fs.exists(earlier.get()) ? earlier.get() : run.open(file.staged());
      if (!plan.table().partitionBy().isEmpty() && fs.exists(from)) {
        run.makeFolder(to.getParent());
      }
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
      DataFolder folder,
      List<FileSink.Written> files,
      List<String> names,
      List<String> replaces,
      Map<String, String> renames) {
    Optional<Manifest> last = folder.manifest();
    Map<String, Manifest.Part> parts = new LinkedHashMap<>();
    List<List<Manifest.Field>> earlier = new ArrayList<>();
    Manifest.Table table = plan.table();
    if (folder.table().isPresent() && plan.mode() == Mode.APPEND) {
      Manifest old = last.orElseThrow();
      old.files().forEach(part -> parts.put(part.name(), part));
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
