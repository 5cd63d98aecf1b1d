package io.ladle.internal.file.source;

import com.google.common.base.Suppliers;
import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.Explanation;
import io.ladle.api.connector.IncrementalSource;
import io.ladle.api.connector.NoTask;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.Retry;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.connector.Split;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.option.Options;
import io.ladle.api.position.Position;
import io.ladle.api.position.PositionTracker;
import io.ladle.internal.file.Formats;
import io.ladle.internal.file.source.Listing.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Plans a run that loads only new files, and tells the engine the position after it. */
record NewFilesPlanner(
    Configuration configuration, Formats formats, Options options, PlanContext context) {

  /**
   * Plans it.
   *
   * @param name the position's name, unless the job gives one
   */
  SourcePlan<FileReadPlan, FileReadPlan.Share> plan(
      FileSystem fs, Listing listing, String name, String subject, Instant started)
      throws IOException {
    Options keys = options.get(NewFileKeys.GROUP);
    PositionTracker tracker = context.positions().orElseThrow();
    if (keys.get(NewFileKeys.DRAINED)) {
      tracker.drain();
    }
    Optional<Position> stored = tracker.start(keys.find(NewFileKeys.NAME).orElse(name));
    FilesPosition before = stored.map(FilesPosition::of).orElse(FilesPosition.NONE);
    listing.keep(entry -> !QuietFiles.isNamedUnfinished(entry));
    Duration quiet =
        Duration.ofSeconds(context.rowLimit().isPresent() ? 0 : keys.get(NewFileKeys.QUIET));
    // Choosing the format looks at every file, so it is done once, and only if it is asked for.
    Supplier<FileReadPlanner> reading = Suppliers.memoize(() -> planner(listing));
    NewFiles found =
        new NewFiles(
            fs,
            listing.entries(),
            before,
            new QuietFiles(fs, quiet, entry -> reading.get().isPlainText(entry), context),
            entry -> reading.get().isResumable(entry),
            context);
    String owner = stored.map(position -> position.text(Position.JOB)).orElse(tracker.job());
    if (!owner.equals(tracker.job()) && found.areAllStrange()) {
      throw context.invalid(
          "incremental.name",
          "the position belongs to the job \"%s\", which loads other files; give each source its own by \"name\" in \"incremental\", or this job that \"name\""
              .formatted(owner));
    }
    SourcePlan<FileReadPlan, FileReadPlan.Share> plan =
        plan(listing, found, before, subject, started);
    tracker.end(
        new FilesPosition(found.after(), Optional.empty(), Optional.of(plan.schema())).values(),
        context.rowLimit().isEmpty() && hasRows(plan));
    List<String> warnings = new ArrayList<>(plan.explanation().warnings());
    if (!found.waiting().isEmpty()) {
      warnings.add(
          Listing.some(found.waiting()) + " still being written, and left for a later run");
    }
    return SourcePlan.of(
        plan.schema(),
        plan.shared(),
        plan.splits(),
        plan.explanation()
            .withFact(IncrementalSource.POSITION_FACT, before.describe())
            .withWarnings(warnings));
  }

  private SourcePlan<FileReadPlan, FileReadPlan.Share> plan(
      Listing listing, NewFiles found, FilesPosition before, String subject, Instant started)
      throws IOException {
    Map<Path, Long> starts = new HashMap<>(found.starts());
    Predicate<Entry> isNew = entry -> starts.containsKey(entry.file().getPath());
    if (listing.entries().stream().filter(isNew).allMatch(entry -> entry.file().getLen() == 0)) {
      if (before.schema().isPresent()) {
        return SourcePlan.of(
            before.schema().get(),
            FileReadPlan.NO_FILES,
            List.of(new Split<>(new FileReadPlan.Share(List.of()), "no rows", 0)),
            Explanation.of(subject, "No file is new."));
      }
      // A file that counts as loaded shows the columns, and none of it is read.
      listing.entries().stream()
          .filter(entry -> entry.file().getLen() > 0 && !found.waiting().contains(entry.shown()))
          .max(Comparator.comparingLong(entry -> entry.file().getModificationTime()))
          .ifPresent(entry -> starts.put(entry.file().getPath(), entry.file().getLen()));
    }
    listing.keep(isNew);
    if (listing.entries().isEmpty() && listing.manifest().isEmpty()) {
      context.limitRetry(Retry.NEVER);
      String none = subject + " holds no complete data file yet, so its columns are not known";
      throw new LadleException(none, new TransientException(none, null));
    }
    return planner(listing).startingAt(starts).plan(subject, started);
  }

  /** A file may have only a header, and an empty target after that has lost nothing. */
  private boolean hasRows(SourcePlan<FileReadPlan, FileReadPlan.Share> plan) throws IOException {
    List<FileReadPlan.Piece> pieces =
        plan.splits().stream().flatMap(split -> split.data().pieces().stream()).toList();
    ShareReader.Job job =
        new ShareReader.Job(
            configuration, formats.require(plan.shared().format()), options, plan.shared());
    TaskContext probe =
        new NoTask(context) {
          @Override
          public void reject(BadRow row) {}
        };
    try (ShareReader rows = new ShareReader(job, plan.schema(), pieces, probe)) {
      return rows.next() != null;
    } catch (LadleException damaged) {
      // The task meets it too, and hides what the job hides.
      return false;
    }
  }

  private FileReadPlanner planner(Listing listing) {
    try {
      return new FileReadPlanner(configuration, formats, options, context, listing);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
