package io.ladle.internal.engine;

import io.ladle.api.data.Batch;
import io.ladle.api.folder.FolderDdl;
import io.ladle.internal.plan.Run;
import io.ladle.internal.task.Attempt;
import io.ladle.internal.task.SplitReader;
import java.io.IOException;

/** Shows the first rows of a table to a check. Bad rows are passed over, and written nowhere. */
final class SampleCheck {

  static final int ROWS = 100_000;

  private SampleCheck() {}

  static void run(Run run, FolderDdl.ValueCheck check) throws IOException {
    long rows = 0;
    for (int task = 0; task < run.plan().splits().size() && rows < ROWS; task++) {
      try (Attempt attempt = Attempt.ofSample(run, task);
          SplitReader reader = new SplitReader(attempt)) {
        Batch batch;
        while (rows < ROWS && (batch = reader.next()) != null) {
          check.check(batch);
          rows += batch.size();
        }
      }
    }
  }
}
