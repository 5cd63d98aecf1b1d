package io.ladle.internal.file.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import io.ladle.api.LadleException;
import io.ladle.api.connector.Context;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.format.InputFile;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.S3Bucket;
import io.ladle.internal.file.S3Snapshot;
import io.ladle.internal.file.StoredFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Commits a single file on S3, by completing one upload. The object's metadata names the runs that
 * made it. Runs publish in turn: each puts a flag that names its upload, and steps back if it then
 * sees another's. A run is undone by aborting that upload.
 *
 * <p>One task uploads the whole file. Only for an append do tasks write parts, which the publisher
 * joins to the stored file, since an object cannot grow.
 */
final class S3File extends S3Committer implements FileCommitter {
  private static final String RUNS = "ladle-runs";
  private static final int RUNS_KEPT = 50;
  private static final String TURN = ".turn-";
  private static final String DONE = ".done";

  private final SingleFile file;

  S3File(S3Bucket bucket, SingleFile file) throws IOException {
    super(bucket, file.target(), DataFolder.beside(file.target()));
    this.file = file;
  }

  @Override
  public boolean joins() {
    return file.mode() == FolderMode.APPEND;
  }

  @Override
  public String guarantee(FolderMode mode, boolean exists, Path workspace) {
    return "The file appears whole, when its upload is completed, or stays as it was."
        + (joins() ? " An append uploads the stored rows again." : "");
  }

  @Override
  public PartStaging staging(FileWritePlan plan, TaskContext context) {
    String part = S3Runs.marker(plan.runId()) + ".part-" + context.task() + "-" + context.attempt();
    return joins()
        ? new S3Staging(bucket, runs.folder(), name -> part, Map.of())
        : whole(List.of(plan.runId()));
  }

  private S3Staging whole(List<String> makers) {
    String latest =
        String.join(",", makers.subList(Math.max(0, makers.size() - RUNS_KEPT), makers.size()));
    return new S3Staging(
        bucket, target.getParent(), name -> target.getName(), Map.of(RUNS, latest));
  }

  private static List<String> makers(Optional<S3Bucket.Head> stored) {
    return Splitter.on(',')
        .omitEmptyStrings()
        .splitToList(stored.map(head -> head.metadata().getOrDefault(RUNS, "")).orElse(""));
  }

