package io.ladle.internal.task;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Closer;
import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.connector.Lease;
import io.ladle.api.connector.LeaseGroup;
import io.ladle.api.connector.Sink;
import io.ladle.api.table.JointSink;
import io.ladle.internal.message.Failures;
import io.ladle.internal.plan.MergePlan;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TablePlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FSError;
import org.jspecify.annotations.Nullable;

/**
 * Takes a job's tables through the sink's steps: it prepares them, publishes one receipt of each
 * task, and learns what came of it. Ladle's own jobs publish in their committer and leave the rest
 * to the client; a hand-written program's committer does all three.
 */
public final class Coordinator {

  /**
   * What came of one table.
   *
   * @param failure why its rows are not known to have all landed, or nothing if they have
   * @param untidy why the sink could not settle, if it could not
   */
  public record Outcome(Optional<Throwable> failure, Optional<String> untidy) {}

  private final List<Run> runs;
  private final WorkFolder work;
  private final boolean publishesHere;
  private @Nullable ListMultimap<String, TaskReceipt> receipts;

  /**
   * A coordinator of tables that all have the same sink.
   *
   * @param publishesHere whether this is the process that publishes
   */
  public Coordinator(List<Run> runs, WorkFolder work, boolean publishesHere) {
    this.runs = runs;
    this.work = work;
    this.publishesHere = publishesHere;
  }

  /** Prepares all the tables. If it fails, it holds nothing. */
  public Lease prepare() throws IOException {
    return prepare(runs.get(0).sink());
  }

  private <P extends Record, R extends Record> Lease prepare(Sink<P, R> sink) throws IOException {
    List<JointSink.Planned<P>> tables = new ArrayList<>();
    for (Run run : runs) {
      tables.add(
          new JointSink.Planned<>(
              run.sinkKeys(),
              run.sinkPlan(sink),
              run.context(),
              Optional.ofNullable(run.plan().writing().move())));
    }
    if (sink instanceof JointSink<P, R> joint) {
      return joint.prepareAll(tables);
    }
    LeaseGroup leases = new LeaseGroup();
    Lease abandoned = leases;
    try {
      for (JointSink.Planned<P> table : tables) {
        leases.add(sink.prepare(table.options(), table.plan(), table.context()));
      }
      abandoned = Lease.NONE;
      return leases;
    } finally {
      abandoned.close();
    }
  }

  /**
   * Publishes the tables, whose tasks have all finished: together if the sink can, or else one
   * after another. It is safe to repeat.
   */
  public void publish() throws IOException {
    runs.get(0).context().cancellation().check();
    publish(runs.get(0).sink());
    work.markPublished();
  }

  private <P extends Record, R extends Record> void publish(Sink<P, R> sink) throws IOException {
    try (Closer logs = Closer.create()) {
      List<JointSink.Staged<P, R>> tables = new ArrayList<>();
      for (Run run : runs) {
        List<TaskReceipt> winners = winners(run);
        if (winners.size() != run.plan().tasks()) {
          throw new LadleException(
              "only %s of the %s tasks handed in their rows"
                  .formatted(winners.size(), run.plan().tasks()));
        }
        PublishAttempt context = logs.register(new PublishAttempt(run, winners, work));
        context.checkRejects();
        MergePlan merge = run.plan().merge();
        List<R> written = new ArrayList<>();
        for (TaskReceipt winner :
            Iterables.skip(winners, merge == null ? 0 : merge.firstWriter())) {
          written.add(run.json().read(winner.sink(), sink.receiptType()));
        }
        tables.add(new JointSink.Staged<>(run.sinkKeys(), run.sinkPlan(sink), written, context));
      }
      if (sink instanceof JointSink<P, R> joint) {
        joint.publishAll(tables);
        return;
      }
      for (JointSink.Staged<P, R> table : tables) {
        sink.publish(table.options(), table.plan(), table.receipts(), table.context());
      }
    }
  }

