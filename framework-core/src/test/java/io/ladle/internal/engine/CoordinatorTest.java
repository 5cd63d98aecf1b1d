package io.ladle.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ladle.api.LadleException;
import io.ladle.api.PartialLoadException;
import io.ladle.api.UnknownOutcomeException;
import io.ladle.api.data.Batch;
import io.ladle.api.job.JobSpec;
import io.ladle.internal.plan.Cancellation;
import io.ladle.internal.plan.JobScope;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plugin.Extensions;
import io.ladle.internal.spec.Setting;
import io.ladle.internal.task.Attempt;
import io.ladle.internal.task.AttemptWriter;
import io.ladle.internal.task.Coordinator;
import io.ladle.internal.task.SplitReader;
import io.ladle.internal.task.TaskReceipt;
import io.ladle.internal.task.WorkFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commit logic, with attempts in the orders that only a cluster brings about. */
class CoordinatorTest {
  private final Shelf shelf = new Shelf();
  private final Engine engine =
      new Engine(new Configuration(), Extensions.of(new Numbers(), shelf));
  @TempDir Path folder;

  /** A job of two tasks, each of which has two numbers. */
  private final class TwoTasks {
    final Run run;
    final WorkFolder work;

    TwoTasks(boolean direct) throws IOException {
      JobSpec spec =
          engine.parse(
              "{'source': {'type': 'numbers', 'rows': 2}, 'sink': {'type': 'shelf', 'direct': %s}, 'tasks': 2}"
                  .formatted(direct)
                  .replace('\'', '"'));
      Setting setting = engine.setting(Map.of());
      Cancellation cancellation = new Cancellation();
      run =
          new JobScope(spec, setting, cancellation)
              .runs(engine.plan(spec, cancellation).tables())
              .get(0);
      work =
          new WorkFolder(
              new org.apache.hadoop.fs.Path(folder.toUri()), setting.hadoop(), run.json());
    }

    Optional<Attempt> begin(int task, int attempt) throws IOException {
      return Attempt.begin(run, task, attempt, run.plan().splits().get(task).data(), work);
    }

    void finish(Optional<Attempt> begun) throws IOException {
      try (Attempt attempt = begun.orElseThrow();
          SplitReader reader = new SplitReader(attempt);
          AttemptWriter writer = new AttemptWriter(attempt)) {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          writer.write(batch);
        }
        writer.commit(reader.rowsRead(), work);
      }
    }

    Coordinator coordinator(boolean publishesHere) {
      return new Coordinator(List.of(run), work, publishesHere);
    }

    Optional<Throwable> failureAfter(Throwable failure, boolean publishesHere) throws IOException {
      return coordinator(publishesHere).settle(run, Optional.of(failure)).failure();
    }
  }

  private void failAt(String where) {
    shelf.hook =
        step -> {
          if (step.equals(where)) {
            throw new IOException("the sink is gone");
          }
        };
  }

  @Test
  void theFirstAttemptToFinishWinsAndALaterOneHasNothingToDo() throws IOException {
    TwoTasks job = new TwoTasks(false);
    Optional<Attempt> slow = job.begin(1, 0);
    job.finish(job.begin(1, 1));
    job.finish(slow);
    job.finish(job.begin(0, 0));

    job.coordinator(true).publish();

    assertThat(job.begin(1, 2)).isEmpty();
    assertThat(job.coordinator(true).winners(job.run))
        .extracting(TaskReceipt::attempt)
        .containsExactly(0, 1);
    assertThat(shelf.landed).containsExactly(0L, 1L, 2L, 3L);
    assertThat(job.work.isPublished()).isTrue();
  }

  @Test
  void nothingIsPublishedWithoutEveryTask() throws IOException {
    TwoTasks job = new TwoTasks(false);
    job.finish(job.begin(0, 0));

    assertThatThrownBy(job.coordinator(true)::publish)
        .hasMessageContaining("only 1 of the 2 tasks");
    assertThat(shelf.landed).isEmpty();
    assertThat(job.coordinator(false).settle(job.run, Optional.empty()).failure().orElseThrow())
        .hasMessageContaining("no record of its commit");
  }

  @Test
  void theSinkSaysWhetherACommitWithNoReplyTookEffect() throws IOException {
    TwoTasks job = new TwoTasks(false);
    job.finish(job.begin(0, 0));
    job.finish(job.begin(1, 0));
    IOException lost = new IOException("no reply");

    failAt("publish");
    assertThatThrownBy(job.coordinator(true)::publish).isInstanceOf(IOException.class);
    assertThat(job.failureAfter(lost, true)).containsSame(lost);

    failAt("published");
    assertThatThrownBy(job.coordinator(true)::publish).isInstanceOf(IOException.class);
    assertThat(job.failureAfter(lost, true)).isEmpty();

    failAt("settle");
    assertThat(job.failureAfter(lost, true)).containsInstanceOf(UnknownOutcomeException.class);
  }

  @Test
  void onlyThePublishingProcessCanTellThatAMissingReceiptWillNeverCount() throws IOException {
    TwoTasks job = new TwoTasks(false);
    job.finish(job.begin(0, 0));
    failAt("settle");

    assertThat(job.failureAfter(new IOException("lost"), true).orElseThrow())
        .isExactlyInstanceOf(LadleException.class)
        .hasMessageContaining("Nothing was published");
    assertThat(job.failureAfter(new IOException("lost"), false))
        .containsInstanceOf(UnknownOutcomeException.class);
  }

  @Test
  void aDirectLoadTakesNoTaskTwiceAndIsJudgedByItsReceipts() throws IOException {
    TwoTasks job = new TwoTasks(true);
    job.finish(job.begin(0, 0));

    assertThat(job.begin(0, 1)).isEmpty();
    assertThatThrownBy(() -> job.begin(1, 1)).hasMessageContaining("cannot take it twice");
    assertThat(job.failureAfter(new IOException("lost"), false).orElseThrow())
        .isInstanceOfSatisfying(
            PartialLoadException.class, partial -> assertThat(partial.tasks()).containsExactly(0));

    job.finish(job.begin(1, 0));
    assertThat(job.failureAfter(new IOException("lost"), false)).isEmpty();
    assertThat(job.failureAfter(new LadleException("refused"), false))
        .containsInstanceOf(PartialLoadException.class);
  }
}
