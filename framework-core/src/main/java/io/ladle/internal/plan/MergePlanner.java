package io.ladle.internal.plan;

import io.ladle.api.LadleException;
import io.ladle.api.connector.PlanContext;
import io.ladle.api.connector.SourcePlan;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobSpec;
import io.ladle.api.merge.Merging;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Adds a shuffle to the plan of a table whose sink asks for a merge. */
final class MergePlanner {
  private MergePlanner() {}

  /**
   * The plan with the tasks that read the stored rows and those that write.
   *
   * @param context for planning the stored rows, which expects the sink's columns
   */
  static TablePlan merge(TablePlan plan, Merging merging, JobScope scope, PlanContext context)
      throws IOException {
    TablePlan.Writing writing = plan.writing();
    // A row with no key could neither replace another nor be replaced.
    Schema written =
        new Schema(
            writing.schema().columns().stream()
                .map(
                    column ->
                        merging.mergeKey().contains(column.name())
                            ? column.withNullable(false)
                            : column)
                .toList(),
            writing.schema().key());
    List<TablePlan.PlannedSplit> splits = new ArrayList<>(plan.splits());
    TablePlan stored = null;
    if (merging.storedRows().isPresent()) {
      JobSpec.Part part = merging.storedRows().get();
      SourcePlan<?, ?> reading = scope.setting().source(part.type()).plan(part.options(), context);
      reading.lease().close();
      for (String column : merging.mergeKey()) {
        if (!reading.schema().names().contains(column)) {
          throw context.invalid(
              "key",
              "the stored rows have no column \"%s\", so it cannot tell them apart; name a key that they have, or write to a new folder"
                  .formatted(column));
        }
      }
      splits.addAll(TablePlan.PlannedSplit.of(reading.splits(), scope.json()));
      PlannedPart source =
          new PlannedPart(
              "stored", part.type(), part.options().asMap(), scope.json().write(reading.shared()));
      stored =
          new TablePlan(
              plan.runId(),
              new TablePlan.Reading(source, reading.schema(), List.of()),
              TablePlan.Writing.plain(writing.sink(), asWritten(reading.schema(), written)),
              reading.splits().size(),
              new TablePlan.Rules(null, plan.rules().allow(), 0),
              null);
    }
    int readers = plan.splits().size();
    MergePlan merge =
        new MergePlan(
            merging.mergeKey(),
            readers,
            Math.max(readers, splits.size() - readers),
            stored,
            merging.removal(),
            context.extent().condition().orElse(null));
    return new TablePlan(
        plan.runId(),
        plan.reading(),
        new TablePlan.Writing(writing.sink(), written, false, writing.move(), merge),
        merge.firstWriter() + merge.writers(),
        plan.rules(),
        plan.onClient().with(splits));
  }

  /** The stored columns, in their own order and in the types in which they are written again. */
  private static Schema asWritten(Schema stored, Schema written) {
    List<Column> columns = new ArrayList<>();
    for (String name : stored.names()) {
      int index = written.names().indexOf(name);
      if (index < 0) {
        throw new LadleException(
            "the merge would lose the stored column \""
                + name
                + "\", which the job does not have; select it too");
      }
      columns.add(written.column(index));
    }
    return new Schema(columns, List.of());
  }
}
