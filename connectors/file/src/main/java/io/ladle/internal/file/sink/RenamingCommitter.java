package io.ladle.internal.file.sink;

import io.ladle.api.connector.Context;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.TaskContext;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** What the protocols that rest on an atomic rename share: a {@link Workspace} for each run. */
abstract class RenamingCommitter implements StagingCommitter {
  final FileSystem fs;
  final Path target;

  RenamingCommitter(FileSystem fs, Path target) {
    this.fs = fs;
    this.target = target;
  }

  final Workspace run(FileWritePlan plan) {
    return new Workspace(fs, new Path(plan.workspace()));
  }

  @Override
  public final FileSystem look() {
    return fs;
  }

  @Override
  public final void recover() throws IOException {
    if (!target.isRoot()) {
      Recovery recovery = new Recovery(fs, target);
      recovery.sweep();
      recovery.awaitTarget();
    }
  }

  @Override
  public final Lease begin(FileWritePlan plan) throws IOException {
    sweep();
    return run(plan).begin(target);
  }

  @Override
  public final PartStaging staging(FileWritePlan plan, TaskContext context) {
    return new WorkspaceStaging(run(plan), plan, context);
  }

  @Override
  public final boolean settle(FileWritePlan plan, Context context) throws IOException {
    Workspace run = run(plan);
    boolean committed = new Recovery(fs, target).resolve(run) || FilePublisher.isStamped(fs, plan);
    try {
      run.remove(target);
    } catch (IOException e) {
      // The outcome stands. What remains is hidden, and the next run removes it.
      return committed;
    }
    return committed;
  }

  @Override
  public final List<String> sweep() throws IOException {
    return target.isRoot() ? List.of() : new Recovery(fs, target).sweep();
  }
}
