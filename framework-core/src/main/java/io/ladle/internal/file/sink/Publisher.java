package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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

  Publisher(Workspace run, Path target, FileSink.Plan plan, TargetRules rules) {
    this.fs = run.fs();
    this.target = target;
    this.run = run;
    this.plan = plan;
    this.rules = rules;
  }

  void publish(List<FileSink.Receipt> receipts) throws IOException {
    if (!Recovery.isCommitted(DataFolder.read(fs, target), run)) {
      awaitTurn();
      if (fs.exists(target)) {
        addToTarget(receipts);
      } else {
        createTarget(receipts);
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

  private void createTarget(List<FileSink.Receipt> receipts) throws IOException {
    Path stage = run.open(Workspace.STAGE);
    for (FileSink.Receipt receipt : receipts) {
      move(receipt, stage);
    }
    Manifest manifest = next(Optional.empty(), receipts, List.of());
    run.write(new Path(stage, manifest.fileName()), manifest.toJson(), false);
    run.rename(stage, target);
    if (!Recovery.isCommitted(DataFolder.read(fs, target), run)) {
      // Something made the target just now, and Hadoop moves a folder into one that exists.
      run.rename(new Path(target, Workspace.STAGE), stage);
      addToTarget(receipts);
    }
  }

  private void addToTarget(List<FileSink.Receipt> receipts) throws IOException {
    DataFolder folder = DataFolder.read(fs, target);
    if (Recovery.isCommitted(folder, run)) {
      return;
    }
    Optional<String> refusal = rules.refusalToPublish(fs, folder, plan);
    if (refusal.isPresent()) {
      throw new LadleException("the target changed while the job ran: " + refusal.get());
    }
    boolean appends = plan.mode() == Mode.APPEND;
    List<FileSink.Receipt> kept =
        receipts.stream()
            .filter(receipt -> receipt.part().rows() > 0 || !appends || folder.manifest().isEmpty())
            .toList();
    List<String> replaces = appends ? List.of() : TargetRules.replaced(folder, run.runId());
    Manifest manifest = next(folder.manifest(), kept, replaces);
    // An earlier application master may still be writing its own.
    Path pending = run.open("manifest-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    run.write(pending, manifest.toJson(), true);
    for (FileSink.Receipt receipt : kept) {
      move(receipt, target);
    }
    run.rename(pending, new Path(target, manifest.fileName()));
  }

  /** Moves a file to its final name in a folder, from wherever an earlier try has left it. */
  private void move(FileSink.Receipt receipt, Path folder) throws IOException {
    Path to = new Path(folder, receipt.part().name());
    if (!fs.exists(to)) {
      Path written = run.open(receipt.staged());
      Path staged = new Path(run.open(Workspace.STAGE), receipt.part().name());
      run.rename(fs.exists(staged) ? staged : written, to);
    }
    long length = fs.getFileStatus(to).getLen();
    if (length != receipt.part().bytes()) {
      throw new LadleException(
          "%s has %d bytes where its task wrote %d; check the file system and run the job again"
              .formatted(Locations.show(to), length, receipt.part().bytes()));
    }
  }

  private Manifest next(
      Optional<Manifest> last, List<FileSink.Receipt> receipts, List<String> replaces) {
    List<Manifest.Part> files = new ArrayList<>();
    List<Manifest.Field> columns = plan.columns();
    List<String> key = plan.key();
    if (last.isPresent() && plan.mode() == Mode.APPEND) {
      files.addAll(last.get().files());
      columns = merge(last.get().columns(), plan.columns());
      key = key.equals(last.get().key()) ? key : List.of();
    }
    receipts.forEach(receipt -> files.add(receipt.part()));
    List<String> runs = new ArrayList<>(last.map(Manifest::runs).orElse(List.of()));
    runs.add(run.runId());
    return new Manifest(
        Manifest.VERSION,
        last.map(Manifest::commit).orElse(0L) + 1,
        plan.format(),
        plan.readBack(),
        columns,
        key,
        List.of(),
        files,
        replaces,
        runs.subList(Math.max(0, runs.size() - RUNS_KEPT), runs.size()));
  }

  /** What is true of the old rows and of the new. */
  private static List<Manifest.Field> merge(List<Manifest.Field> old, List<Manifest.Field> added) {
    List<Manifest.Field> merged = new ArrayList<>();
    for (int i = 0; i < old.size(); i++) {
      Manifest.Field field = old.get(i);
      merged.add(
          new Manifest.Field(
              field.name(),
              field.type(),
              field.nullable() || added.get(i).nullable(),
              Objects.equals(field.origin(), added.get(i).origin()) ? field.origin() : null));
    }
    return merged;
  }
}
