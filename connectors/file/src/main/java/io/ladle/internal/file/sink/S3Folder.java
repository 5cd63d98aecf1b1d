package io.ladle.internal.file.sink;

import io.ladle.api.LadleException;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.position.Move;
import io.ladle.internal.file.DataFolder;
import io.ladle.internal.file.Inventory;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.Manifest;
import io.ladle.internal.file.S3Bucket;
import io.ladle.internal.file.S3Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Commits a folder on S3. A conditional put claims the next number, the uploads are completed, and
 * the conditional put of the manifest is the commit point. Then the replaced files go. Until a
 * run's marker is gone, Ladle's reader passes over its unlisted files and those that it replaced.
 *
 * <p>A claim is undone by putting a manifest with its number that changes nothing. Only one of the
 * two can be put, however late its run wakes. What happened is always read from the newest
 * manifest, never from a put's answer, so every step can be repeated by anyone.
 */
final class S3Folder extends S3Committer implements FolderCommitter {
  private final TargetRules rules;

  S3Folder(S3Bucket bucket, Path target, TargetRules rules) {
    super(bucket, target, target);
    this.rules = rules;
  }

  /** The folder at one moment. */
  private record State(S3Snapshot fs, DataFolder folder, NavigableMap<String, FileStatus> objects) {
    long commit() {
      return folder.manifest().map(Manifest::commit).orElse(0L);
    }

    String nextClaim() {
      return S3Claim.name(commit() + 1);
    }
  }

  private State state() throws IOException {
    S3Snapshot fs = look();
    NavigableMap<String, FileStatus> objects = fs.objects();
    return new State(fs, DataFolder.read(fs, target), objects);
  }

  @Override
  public String guarantee(FolderMode mode, boolean exists, Path workspace) {
    return "Uploads become files one by one, and count from one conditional put of the manifest, so Ladle reads the old rows or the new. In the moment between, or after a crash in it until the next run or cleanup, a reader that ignores the manifest may see "
        + (!exists || mode == FolderMode.CREATE
            ? "some of the rows, and no _SUCCESS."
            : mode == FolderMode.APPEND
                ? "some of the new rows."
                : "old and new rows together, and no _SUCCESS.");
  }

  /** A file's key is fixed when its upload starts, so even Hadoop's names keep the run's id. */
  @Override
  public PartStaging staging(FileWritePlan plan, TaskContext context) {
    return new S3Staging(
        bucket,
        target,
        name ->
            plan.names() == FileNames.UNIQUE
                ? name
                : name.replaceFirst("part-(?=[^/]*$)", "part-m-"),
        Map.of());
  }

  @Override
  public void publish(FileWritePlan plan, List<FileSink.Written> files, Optional<Move> move)
      throws IOException {
    String runId = plan.runId();
    FolderChange change = new FolderChange(runId, plan, FileNames.UNIQUE, move);
    State now = state();
    for (String claimed = ""; !now.folder().hasCommitOf(runId); now = state()) {
      runs.checkPermit(runId, now.objects());
      if (!now.objects().containsKey(now.nextClaim())) {
        if (claimed.equals(now.nextClaim())) {
          throw new LadleException(
              "the store does not list %s, which it has just taken; a commit needs listings that are up to date"
                  .formatted(new Path(target, claimed)));
        } else if (claim(now, change, files)) {
          claimed = now.nextClaim();
        } else {
          Recovery.pause();
        }
        continue;
      }
      Optional<String> holder =
          claimed.equals(now.nextClaim()) ? Optional.of(runId) : holder(now).map(S3Claim::run);
      if (holder.equals(Optional.of(runId))) {
        commit(now, change, files);
      } else if (holder.isPresent() && runs.isSilent(holder.get(), now.objects())) {
        decide(holder.get()).removal().close();
      } else {
        Recovery.pause();
      }
    }
    finish(now);
  }

  private Optional<S3Claim> holder(State now) throws IOException {
    return now.objects().containsKey(now.nextClaim())
        ? S3Claim.read(bucket, new Path(target, now.nextClaim()))
        : Optional.empty();
  }

  private FolderChange.Commit onto(State now, FolderChange change, List<FileSink.Written> files)
      throws IOException {
    return change.onto(
        now.fs(), target, now.folder(), Inventory.of(now.fs(), now.folder()), rules, files);
  }

  /** A run that does not fit the folder stops before it claims anything. */
  private boolean claim(State now, FolderChange change, List<FileSink.Written> files)
      throws IOException {
    FolderChange.Commit commit = onto(now, change, files);
    Map<String, String> uploads = new TreeMap<>();
    for (FileSink.Written file : commit.files()) {
      uploads.put(file.name(), S3Upload.of(file).id());
    }
    S3Claim claim = new S3Claim(S3Claim.VERSION, change.runId(), uploads, unmarks(now, commit));
    return bucket.putIfAbsent(new Path(target, now.nextClaim()), claim.toJson());
  }

  private static boolean unmarks(State now, FolderChange.Commit commit) {
    return now.objects().containsKey(Recovery.SUCCESS) && !commit.manifest().replaces().isEmpty();
  }

