package io.ladle.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.TransientException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.Retry;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import io.ladle.api.job.Progress;
import io.ladle.api.job.RunOutcome;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a job in one process tries again, and what it never does. */
class RetryTest {

  private final Numbers numbers = new Numbers();
  private final Shelf shelf = new Shelf();
  private final Engine engine = new Engine(new Configuration(), Extensions.of(numbers, shelf));
  private final List<Progress> progress = new ArrayList<>();
  @TempDir Path folder;

  private JobSpec job(String sink, String top, String hadoop) {
    return engine.parse(
        "{'source': {'type': 'numbers', 'rows': 5000, 'password': 'hush-hush'}, 'sink': {'type': 'shelf', %s}, 'hadoop': {%s}, %s}"
            .formatted(sink, hadoop, top)
            .replace('\'', '"'));
  }

  private JobReport run(String sink, String top) {
    return engine.run(
        job(sink, top, "'ladle.retry.pause': '1ms'"), progress::add, new Cancellation());
  }

  private List<String> notices() {
    return progress.stream().flatMap(each -> each.retry().stream()).toList();
  }

  private int runs() {
    return Collections.frequency(shelf.steps, "prepare");
  }

  private static TransientException lost() {
    return new TransientException("hush-hush was cut off\nSome advice.", null);
  }

  /** Fails each of these steps of the sink, in turn, once. */
  private void failAt(String... steps) {
    AtomicInteger next = new AtomicInteger();
    shelf.hook =
        step -> {
          if (next.get() < steps.length && step.equals(steps[next.get()])) {
            next.incrementAndGet();
            throw lost();
          }
        };
  }

  private void assertLandedOnce(int rows) {
    assertThat(shelf.landed).isEqualTo(LongStream.range(0, rows).boxed().toList());
  }

  @ParameterizedTest
  @EnumSource(names = {"TASK", "RUN"})
  void onlyTheWinningAttemptsCount(Retry most) throws IOException {
    Set<Long> failed = ConcurrentHashMap.newKeySet();
    numbers.hook =
        (number, context) -> {
          if (number % 5000 == 0) {
            context.limitRetry(most);
            context.warn("odd", 1);
            context.reject(new BadRow(1, null, "it is bad", "row"));
          }
          if (number == 9999 && failed.add(number)) {
            throw lost();
          }
        };

    JobReport report = run("", "'tasks': 2, 'rejects': {'max': 2, 'path': '" + folder + "'}");

    assertLandedOnce(10_000);
    assertThat(runs()).isEqualTo(most == Retry.TASK ? 1 : 2);
    assertThat(report.tries()).isEqualTo(2);
    assertThat(report.rowsWritten()).isEqualTo(10_000);
    assertThat(report.rowsRejected()).isEqualTo(2);
    assertThat(report.warnings()).containsExactly("odd: 2");
    assertThat(Files.readAllLines(Path.of(report.rejectsFile().orElseThrow().substring(5))))
        .hasSize(2);
    assertThat(folder.toFile().list()).hasSize(1);
    assertThat(progress).allMatch(each -> each.rows() <= 10_002);
    assertThat(notices())
        .containsExactly(
            (most == Retry.TASK ? "task 1" : "the run")
                + " failed, and is tried again in 0.001 s (try 2 of 3): *** was cut off");
  }

  @Test
  void tasksThatFailSideBySideUseOneTryBetweenThem() {
    numbers.hook =
        (number, context) -> {
          if (context.attempt() == 0) {
            throw lost();
          }
        };

    assertThat(run("", "'tasks': 4, 'retries': 1").tries()).isEqualTo(2);
    assertLandedOnce(20_000);
    assertThat(notices()).hasSize(4);
  }

  @Test
  void aFailedCommitPreparationOrPublishIsTriedAgainAfterAGrowingPause() {
    failAt("prepare", "finish 0", "publish");

    assertThat(run("", "'tasks': 1, 'retries': 3").tries()).isEqualTo(4);
    assertLandedOnce(5000);
    assertThat(String.join(", ", shelf.steps))
        .isEqualTo(
            "prepare, settle, prepare, finish 0, finish 0, publish, settle, release,"
                + " prepare, finish 0, publish, published, settle, release");
    assertThat(String.join("\n", notices())).containsSubsequence("0.001 s", "0.005 s", "0.025 s");
  }

  @Test
  void aFaultThatStaysUsesUpOneAllowance() {
    AtomicInteger reads = new AtomicInteger();
    numbers.hook =
        (number, context) -> {
          reads.incrementAndGet();
          throw lost();
        };

    assertThatThrownBy(() -> run("", "'tasks': 1")).hasMessageContaining("*** was cut off");
    assertThat(reads.getAndSet(0)).isEqualTo(3);
    assertThatThrownBy(() -> run("", "'tasks': 1, 'retries': 0")).hasMessageContaining("cut off");
    assertThat(reads).hasValue(1);
  }

