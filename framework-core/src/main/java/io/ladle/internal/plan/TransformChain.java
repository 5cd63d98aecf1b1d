package io.ladle.internal.plan;

import io.ladle.api.InvalidJobException;
import io.ladle.api.Problem;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import io.ladle.api.data.DeleteMarks;
import io.ladle.api.data.Schema;
import io.ladle.api.dialect.SourceDefinition;
import io.ladle.api.dialect.TableDefinition;
import io.ladle.api.transform.Transform;
import io.ladle.internal.conceal.ColumnOrigins;
import io.ladle.internal.conceal.ConcealingContext;
import io.ladle.internal.conceal.HiddenColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A job's transforms, bound one after another to the source's columns. It serves one thread. */
public final class TransformChain {

  private final List<Transform.Step> steps = new ArrayList<>();
  private final ColumnOrigins lineage;
  private final List<HiddenColumns> hidden = new ArrayList<>();
  private Schema schema;

  /**
   * Binds the transforms.
   *
   * @throws InvalidJobException if one does not fit its input
   */
  public TransformChain(List<PlannedPart> transforms, Schema input, JobScope scope) {
    this(transforms, DroppedColumns.NONE, input, scope);
  }

  /** The same, followed by some columns that hold only NULL. */
  TransformChain(
      List<PlannedPart> transforms, DroppedColumns dropped, Schema input, JobScope scope) {
    schema = input;
    for (PlannedPart part : transforms) {
      List<Problem> problems = new ArrayList<>();
      Optional<Transform.Step> step =
          scope
              .setting()
              .named(Transform.class, part.type())
              .bind(
                  scope.secrets().thaw(part),
                  schema,
                  (key, message) -> problems.add(new Problem(part.path() + "." + key, message)));
      if (!problems.isEmpty()) {
        throw new InvalidJobException(problems);
      }
      steps.add(step.orElseThrow());
      schema = step.orElseThrow().schema();
    }
    if (!dropped.columns().isEmpty()) {
      steps.add(new NullColumns(schema, dropped));
      schema = steps.get(steps.size() - 1).schema();
    }
    lineage = new ColumnOrigins(input, steps);
    for (int i = 0; i < steps.size(); i++) {
      hidden.add(lineage.before(i));
    }
  }

  /** Which columns the transforms hide. */
  public ColumnOrigins lineage() {
    return lineage;
  }

  /** The columns after the last transform. */
  public Schema schema() {
    return schema;
  }

  /** Whether no transform leaves rows out. */
  boolean keepsRows() {
    return steps.stream().allMatch(Transform.Step::keepsRows);
  }

  /** The most rows that {@link #apply} takes at once: a batch of more columns holds fewer. */
  public int capacity() {
    return steps.stream()
        .mapToInt(step -> new Batch(step.schema()).capacity())
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  /** The rows after the last transform, which may be none. */
  public Batch apply(Batch input, TaskContext context) throws IOException {
    Batch batch = input;
    for (int i = 0; i < steps.size(); i++) {
      Transform.Step step = steps.get(i);
      Batch rows = batch;
      ConcealingContext own = new ConcealingContext(context, hidden.get(i));
      DeleteMarks deletes = rows.hasDeletes() ? new DeleteMarks(rows) : null;
      batch = own.guard(rows, () -> step.apply(rows, own));
      if (deletes != null) {
        deletes.restore(batch);
      }
    }
    return batch;
  }

  /** The definition of the source's table, with what becomes of its columns. */
  SourceDefinition follow(TableDefinition table, Schema read) {
    Map<String, String> names = new HashMap<>();
    for (String column : read.names()) {
      lineage.deliveredAs(column).ifPresent(name -> names.put(column, name));
    }
    Set<String> concealed =
        names.keySet().stream().filter(lineage::isMasked).collect(Collectors.toSet());
    return new SourceDefinition(table, read.names(), names, concealed);
  }
}