  @Override
  public void publish(FileWritePlan plan, List<FileSink.Written> files, PublishContext context)
      throws IOException {
    String runId = plan.runId();
    // An earlier application master may still have its own.
    Path turn = runs.path(runId, TURN + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    NavigableMap<String, FileStatus> objects =
        awaitTurn(runId, turn, joins() ? "" : S3Upload.of(files.get(0)).id());
    S3Snapshot now = look();
    if (!objects.containsKey(S3Runs.marker(runId) + DONE) && !makers(now.head()).contains(runId)) {
      Optional<String> refusal = file.refusal(now);
      if (refusal.isPresent()) {
        throw new LadleException("the target changed while the job ran: " + refusal.get());
      }
      S3Upload upload = S3Upload.of(joins() ? join(now, plan, files, context) : files.get(0));
      if (joins()) {
        show(runId, turn, upload.id());
      }
      complete(runId, upload, now.head());
    }
    endTurn(runId, true, Sets.union(S3Runs.owned(runId, TURN, objects), Set.of(turn.getName())));
  }

  private NavigableMap<String, FileStatus> show(String runId, Path turn, String uploadId)
      throws IOException {
    bucket.put(turn, uploadId.getBytes(UTF_8));
    NavigableMap<String, FileStatus> objects = runs.list();
    runs.checkPermit(runId, objects);
    return objects;
  }

  private NavigableMap<String, FileStatus> awaitTurn(String runId, Path turn, String uploadId)
      throws IOException {
    while (true) {
      NavigableMap<String, FileStatus> objects = show(runId, turn, uploadId);
      List<String> rivals =
          S3Runs.in(objects).stream()
              .filter(
                  other -> !other.equals(runId) && !S3Runs.owned(other, TURN, objects).isEmpty())
              .toList();
      if (rivals.isEmpty()) {
        return objects;
      }
      bucket.delete(runs.folder(), List.of(turn.getName()));
      for (String rival : rivals) {
        if (runs.isSilent(rival, objects)) {
          decide(rival);
        }
      }
      Recovery.pause();
    }
  }

  /** The next run may replace the file, so a flag keeps the news of a commit. */
  private void endTurn(String runId, boolean committed, Set<String> flags) throws IOException {
    if (committed && !flags.isEmpty()) {
      bucket.put(runs.path(runId, DONE), new byte[0]);
    }
    bucket.delete(runs.folder(), flags);
  }

  private FileSink.Written join(
      S3Snapshot now, FileWritePlan plan, List<FileSink.Written> parts, Context context)
      throws IOException {
    List<InputFile> pieces = new ArrayList<>();
    file.toAddTo(now, plan.table().schema(), context).ifPresent(pieces::add);
    for (FileSink.Written part : parts) {
      Path path = new Path(runs.folder(), part.name());
      if (part.rows() > 0) {
        S3Upload.complete(bucket, runs.folder(), part);
        pieces.add(new StoredFile(file.configuration(), path, part.bytes()));
      }
    }
    List<String> makers = new ArrayList<>(makers(now.head()));
    makers.add(plan.runId());
    try (S3Staging joined = whole(makers)) {
      file.format().joiner(file.keys()).orElseThrow().join(pieces, joined.start(target.getName()));
      joined.finish(0);
      return joined.files().get(0);
    }
  }

  private void complete(String runId, S3Upload upload, Optional<S3Bucket.Head> before)
      throws IOException {
    boolean replaces = file.mode() == FolderMode.OVERWRITE;
    try {
      // Not every store honours a condition on completing, and a join takes a while.
      if (joins() && isChanged(before, bucket.head(target))) {
        throw new IOException("the file has changed");
      } else if (replaces) {
        bucket.complete(upload.at(target), upload.parts());
      } else {
        bucket.completeOver(before, upload.at(target), upload.parts());
      }
    } catch (IOException failed) {
      Optional<S3Bucket.Head> after = bucket.head(target);
      if (makers(after).contains(runId)) {
        return;
      }
      if (!replaces && isChanged(before, after)) {
        throw new LadleException(
            "another program wrote to %s while the job published; run it again".formatted(target),
            failed);
      }
      throw failed;
    }
  }

  private static boolean isChanged(Optional<S3Bucket.Head> before, Optional<S3Bucket.Head> after) {
    return !before.map(S3Bucket.Head::etag).equals(after.map(S3Bucket.Head::etag));
  }

  @Override
  Decision decide(String runId) throws IOException {
    runs.fence(runId);
    NavigableMap<String, FileStatus> objects = runs.list();
    Set<String> flags = S3Runs.owned(runId, TURN, objects);
    for (String flag : flags) {
      Optional<byte[]> uploadId = bucket.get(new Path(runs.folder(), flag));
      if (uploadId.isPresent() && uploadId.get().length > 0) {
        bucket.abort(new S3Bucket.Pending(target, new String(uploadId.get(), UTF_8)));
      }
    }
    // A file is replaced only after the flag of the run that made it, so that is looked for last.
    boolean committed =
        objects.containsKey(S3Runs.marker(runId) + DONE)
            || makers(bucket.head(target)).contains(runId)
            || bucket.head(runs.path(runId, DONE)).isPresent();
    endTurn(runId, committed, flags);
    return new Decision(committed, () -> remove(runId));
  }

  /**
   * Uploads of the file do not show their run, so the last run to go aborts those that are left.
   */
  private void remove(String runId) throws IOException {
    List<S3Bucket.Pending> ofFile = bucket.uploadsOf(target);
    NavigableMap<String, FileStatus> objects = runs.list();
    if (Set.of(runId).containsAll(S3Runs.in(objects))) {
      S3Requests.forEach(ofFile, bucket::abort);
    }
    if (joins()) {
      String own = S3Runs.marker(runId);
      S3Requests.forEach(
          bucket.uploadsIn(runs.folder()).stream()
              .filter(part -> part.path().getName().startsWith(own))
              .toList(),
          bucket::abort);
    }
    bucket.delete(runs.folder(), S3Runs.owned(runId, "", objects));
  }
}
