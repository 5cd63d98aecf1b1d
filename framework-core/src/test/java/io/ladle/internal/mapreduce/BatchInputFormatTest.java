package io.ladle.internal.mapreduce;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.junit.jupiter.api.Test;

class BatchInputFormatTest {

  /** YARN kills as stuck a task that has reported no progress in its first ten minutes. */
  @Test
  void aTaskReportsProgressBeforeItOpensItsSource() {
    PlainSplit split = new PlainSplit();
    TaskAttemptContext endsAtFirstReport =
        new TaskAttemptContextImpl(new Configuration(false), new TaskAttemptID()) {
          @Override
          public void progress() {
            throw new CancellationException("reported");
          }
        };

    assertThatThrownBy(
            () ->
                new BatchInputFormat()
                    .createRecordReader(split, endsAtFirstReport)
                    .initialize(split, endsAtFirstReport))
        .hasMessage("reported");
  }
}