  /**
   * One table's winning attempts, in the tasks' order. They are read once, so ask when the tasks
   * have ended.
   */
  public List<TaskReceipt> winners(Run run) throws IOException {
    if (receipts == null) {
      receipts = work.receipts();
    }
    return receipts.get(run.plan().runId());
  }

  /** Has the sink remove what is left of one table's run, and says whether that published. */
  public boolean tidy(Run run) throws IOException {
    return tidy(run.sink(), run);
  }

  private static <P extends Record> boolean tidy(Sink<P, ?> sink, Run run) throws IOException {
    return sink.settle(run.sinkKeys(), run.sinkPlan(sink), run.context().unstoppable());
  }

  /**
   * Tidies up, and learns what came of one table. A commit may have taken effect although the job
   * failed, if only its reply was lost.
   *
   * @param failure why the job failed, if it did
   */
  public Outcome settle(Run run, Optional<Throwable> failure) throws IOException {
    boolean direct = run.plan().direct();
    if (direct && failure.isEmpty()) {
      return new Outcome(failure, Optional.empty());
    }
    boolean published;
    try {
      published = tidy(run);
    } catch (IOException | RuntimeException | FSError unsettled) {
      String why = run.secrets().redaction().redact(Failures.describe(unsettled));
      return new Outcome(
          direct
              ? afterDirect(run, failure.get())
              : failure.map(before -> inDoubt(run, before, unsettled, why)),
          Optional.of(why));
    }
    if (direct) {
      return new Outcome(afterDirect(run, failure.get()), Optional.empty());
    }
    return new Outcome(
        published
            ? Optional.empty()
            : Optional.of(
                failure.orElseGet(
                    () ->
                        new LadleException(
                            "the job ended, but the sink has no record of its commit"))),
        Optional.empty());
  }

  private Throwable inDoubt(Run run, Throwable failure, Throwable unsettled, String why) {
    String before = Failures.describe(failure);
    if (cannotPublish()) {
      return new LadleException(
          before
              + "\nNothing was published, but tidying up failed too ("
              + why
              + "); run ladle cleanup.",
          failure);
    }
    TablePlan.Outline outline = run.plan().outline();
    return new UnknownOutcomeException(
        "it is not known whether run %s published its rows%s: %s\nBefore that: %s\n"
                .formatted(
                    run.plan().runId(),
                    outline == null ? "" : " to " + outline.sink().subject(),
                    why,
                    before)
            + "Nothing was cleaned up. Look at the target before you run the job again; ladle cleanup"
            + " removes what is left.",
        unsettled);
  }

  /** Publishing needs every task's receipt, and stops at its own process's cancellation. */
  private boolean cannotPublish() {
    try {
      return publishesHere
          && !work.hasWinners(runs.stream().mapToInt(run -> run.plan().tasks()).sum());
    } catch (IOException unknown) {
      return false;
    }
  }

  /**
   * With no commit point, the tasks' receipts say what came of a run. It has failed unless they all
   * landed, and nothing was refused.
   */
  private Optional<Throwable> afterDirect(Run run, Throwable failure) throws IOException {
    List<TaskReceipt> landed = winners(run);
    int tasks = run.plan().tasks();
    if (landed.size() == tasks && !(failure instanceof LadleException)) {
      return Optional.empty();
    }
    List<Integer> done = landed.stream().map(TaskReceipt::task).toList();
    List<Integer> unknown =
        work.landing(run.plan().runId()).stream().filter(task -> !done.contains(task)).toList();
    long rows = landed.stream().mapToLong(TaskReceipt::written).sum();
    Joiner commas = Joiner.on(", ");
    String message =
        Failures.describe(failure)
            + (done.isEmpty()
                ? "\nNo task is known to have landed."
                : "\nOf the %s tasks, these landed, and their %s rows stay in the target: %s."
                    .formatted(tasks, rows, commas.join(done)));
    return Optional.of(
        unknown.isEmpty()
            ? new PartialLoadException(message, done, rows, failure)
            : new UnknownOutcomeException(
                message + "\nIt is not known whether these landed: " + commas.join(unknown) + ".",
                failure));
  }
}
