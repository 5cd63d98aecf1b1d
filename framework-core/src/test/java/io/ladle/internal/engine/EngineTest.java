package io.ladle.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Preview;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest {

  private final Numbers numbers = new Numbers();
  private final Shelf shelf = new Shelf();
  private final Engine engine = new Engine(new Configuration(), Extensions.of(numbers, shelf));
  @TempDir Path folder;

  private JobSpec job(String source, String sink, String top) {
    return engine.parse(
        "{'source': {'type': 'numbers', %s}, 'sink': {'type': 'shelf', %s}, %s}"
            .formatted(source, sink, top)
            .replace('\'', '"'));
  }

  private String rejects(int max) {
    return "'rejects': {'max': " + max + ", 'path': '" + folder + "'}";
  }

  private void failAt(String where, IOException failure) {
    shelf.hook =
        step -> {
          if (step.equals(where)) {
            throw failure;
          }
        };
  }

  /** Blocks as a query does, until the run's cancellation ends it. */
  private static void block(TaskContext context) throws IOException {
    CountDownLatch cancelled = new CountDownLatch(1);
    context.onCancel(cancelled::countDown);
    Uninterruptibles.awaitUninterruptibly(cancelled);
    throw new IOException("the query was cancelled");
  }

  @Test
  void publishesEveryRowOnceAndReportsEachTask() {
    JobReport report = engine.run(job("'rows': 2500, 'password': 'hush'", "", "'tasks': 5"));

    assertThat(shelf.landed).isEqualTo(LongStream.range(0, 12_500).boxed().toList());
    assertThat(report.tasks())
        .extracting(JobReport.Task::rows)
        .containsExactly(2500L, 2500L, 2500L, 2500L, 2500L);
    assertThat(report.rowsWritten()).isEqualTo(12_500);
    assertThat(shelf.steps)
        .startsWith("prepare")
        .endsWith("publish", "published", "settle", "release");
    assertThat(numbers.released).isTrue();
    assertThat(numbers.passwordsSeen).containsExactly("hush");
  }

  @Test
  void aPlanChangesNothingAndHoldsNoSecret() {
    TablePlan plan = engine.plan(job("'password': 'hush-hush'", "", "'tasks': 3"));

    assertThat(plan.splits()).hasSize(3);
    assertThat(plan.toString()).doesNotContain("hush");
    assertThat(shelf.steps).isEmpty();
    assertThat(numbers.released).isTrue();
  }

  @Test
  void aPreviewReadsAcrossSplitsUpToItsLimit() {
    Preview preview =
        engine.preview(
            job("'rows': 2", "'as': 'decimal(5,1)'", "'tasks': 4"), 3, new Cancellation());

    assertThat(preview.rows())
        .extracting(row -> row.get(0).orElseThrow())
        .containsExactly("0.0", "1.0", "2.0");
    assertThat(shelf.steps).isEmpty();
  }

  @Test
  void aPreviewLeavesOutTheBadRowsThatTheJobAllowsAndSavesNone() {
    JobSpec job = job("'rows': 130", "'as': 'int8'", "'tasks': 1, " + rejects(2));

    Preview preview = engine.preview(job, 200, new Cancellation());

    assertThat(preview.rows()).hasSize(128);
    assertThat(preview.warnings()).contains("a run would reject 2 of the rows that were read");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aColumnThatCannotBecomeTheSinksTypeStopsTheJobBeforeItStarts() {
    assertThatThrownBy(() -> engine.run(job("", "'as': 'uuid'", "")))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("is int64, which cannot become the target's uuid");
    assertThat(numbers.released).isTrue();
  }

  @Test
  void oneFailedTaskStopsTheOthersAndItsCauseIsShownWithoutSecrets() {
    numbers.hook =
        (number, context) -> {
          if (context.task() == 0) {
            throw new IOException("login with hush-hush was refused");
          }
          block(context);
        };

    LadleException failure =
        catchThrowableOfType(
            LadleException.class,
            () -> engine.run(job("'password': 'hush-hush'", "", "'tasks': 4")));

    assertThat(failure).hasMessage("login with *** was refused");
    assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain("hush");
    assertThat(shelf.steps).containsExactly("prepare", "settle", "release");
  }

  @Test
  void hadoopsErrorForAFullDiskIsAShortMessage() throws ReflectiveOperationException {
    var constructor = FSError.class.getDeclaredConstructor(Throwable.class);
    constructor.setAccessible(true);
    FSError full = constructor.newInstance(new IOException("No space left on device"));
    shelf.hook =
        step -> {
          if (step.startsWith("finish")) {
            throw full;
          }
        };

    assertThatThrownBy(() -> engine.run(job("", "", "")))
        .hasMessage("the local disk failed: No space left on device");
    assertThat(shelf.landed).isEmpty();
  }

  @Test
  void cancellingEndsBlockedCallsAndCleansUp() {
    Cancellation cancellation = new Cancellation();
    numbers.hook =
        (number, context) -> {
          cancellation.cancel();
          block(context);
        };

    assertThatThrownBy(() -> engine.run(job("", "", "'tasks': 2"), progress -> {}, cancellation))
        .hasMessage("the job was stopped");
    assertThat(shelf.steps).containsExactly("prepare", "settle", "release");
  }

  @Test
  void interruptingTheCallerStopsTheJobAndKeepsTheFlag() {
    Thread caller = Thread.currentThread();
    numbers.hook = (number, context) -> block(context);

    Throwable failure =
        catchThrowableOfType(
            LadleException.class,
            () ->
                engine.run(
                    job("", "", "'tasks': 1"), progress -> caller.interrupt(), new Cancellation()));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure).hasMessage("the job was stopped");
    assertThat(shelf.steps).containsExactly("prepare", "settle", "release");
  }

  @Test
  void aLostLeaseFailsTheJob() {
    numbers.leaseLost = true;
    numbers.hook = (number, context) -> block(context);

    assertThatThrownBy(() -> engine.run(job("", "", ""))).hasMessage("the snapshot was lost");
    assertThat(shelf.landed).isEmpty();
  }

  @Test
  void aFailedPreparationIsSettled() {
    failAt("prepare", new IOException("no room"));

    assertThatThrownBy(() -> engine.run(job("", "", "")))
        .isExactlyInstanceOf(LadleException.class)
        .hasMessage("no room");
    assertThat(shelf.steps).containsExactly("prepare", "settle");
  }

  @Test
  void aCommitWhoseReplyIsLostIsLookedUp() {
    failAt("published", new IOException("connection reset"));

    assertThat(engine.run(job("", "", "'tasks': 2")).rowsWritten()).isEqualTo(20);
    assertThat(shelf.landed).hasSize(20);
  }

  @Test
  void aCommitThatCannotBeLookedUpHasAnUnknownOutcome() {
    shelf.hook =
        step -> {
          if (step.equals("published") || step.equals("settle")) {
            throw new IOException("the server is gone");
          }
        };

    assertThatThrownBy(() -> engine.run(job("", "", "")))
        .isInstanceOf(UnknownOutcomeException.class)
        .hasMessageContaining("the server is gone");
  }

  @Test
  void aJobThatFailedBeforePublishingHasAKnownOutcomeEvenIfTheSinkIsGone() {
    shelf.hook =
        step -> {
          if (!step.equals("prepare")) {
            throw new IOException("the server is gone");
          }
        };

    assertThatThrownBy(() -> engine.run(job("", "", "")))
        .isExactlyInstanceOf(LadleException.class)
        .hasMessageContaining("the server is gone")
        .hasMessageContaining("ladle cleanup");
  }

  @Test
  void failingToTidyUpAfterACommitIsOnlyAWarning() {
    failAt("settle", new IOException("the server is gone"));

    assertThat(engine.run(job("", "", "")).warnings())
        .singleElement()
        .asString()
        .contains("ladle cleanup");
  }

  @Test
  void theFirstBadRowFailsTheJobAndIsNamed() {
    assertThatThrownBy(() -> engine.run(job("'rows': 130", "'as': 'int8'", "'tasks': 1")))
        .hasMessageContainingAll("row 129 of task 0", "column \"n ${x} é\"", "128", "\"rejects\"");
    assertThat(shelf.landed).isEmpty();
  }

  @Test
  void rejectsFromTasksAndFromPublishingAreSavedAndCounted() throws IOException {
    JobReport report =
        engine.run(job("'rows': 65", "'as': 'int8', 'refuse': 7", "'tasks': 2, " + rejects(3)));

    assertThat(List.of(report.rowsRead(), report.rowsWritten(), report.rowsRejected()))
        .containsExactly(130L, 127L, 3L);
    assertThat(shelf.landed).hasSize(127).doesNotContain(7L);
    Path file = folder.resolve("rejects-" + report.runId() + ".jsonl");
    assertThat(folder.toFile().listFiles()).containsExactly(file.toFile());
    assertThat(Files.readAllLines(file))
        .hasSize(3)
        .contains(
            "{\"version\":1,\"task\":0,\"where\":\"row 8 of task 0\",\"column\":null,\"reason\":\"it is refused\",\"row\":\"7\"}");
  }

  @Test
  void theLimitOnRejectsCountsAllTasksTogether() {
    // Tasks 2 and 3 have 64 bad rows each.
    assertThatThrownBy(
            () -> engine.run(job("'rows': 64", "'as': 'int8'", "'tasks': 4, " + rejects(100))))
        .hasMessageContaining("more bad rows than the 100");
    assertThat(shelf.landed).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFailedDirectLoadNamesTheTasksThatLanded() {
    failAt("finish 2", new IOException("refused"));
    JobSpec oneAtATime =
        job("", "'direct': true", "'tasks': 4, 'hadoop': {'mapreduce.local.map.tasks.maximum': 1}");

    PartialLoadException failure =
        catchThrowableOfType(PartialLoadException.class, () -> engine.run(oneAtATime));

    assertThat(failure.tasks()).containsExactly(0, 1);
    assertThat(failure.rows()).isEqualTo(shelf.landed.size()).isEqualTo(20);
  }

  @Test
  void aDirectTaskWhoseCommitIsInDoubtMakesTheOutcomeUnknown() {
    shelf.hook =
        step -> {
          if (step.equals("finish 0")) {
            throw new UnknownOutcomeException("no reply", new IOException());
          }
        };

    assertThatThrownBy(() -> engine.run(job("", "'direct': true", "'tasks': 1")))
        .isInstanceOf(UnknownOutcomeException.class)
        .hasMessageContaining("not known whether these landed: 0");
  }
}
