package io.ladle.internal.file.sink;

import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Finishes or undoes a run's publish, as the target's manifest or a single file's rename decides.
 * Every step can be repeated, by anyone and at the same time.
 */
final class Recovery {
  /** The flag of a run that wants, or has, its turn to publish. */
  static final String WAITING = "waiting";

  /** The flag of a run that has its turn. */
  static final String PUBLISHING = "publishing";

  /** The empty file by which schedulers see that a folder is complete. */
  static final String SUCCESS = "_SUCCESS";

  /** How long a run may be silent during its turn before another fences it and goes on. */
  static final Duration TURN_PATIENCE = Duration.ofMinutes(1);

  /** How long a run on another machine may be silent before its files are removed. */
  static final Duration PATIENCE = Duration.ofMinutes(10);

  private final FileSystem fs;
  private final Path target;

  Recovery(FileSystem fs, Path target) {
    this.fs = fs;
    this.target = target;
  }

  static boolean isCommitted(DataFolder folder, Workspace run) {
    return folder.hasCommitOf(run.runId());
  }

  /**
   * Fences a run, leaves the target wholly old or wholly new, and ends the run's turn.
   *
   * @return whether it had passed its commit point
   */
  boolean resolve(Workspace run) throws IOException {
    run.fence();
    run.makeRoom(target);
    DataFolder folder = DataFolder.read(fs, target);
    boolean committed = isCommitted(folder, run) || FilePublisher.hasRenamed(run);
    if (!committed) {
      FilePublisher.abandon(run);
    }
    if (run.hasFlag(PUBLISHING)) {
      if (committed) {
        finish(folder, run);
      } else {
        undo(folder, run);
      }
    }
    run.putBack(target, true);
    run.clearFlag(PUBLISHING);
    run.clearFlag(WAITING);
    return committed;
  }

  /** Does what follows a run's commit, unless a later commit shows that this was done. */
  static void finish(DataFolder folder, Workspace run) throws IOException {
    Manifest own = folder.manifest().filter(found -> found.madeBy(run.runId())).orElse(null);
    if (own == null) {
      return;
    }
    // Only entries of the listing are touched, so no name in a manifest can lead outside.
    NavigableMap<String, FileStatus> tree = folder.tree(run.fs());
    for (String name : own.outdated(tree.keySet())) {
      run.retire(Objects.requireNonNull(tree.get(name)).getPath(), name);
    }
    for (Map.Entry<String, FileStatus> entry : tree.entrySet()) {
      Path path = entry.getValue().getPath();
      String renamed = own.renames().get(entry.getKey());
      long commit = Manifest.commitOf(entry.getKey());
      if (renamed != null) {
        run.renameOnce(
            path,
            Locations.child(path.getParent(), renamed.substring(renamed.lastIndexOf('/') + 1)));
      } else if (commit > 0 && commit < own.commit()) {
        run.delete(path);
      }
    }
    if (!own.replaces().isEmpty()) {
      prune(tree, run);
    }
    if (!tree.containsKey(SUCCESS)) {
      run.touch(new Path(folder.path(), SUCCESS));
    }
    run.seal();
  }

  private static void undo(DataFolder folder, Workspace run) throws IOException {
    NavigableMap<String, FileStatus> tree = folder.tree(run.fs());
    for (FileStatus entry : tree.values()) {
      if (DataFolder.runOf(entry.getPath().getName()).equals(Optional.of(run.runId()))) {
        run.delete(entry.getPath());
      }
    }
    prune(tree, run);
  }

  /** Removes the partitions' folders that are empty, the deepest first. */
  private static void prune(NavigableMap<String, FileStatus> tree, Workspace run) {
    for (FileStatus entry : tree.descendingMap().values()) {
      if (DataFolder.isPartition(entry)) {
        run.removeIfEmpty(entry.getPath());
      }
    }
  }

  /**
   * Runs publish in turn. Each sets its flag and then looks for the others' flags, so of two at
   * once at least one sees the other, and steps back. No shared lock file has to be broken.
   */
  void awaitTurn(Workspace run) throws IOException {
    while (!fs.exists(run.open(PUBLISHING))) {
      run.touch(run.open(WAITING));
      if (isAlone(run)) {
        run.touch(run.open(PUBLISHING));
      } else {
        run.delete(run.open(WAITING));
        pause();
      }
    }
  }

  private boolean isAlone(Workspace run) throws IOException {
    for (Workspace other : Workspace.all(fs, target)) {
      if (!other.runId().equals(run.runId()) && other.hasFlag(WAITING)) {
        if (!other.isSilent(TURN_PATIENCE)) {
          return false;
        }
        resolve(other);
      }
    }
    return true;
  }

  /** Returns once no run has the target away: it has put it back, or has been resolved. */
  void awaitTarget() throws IOException {
    for (Workspace run : Workspace.all(fs, target)) {
      while (run.holds(target)) {
        if (run.isSilent(TURN_PATIENCE)) {
          resolve(run);
          break;
        }
        pause();
      }
    }
  }

  static void pause() throws InterruptedIOException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextInt(20, 200));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while another run was publishing");
    }
  }

  /** Resolves and removes the workspaces of dead runs, and says what it did with each run. */
  List<String> sweep() throws IOException {
    List<String> notes = new ArrayList<>();
    for (Workspace run : Workspace.all(fs, target)) {
      String where = Locations.show(run.root());
      if (run.isDead(PATIENCE)) {
        boolean committed = resolve(run);
        run.remove(target);
        notes.add(removed(where, committed));
      } else {
        notes.add(leftAlone(where));
      }
    }
    return notes;
  }

  static String removed(String where, boolean committed) {
    return "removed %s, left by a run whose rows %s published"
        .formatted(where, committed ? "were" : "were not");
  }

  static String leftAlone(String where) {
    return "left %s alone: its run is alive, or was within 10 minutes".formatted(where);
  }
}
