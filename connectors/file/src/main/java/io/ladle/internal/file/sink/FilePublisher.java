package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.Context;
import io.ladle.api.format.InputFile;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.StoredFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;

/**
 * Publishes a single file: makes it whole in the workspace, sets a flag, and renames it. So a run
 * has passed its commit point if it has the flag and not the file. Started again after a crash at
 * any step, it carries on.
 */
final class FilePublisher {
  private static final String WHOLE = "whole";
  private static final String READY = "ready";

  private final Workspace run;
  private final FileSystem fs;
  private final SingleFile file;
  private final FileWritePlan plan;
  private final Path whole;

  FilePublisher(Workspace run, SingleFile file, FileWritePlan plan) {
    this.run = run;
    this.file = file;
    this.plan = plan;
    fs = run.fs();
    whole = run.open(WHOLE);
  }

  /** Whether a run has renamed its file. In this order, its removal cannot mislead. */
  static boolean hasRenamed(Workspace run) throws IOException {
    return !run.hasFlag(WHOLE) && run.hasFlag(READY);
  }

  /** Keeps a fenced run that has not renamed its file from seeming to, once that is removed. */
  static void abandon(Workspace run) throws IOException {
    run.clearFlag(READY);
  }

  /** Whether a file has the time that an incremental run gives it, which outlasts the workspace. */
  static boolean isStamped(FileSystem fs, FileWritePlan plan) throws IOException {
    return plan.stamp() > 0
        && Locations.status(fs, new Path(plan.target()))
            .filter(stored -> stored.getModificationTime() == plan.stamp())
            .isPresent();
  }

  void publish(List<FileSink.Written> parts, Context context) throws IOException {
    if (!hasRenamed(run)) {
      new Recovery(fs, file.target()).awaitTurn(run);
      run.delete(run.open(READY));
      Optional<String> refusal = file.refusal(fs);
      if (refusal.isPresent()) {
        throw new LadleException("the target changed while the job ran: " + refusal.get());
      }
      Path place = Locations.followed(file.target());
      Optional<FileStatus> stored = Locations.status(fs, place);
      assemble(parts, context);
      if (plan.stamp() > 0) {
        fs.setTimes(whole, plan.stamp(), -1);
      }
      if (stored.isPresent()) {
        takeAfter(stored.get());
      }
      if (plan.mode() != FolderMode.OVERWRITE
          && !version(stored).equals(version(Locations.status(fs, place)))) {
        throw new LadleException(
            "another program wrote to %s while the job published; run it again"
                .formatted(Locations.show(place)));
      }
      run.touch(run.open(READY));
      rename(place);
    }
    run.delete(run.open(Recovery.PUBLISHING));
    run.delete(run.open(Recovery.WAITING));
  }

  private static Optional<List<Long>> version(Optional<FileStatus> status) {
    return status.map(found -> List.of(found.getLen(), found.getModificationTime()));
  }

  private void assemble(List<FileSink.Written> all, Context context) throws IOException {
    List<InputFile> files = new ArrayList<>();
    file.toAddTo(fs, plan.table().schema(), context).ifPresent(files::add);
    for (FileSink.Written part : all) {
      if (files.isEmpty() || part.rows() > 0) {
        files.add(new StoredFile(file.configuration(), run.open(part.staged()), part.bytes()));
      }
    }
    if (files.size() == 1 && plan.mode() != FolderMode.APPEND) {
      run.renameOnce(run.open(all.get(0).staged()), whole);
      if (fs.getFileStatus(whole).getLen() != all.get(0).bytes()) {
        throw new LadleException(
            "the file is not as long as its task wrote it; check the file system and run the job again");
      }
      return;
    }
    // An earlier application master may still be writing its own.
    Path joined = run.open("joined-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    try (FSDataOutputStream out = run.create(joined)) {
      if (plan.terms().secluded()) {
        Access.seclude(fs, joined);
      }
      file.format().joiner(file.keys()).orElseThrow().join(files, out);
    }
    run.delete(whole);
    run.rename(joined, whole);
  }

  /** A file that replaces another is on disk before that is gone, and has its permissions. */
  private void takeAfter(FileStatus stored) throws IOException {
    if (Locations.isLocal(whole)) {
      try (FileChannel channel = FileChannel.open(Locations.local(whole))) {
        channel.force(true);
      }
    }
    Optional<Access> access = Access.commonTo(fs, List.of(stored));
    if (access.isPresent()) {
      access.get().giveTo(fs, List.of(whole));
    }
  }

  private void rename(Path place) throws IOException {
    if (Locations.isLocal(place)) {
      // A checksum that Hadoop left would make its readers refuse the new file.
      Files.deleteIfExists(Locations.local(place).resolveSibling("." + place.getName() + ".crc"));
      Files.move(Locations.local(whole), Locations.local(place), StandardCopyOption.ATOMIC_MOVE);
    } else {
      FileUtil.rename(
          fs, whole, place, plan.mode() == FolderMode.CREATE ? Rename.NONE : Rename.OVERWRITE);
    }
  }
}
