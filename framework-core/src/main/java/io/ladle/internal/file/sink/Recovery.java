package io.ladle.internal.file.sink;

import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Finishes or undoes a run's publish, as the target's manifest decides. Every step can be repeated,
 * by anyone and at the same time.
 */
final class Recovery {
  /** The flag of a run that wants, or has, its turn to publish. */
  static final String WAITING = "waiting";

  /** The flag of a run that has its turn. */
  static final String PUBLISHING = "publishing";

  /** How long a run on another machine may be silent before its files are removed. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final FileSystem fs;
  private final Path target;

  Recovery(FileSystem fs, Path target) {
    this.fs = fs;
    this.target = target;
  }

  static boolean isCommitted(DataFolder folder, Workspace run) {
    return folder.manifest().filter(found -> found.runs().contains(run.runId())).isPresent();
  }

  /**
   * Fences a run, leaves the target wholly old or wholly new, and ends the run's turn.
   *
   * @return whether it had passed its commit point
   */
  boolean resolve(Workspace run) throws IOException {
    run.fence();
    DataFolder folder = DataFolder.read(fs, target);
    boolean committed = isCommitted(folder, run);
    if (run.hasFlag(PUBLISHING)) {
      if (committed) {
        finish(folder, run);
      } else {
        undo(folder, run);
      }
    }
    run.clearFlag(PUBLISHING);
    run.clearFlag(WAITING);
    return committed;
  }

  /** Removes what a run's commit replaces, unless a later commit shows that this was done. */
  static void finish(DataFolder folder, Workspace run) throws IOException {
    Optional<Manifest> own = folder.manifest().filter(found -> found.madeBy(run.runId()));
    if (own.isEmpty()) {
      return;
    }
    // Only entries of the listing are removed, so no name in a manifest can lead outside.
    Set<String> replaced = Set.copyOf(own.get().replaces());
    for (FileStatus entry : folder.entries()) {
      String name = entry.getPath().getName();
      long commit = Manifest.commitOf(name);
      if (replaced.contains(name) || (commit > 0 && commit < own.get().commit())) {
        run.delete(entry.getPath());
      }
    }
  }

  private static void undo(DataFolder folder, Workspace run) throws IOException {
    for (FileStatus entry : folder.visible()) {
      if (DataFolder.runOf(entry.getPath().getName()).equals(Optional.of(run.runId()))) {
        run.delete(entry.getPath());
      }
    }
  }

  /** Resolves and removes the workspaces of dead runs, and says what it did with each run. */
  List<String> sweep() throws IOException {
    List<String> notes = new ArrayList<>();
    for (Workspace run : Workspace.all(fs, target)) {
      String where = Locations.show(run.root());
      if (run.isDead(PATIENCE)) {
        boolean committed = resolve(run);
        run.delete(run.root());
        notes.add(
            "removed %s, left by a run whose rows %s published"
                .formatted(where, committed ? "were" : "were not"));
      } else {
        notes.add("left %s alone: its run is alive, or was within 10 minutes".formatted(where));
      }
    }
    return notes;
  }
}
