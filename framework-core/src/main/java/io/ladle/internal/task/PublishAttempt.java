package io.ladle.internal.task;

import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.ForwardingContext;
import io.ladle.api.connector.PublishContext;
import io.ladle.api.connector.Risk;
import io.ladle.api.job.JobSpec;
import io.ladle.api.position.Move;
import io.ladle.internal.plan.EmptyInput;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.StoredKeys;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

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

  /** Stops a run whose tasks set too many rows aside, or rows that the target must not lose. */
  void checkRejects() throws IOException {
    JobSpec.Rejects allowed = run.plan().rejects();
    if (allowed != null && rejects.count() > allowed.max()) {
      throw RejectLog.tooMany(allowed, ": the tasks found " + rejects.count());
    }
    checkRowsAreLeft();
    if (untracedRejects() > 0 && run.losesBadRows(this)) {
      checkBadRowsAreNotStored();
    }
  }

  /** A target that is written anew loses nothing by a bad row that it never had. */
  private void checkBadRowsAreNotStored() throws IOException {
    List<String> keys = winners.stream().flatMap(task -> task.badKeys().stream()).toList();
    OptionalLong stored =
        keys.size() == untracedRejects()
            ? new StoredKeys(run).count(Set.copyOf(keys))
            : OptionalLong.empty();
    if (stored.orElse(1) > 0) {
      String which =
          stored.isPresent()
              ? stored.getAsLong() + " of them"
              : "any of them that it has, as their keys cannot be told";
      throw new LadleException(
          "the input has %d bad rows, and this mirror writes its target anew, so the target would lose %s. Run the job without \"rejects\" to see the first bad row. To go on without them, use the mode overwrite, or %s"
              .formatted(untracedRejects(), which, Risk.GAPS.consent()));
    }
  }

  @Override
  public long untracedRejects() {
    return allows(Risk.GAPS)
        ? 0
        : winners.stream().mapToLong(task -> task.rejected() - task.traced()).sum();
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
  public void deleted(long rows) throws IOException {
    work.noteDeleted(runId(), rows);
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
