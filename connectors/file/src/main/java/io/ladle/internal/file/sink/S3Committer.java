package io.ladle.internal.file.sink;

import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.internal.file.S3Bucket;
import io.ladle.internal.file.S3Snapshot;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** What the protocols on S3 share. Nothing is renamed or copied there. */
abstract class S3Committer implements StagingCommitter {
  final S3Bucket bucket;
  final Path target;
  final S3Runs runs;

  /** The objects of the target's runs lie in the given folder. */
  S3Committer(S3Bucket bucket, Path target, Path folderOfRuns) {
    this.bucket = bucket;
    this.target = target;
    runs = new S3Runs(bucket, folderOfRuns);
  }

  /** What has been decided about a run, and what then removes the rest of it. */
  record Decision(boolean committed, Closeable removal) {}

  /** Fences a run, so that from then on it has either committed or never will. */
  abstract Decision decide(String runId) throws IOException;

  @Override
  public final S3Snapshot look() {
    return new S3Snapshot(bucket, target);
  }

  @Override
  public final Path workspace(String runId) {
    return runs.path(runId, "");
  }

  @Override
  public final void recover() throws IOException {
    sweep();
  }

  @Override
  public final Lease begin(FileWritePlan plan) throws IOException {
    return runs.begin(plan.runId());
  }

  @Override
  public final boolean settle(FileWritePlan plan, Context context) throws IOException {
    Decision decision = decide(plan.runId());
    try {
      decision.removal().close();
    } catch (IOException e) {
      // The outcome stands. What remains is hidden, and the next run removes it.
      return decision.committed();
    }
    return decision.committed();
  }

  @Override
  public final List<String> sweep() throws IOException {
    List<String> notes = new ArrayList<>();
    NavigableMap<String, FileStatus> objects = runs.list();
    for (String runId : S3Runs.in(objects)) {
      String where = workspace(runId).toString();
      if (runs.isDead(runId, objects, Recovery.PATIENCE)) {
        Decision decision = decide(runId);
        decision.removal().close();
        notes.add(Recovery.removed(where, decision.committed()));
      } else {
        notes.add(Recovery.leftAlone(where));
      }
    }
    return notes;
  }
}
