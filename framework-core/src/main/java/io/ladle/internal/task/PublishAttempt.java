package io.ladle.internal.task;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.ForwardingContext;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.job.JobSpec;
import io.ladle.api.position.Move;
import io.ladle.internal.plan.EmptyInput;
import io.ladle.internal.plan.Run;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** One try at publishing one table's winning attempts. */
final class PublishAttempt extends ForwardingContext implements PublishContext, Closeable {

  private final Run run;
  private final List<TaskReceipt> winners;
  private final WorkFolder work;
  private final boolean needsRows;
  private RejectLog rejects;

  PublishAttempt(Run run, List<TaskReceipt> winners, WorkFolder work) throws IOException {
    super(run.context());
    this.work = work;
    this.run = run;
    this.winners = winners;
    rejects = newLog(run, winners);
    needsRows = run.plan().rejects() != null && EmptyInput.guards(run, this);
  }

  /** Stops a run whose tasks together set too many rows aside. */
  void checkRejects() {
    JobSpec.Rejects allowed = run.plan().rejects();
    if (allowed != null && rejects.count() > allowed.max()) {
      throw RejectLog.tooMany(allowed, ": the tasks found " + rejects.count());
    }
    checkRowsAreLeft();
  }

  private void checkRowsAreLeft() {
    if (needsRows
        && rejects.count() > 0
        && rejects.count()
            == winners.stream().mapToLong(task -> task.written() + task.rejected()).sum()) {
      throw EmptyInput.allRejected(rejects.count(), run.plan().direct());
    }
  }

  private static RejectLog newLog(Run run, List<TaskReceipt> winners) {
    long known = winners.stream().mapToLong(TaskReceipt::rejected).sum();
    return new RejectLog(run, known, RejectsFolder::createForPublishing);
  }

  @Override
  public Optional<Move> move() {
    return Optional.ofNullable(run.plan().writing().move());
  }

  @Override
  public void reject(int task, BadRow row) throws IOException {
    rejects.add(task, winners.get(task).split(), row);
    rejects.flush();
    checkRowsAreLeft();
  }

  @Override
  public void forgetRejects() throws IOException {
    rejects.close();
    rejects = newLog(run, winners);
    JobSpec.Rejects allowed = run.plan().rejects();
    if (allowed != null) {
      new RejectsFolder(run, allowed).forgetPublishing();
    }
  }

  @Override
  public void skipped(long rows, List<Long> byTask) throws IOException {
    work.noteSkipped(runId(), new WorkFolder.Skipped(rows, byTask));
  }

  @Override
  public void warn(List<String> warnings) throws IOException {
    work.noteWarnings(runId(), warnings.stream().map(run.secrets().redaction()::redact).toList());
  }

  @Override
  public void leaveUndone(Optional<String> undone) throws IOException {
    work.noteUndone(runId(), undone);
  }

  @Override
  public void close() throws IOException {
    rejects.close();
  }
}
