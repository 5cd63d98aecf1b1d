package io.ladle.internal.engine;

import io.ladle.api.data.Batch;
import io.ladle.api.data.Schema;
import io.ladle.api.data.TextForm;
import io.ladle.api.job.Preview;
import io.ladle.internal.plan.JobPlan;
import io.ladle.internal.plan.Run;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.task.Attempt;
import io.ladle.internal.task.SplitReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads the first rows of a job, as the sink would get them. */
final class PreviewReader {

  private PreviewReader() {}

  static Preview read(Run run, JobPlan job, int limit) throws IOException {
    TablePlan plan = job.tables().get(0);
    List<String> warnings = new ArrayList<>(plan.warnings());
    if (job.tables().size() > 1) {
      warnings.add(
          "this is %s, the first of %s tables; name another with --only to see it"
              .formatted(plan.name(), job.tables().size()));
    }
    Schema schema = plan.sinkSchema();
    List<TextForm> forms =
        schema.columns().stream().map(column -> TextForm.of(column.type())).toList();
    List<List<Optional<String>>> rows = new ArrayList<>();
    long rejected = 0;
    for (int task = 0; task < plan.splits().size() && rows.size() < limit; task++) {
      try (Attempt attempt = Attempt.forPreview(run, task, plan.splits().get(task).data());
          SplitReader reader = new SplitReader(attempt)) {
        Batch batch;
        while (rows.size() < limit && (batch = reader.next()) != null) {
          for (int row = 0; row < batch.size() && rows.size() < limit; row++) {
            rows.add(values(batch, row, forms));
          }
        }
        rejected += attempt.rowsRejected();
      }
    }
    if (rejected > 0) {
      warnings.add("a run would reject %s of the rows that were read".formatted(rejected));
    }
    return new Preview(schema, rows, warnings);
  }

  private static List<Optional<String>> values(Batch batch, int row, List<TextForm> forms) {
    return IntStream.range(0, forms.size())
        .mapToObj(
            column ->
                batch.vector(column).isNull(row)
                    ? Optional.<String>empty()
                    : Optional.of(forms.get(column).print(batch.vector(column), row)))
        .toList();
  }
}
