package io.ladle.internal.file.sink;

import static io.ladle.internal.file.sink.FolderChange.uniqueNames;

import io.ladle.api.LadleException;
import io.ladle.api.position.Move;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import java.io.IOException;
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
  private final FileSystem fs;
  private final Path target;
  private final Workspace run;
  private final FileWritePlan plan;
  private final TargetRules rules;
  private final FolderChange change;

  FolderPublisher(
      Workspace run, Path target, FileWritePlan plan, TargetRules rules, Optional<Move> move) {
    change = new FolderChange(run.runId(), plan, plan.names(), move);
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
    Manifest manifest = change.first(files, names);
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
    FolderChange.Commit commit = change.onto(fs, target, folder, stored, rules, all);
    Manifest manifest = commit.manifest();
    List<FileSink.Written> files = commit.files();
    // An earlier application master may still be writing its own.
    Path pending = run.open("manifest-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    run.write(pending, manifest.toJson(), true);
    Map<FileSink.Written, Path> sources = sources(all, Set.copyOf(uniqueNames(files)));
    new Inheritance(run, folder, stored).prepare(sources, pending);
    markIfAmongMany(folder.path());

    Path place = plan.mode() == FolderMode.APPEND ? target : run.takeAway(target);
    for (FileSink.Written file : files) {
      // Its unique name shows that it does not count yet.
      Path from = sources.getOrDefault(file, run.open(file.staged()));
      move(file, from, Locations.child(place, file.name()));
    }
    run.rename(pending, new Path(place, manifest.fileName()));
  }

  private void markIfAmongMany(Path folder) throws IOException {
    if (Unfinished.isNeeded(plan)) {
      run.touch(new Path(folder, Unfinished.name(run.runId())));
    }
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
}
