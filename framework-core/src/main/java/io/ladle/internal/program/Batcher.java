package io.ladle.internal.program;

import io.ladle.api.LadleException;
import io.ladle.api.convert.BatchConverter;
import io.ladle.api.data.Batch;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.internal.plan.TablePlan;
import io.ladle.internal.row.Cells;
import io.ladle.internal.task.Attempt;
import io.ladle.internal.task.AttemptWriter;
import io.ladle.internal.task.WorkFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers a program's rows in batches of the sink's types. Their columns are matched by name. */
final class Batcher {

  /** How rows of one schema reach the sink: which of their columns goes in each of the batch's. */
  private record Route(Schema schema, List<Integer> order, Batch batch, BatchConverter converter) {}

  private final TablePlan plan;
  private final Attempt attempt;
  private final AttemptWriter writer;
  private @Nullable Route route;
  private long count;

  Batcher(TablePlan plan, Attempt attempt, AttemptWriter writer) {
    this.plan = plan;
    this.attempt = attempt;
    this.writer = writer;
  }

  void add(Cells row) throws IOException {
    if (route == null || !route.schema().equals(row.schema())) {
      flush();
      route = route(row);
    }
    Batch batch = route.batch();
    for (int column = 0; column < route.order().size(); column++) {
      row.store(route.order().get(column), batch.vector(column), batch.size());
    }
    batch.setPosition(batch.size(), ++count);
    batch.endRow();
    if (batch.isFull()) {
      flush();
    }
  }

  private Route route(Cells row) {
    List<Integer> order = plan.sourceSchema().names().stream().map(row::indexOf).toList();
    if (!order.stream()
        .sorted()
        .toList()
        .equals(IntStream.range(0, row.schema().size()).boxed().toList())) {
      throw new LadleException(
          "the row has the columns %s, but the output was set up for %s"
              .formatted(row.schema().names(), plan.sourceSchema().names()));
    }
    List<Column> given = new ArrayList<>();
    for (int index : order) {
      Column column = row.schema().column(index);
      Column wanted = plan.sinkSchema().column(given.size());
      if (!BatchConverter.canConvert(column.type(), wanted.type())) {
        throw new LadleException(
            "column \"%s\" is %s, which cannot become the target's %s"
                .formatted(column.name(), column.type(), wanted.type()));
      }
      // Whatever its schema says, a program can set any value to NULL.
      given.add(new Column(column.name(), column.type()));
    }
    Schema schema = new Schema(given, List.of());
    return new Route(
        row.schema(),
        order,
        new Batch(schema, Long.MAX_VALUE),
        new BatchConverter(schema, plan.sinkSchema()));
  }

  private void flush() throws IOException {
    if (route != null && route.batch().size() > 0) {
      writer.write(route.converter().convert(route.batch(), attempt::reject));
      route.batch().clear();
    }
  }

  /** Writes the last rows, and hands them all in. */
  void commit(WorkFolder work) throws IOException {
    flush();
    writer.commit(count, work);
  }
}