  @Test
  void aRunThatCouldNotBeSettledIsSettledBeforeTheNext() {
    numbers.hook = (number, context) -> context.limitRetry(Retry.RUN);
    failAt("finish 0", "settle", "settle");

    assertThat(run("", "'tasks': 1").tries()).isEqualTo(3);
    assertLandedOnce(5000);
    assertThat(shelf.steps)
        .startsWith("prepare", "finish 0", "settle", "release", "settle", "settle", "prepare");
  }

  @Test
  void aLostReplyToTheCommitIsNotTriedAgain() {
    failAt("published");

    assertThat(run("", "'tasks': 1").tries()).isOne();
    assertLandedOnce(5000);
  }

  @Test
  void anUnknownOutcomeIsNotTriedAgain() {
    failAt("published", "settle");

    assertThatThrownBy(() -> run("", "'tasks': 1")).isInstanceOf(UnknownOutcomeException.class);
    assertLandedOnce(5000);
    assertThat(notices()).isEmpty();
  }

  @Test
  void norIsABadRowAnUnmarkedFaultOrWhatAConnectorForbids() {
    for (Numbers.Hook hook :
        List.<Numbers.Hook>of(
            (number, context) -> context.reject(new BadRow(1, null, "it is bad", "row")),
            (number, context) -> {
              throw new IOException("connection reset");
            },
            (number, context) -> {
              context.limitRetry(Retry.NEVER);
              context.limitRetry(Retry.TASK);
              throw lost();
            })) {
      numbers.hook = hook;

      assertThatThrownBy(() -> run("", "'tasks': 1")).isExactlyInstanceOf(LadleException.class);
    }
    assertThat(runs()).isEqualTo(3);
    assertThat(notices()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"NEVER", "END"})
  void aJobThatRepeatsEndsOnlyAtWhatNoRunCanRepeat(Retry most) {
    numbers.hook =
        (number, context) -> {
          context.limitRetry(most);
          throw lost();
        };
    Cancellation stop = new Cancellation();
    List<RunOutcome> outcomes = new ArrayList<>();
    Schedule schedule =
        new Schedule(
            (job, own) -> engine.run(job, progress::add, own),
            Duration.ofMillis(1),
            outcome -> {
              outcomes.add(outcome);
              stop.cancel();
            });

    assertThatThrownBy(() -> schedule.run(job("", "'tasks': 1", ""), stop))
        .hasMessageContaining("cut off");
    assertThat(outcomes).extracting(RunOutcome::last).containsExactly(most == Retry.END);
    assertThat(notices()).isEmpty();
  }

  @Test
  void workThatASinkLeavesUndoneFailsTheJobAndIsNotTriedAgain() {
    assertThatThrownBy(() -> run("'undone': 'the index is missing'", "'tasks': 1"))
        .isInstanceOf(PartialLoadException.class)
        .hasMessageEndingWith("All rows have landed, and stay, but the index is missing.");
    assertLandedOnce(5000);
  }

  @Test
  void aDirectRunIsTriedAgainWhileNoTaskHasLanded() {
    failAt("finish 0");

    assertThat(run("'direct': true", "'tasks': 1").tries()).isEqualTo(2);
    assertLandedOnce(5000);
    assertThat(runs()).isEqualTo(2);
  }

  @Test
  void aDirectRunIsNotTriedAgainOnceATaskHasLanded() {
    CountDownLatch landing = new CountDownLatch(1);
    shelf.hook =
        step -> {
          if (step.equals("finish 0")) {
            landing.countDown();
          } else if (step.equals("finish 1")) {
            Uninterruptibles.awaitUninterruptibly(landing);
            throw lost();
          }
        };
    JobSpec job = job("'direct': true", "'tasks': 2", "'mapreduce.local.map.tasks.maximum': '2'");

    assertThatThrownBy(() -> engine.run(job)).isInstanceOf(PartialLoadException.class);
    assertLandedOnce(5000);
    assertThat(runs()).isOne();
  }

  @Test
  void aDirectRunThatBeganStillCountsIfTheNextNeverDoes() {
    failAt("finish 0", "prepare");

    assertThatThrownBy(() -> run("'direct': true", "'tasks': 1, 'retries': 1"))
        .isInstanceOf(PartialLoadException.class);
    assertThat(runs()).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"TASK", "RUN"})
  void stoppingTheJobEndsThePause(Retry most) {
    numbers.hook =
        (number, context) -> {
          context.limitRetry(most);
          throw lost();
        };
    Cancellation stop = new Cancellation();
    JobSpec job = job("", "'tasks': 1", "'ladle.retry.pause': '1d'");

    assertThatThrownBy(
            () -> engine.run(job, each -> each.retry().ifPresent(line -> stop.cancel()), stop))
        .hasMessageStartingWith("the job was stopped");
    assertThat(runs()).isOne();
  }

  @Test
  void aHadoopPropertyStandsInForTheKey() {
    assertThat(job("", "", "").retries()).isEqualTo(2);
    assertThat(job("", "", "'ladle.retries': '5'").retries()).isEqualTo(5);
    assertThat(job("", "'retries': 0", "'ladle.retries': '5'").retries()).isZero();
    assertThatThrownBy(() -> job("", "", "'ladle.retries': '-1', 'ladle.retry.pause': 'soon'"))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll("ladle.retries", "ladle.retry.pause");
  }
}