  /** The listing was made under the claim, so no other commit has blurred it. */
  private void commit(State now, FolderChange change, List<FileSink.Written> files)
      throws IOException {
    FolderChange.Commit commit = onto(now, change, files);
    // Only the newest manifest says which files are outdated.
    bucket.delete(target, outdated(now));
    if (unmarks(now, commit)) {
      bucket.delete(target, List.of(Recovery.SUCCESS));
    }
    S3Requests.forEach(
        commit.files().stream().filter(file -> !now.objects().containsKey(file.name())).toList(),
        file -> S3Upload.complete(bucket, target, file));
    if (Unfinished.isNeeded(change.plan())) {
      bucket.put(new Path(target, Unfinished.name(change.runId())), new byte[0]);
    }
    bucket.putIfAbsent(new Path(target, commit.manifest().fileName()), commit.manifest().toJson());
  }

  /** The objects that the newest commit replaces, if its run may not have removed them. */
  private static List<String> outdated(State now) {
    NavigableMap<String, FileStatus> objects = now.objects();
    List<String> names = new ArrayList<>();
    Optional<Manifest> manifest =
        now.folder().manifest().filter(last -> objects.containsKey(S3Runs.marker(last.lastRun())));
    for (String name : manifest.map(Manifest::replaces).orElse(List.of())) {
      if (objects.containsKey(name)) {
        names.add(name);
      }
      names.addAll(objects.subMap(name + "/", name + "/" + Character.MAX_VALUE).keySet());
    }
    return names;
  }

  /** Does what follows the newest commit, whoever made it. */
  private void finish(State now) throws IOException {
    List<String> spent = outdated(now);
    for (String name : now.objects().keySet()) {
      long manifest = Manifest.commitOf(name);
      long claim = S3Claim.commitOf(name);
      if ((manifest > 0 && manifest < now.commit()) || (claim > 0 && claim <= now.commit())) {
        spent.add(name);
      }
    }
    bucket.delete(target, spent);
    if (now.folder().table().isPresent()) {
      mark(now);
    }
  }

  /** Puts {@code _SUCCESS}, unless the next commit has begun. */
  private void mark(State now) throws IOException {
    if (!now.objects().containsKey(Recovery.SUCCESS)
        && !now.objects().containsKey(now.nextClaim())) {
      bucket.put(new Path(target, Recovery.SUCCESS), new byte[0]);
    }
  }

  @Override
  Decision decide(String runId) throws IOException {
    runs.fence(runId);
    State now = state();
    Optional<S3Claim> claim = holder(now).filter(found -> found.run().equals(runId));
    boolean wasClaimed = now.objects().containsKey(now.nextClaim());
    if (claim.isPresent()) {
      for (long before = now.commit(); now.commit() == before; now = state()) {
        Manifest same = now.folder().manifest().map(Manifest::again).orElseGet(Manifest::blank);
        bucket.putIfAbsent(new Path(target, same.fileName()), same.toJson());
      }
    } else if (wasClaimed) {
      // The claim may have been this run's, and have gone with its commit since the listing.
      now = state();
    }
    boolean committed = now.folder().hasCommitOf(runId);
    State decided = now;
    return new Decision(
        committed, () -> remove(runId, committed ? decided : withdraw(runId, claim)));
  }

  /** Takes a run's files out of the sight of other readers. It can no longer commit. */
  private State withdraw(String runId, Optional<S3Claim> claim) throws IOException {
    S3Requests.forEach(
        claim.map(S3Claim::uploads).orElse(Map.of()).entrySet(),
        upload ->
            bucket.abort(
                new S3Bucket.Pending(Locations.child(target, upload.getKey()), upload.getValue())));
    abortUploads(runId);
    State now = state();
    // Its commit may be so old that the manifest no longer names the run.
    Set<String> listed = new HashSet<>();
    now.folder()
        .manifest()
        .ifPresent(last -> last.files().forEach(part -> listed.add(part.name())));
    List<String> left = new ArrayList<>();
    now.objects()
        .forEach(
            (name, object) -> {
              if (name.equals(Unfinished.name(runId))
                  || (isOf(runId, object.getPath()) && !listed.contains(name))) {
                left.add(name);
              }
            });
    bucket.delete(target, left);
    if (claim.filter(S3Claim::unmarks).isPresent()) {
      mark(now);
    }
    return now;
  }

  private static boolean isOf(String runId, Path file) {
    return DataFolder.runOf(file.getName()).equals(Optional.of(runId));
  }

  private void abortUploads(String runId) throws IOException {
    S3Requests.forEach(
        bucket.uploadsIn(target).stream().filter(upload -> isOf(runId, upload.path())).toList(),
        bucket::abort);
  }

  /** The marker goes last, since it tells readers and later runs that there is more to do. */
  private void remove(String runId, State now) throws IOException {
    finish(now);
    if (now.folder().hasCommitOf(runId)) {
      // Those of attempts that lost, and of empty files that an append left out.
      abortUploads(runId);
    }
    bucket.delete(target, S3Runs.owned(runId, "", now.objects()));
  }

  @Override
  public void remove(Path file) throws IOException {
    bucket.delete(target, List.of(file.getName()));
  }
}
