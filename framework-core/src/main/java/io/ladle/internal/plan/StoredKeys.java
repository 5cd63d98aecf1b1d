package io.ladle.internal.plan;

import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Looks for keys in a mirror's target, from any process of a run. A key is spelt as a line of CSV,
 * with its columns in the source's order and in the types that the transforms give them.
 */
public final class StoredKeys {
  private final Run run;
  private final TransformChain transforms;

  public StoredKeys(Run run) {
    this.run = run;
    transforms = run.transforms();
  }

  /** The key's columns, or none if there is no key whose equal values are all spelt alike. */
  public List<String> names() {
    MergePlan merge = run.plan().merge();
    List<String> key = merge == null ? transforms.schema().key() : merge.key();
    return key.stream().allMatch(name -> typeOf(name).isPresent()) ? key : List.of();
  }

  private Optional<DataType> typeOf(String name) {
    return transforms.schema().columns().stream()
        .filter(column -> column.name().equals(name))
        .map(Column::type)
        .filter(type -> type.kind() != DataType.Kind.NUMERIC)
        .findFirst();
  }

  /** The number of stored rows with one of some keys, or nothing if they cannot be read. */
  public OptionalLong count(Set<String> keys) throws IOException {
    Schema source = run.plan().sourceSchema();
    List<String> key = names();
    List<Column> wanted = new ArrayList<>();
    for (String name : source.names()) {
      transforms
          .lineage()
          .intact(name)
          .filter(key::contains)
          .flatMap(this::typeOf)
          .ifPresent(type -> wanted.add(new Column(name, type)));
    }
    SinkMirror target =
        new SinkMirror(
            "",
            false,
            job(),
            run.plan().transforms(),
            Optional.empty(),
            run.scope(),
            run.context());
    AtomicLong found = new AtomicLong();
    boolean read =
        target.scan(
            source,
            new Schema(wanted, List.of()),
            batch -> {
              for (int row = 0; row < batch.size(); row++) {
                found.addAndGet(keys.contains(batch.text(row)) ? 1 : 0);
              }
            });
    return read ? OptionalLong.of(found.get()) : OptionalLong.empty();
  }

  /** As much of the job as reading its target needs, since only the client has the whole. */
  private JobSpec job() {
    TablePlan plan = run.plan();
    return new JobSpec(
        plan.runId(),
        new JobSpec.Part(plan.reading().source().type(), run.sourceKeys()),
        List.of(),
        new JobSpec.Part(plan.writing().sink().type(), run.sinkKeys()),
        OptionalInt.empty(),
        Optional.empty(),
        new JobSpec.Limits(OptionalInt.empty(), OptionalInt.empty()),
        Optional.empty(),
        Map.of(),
        plan.rules().allow(),
        0,
        Map.of(),
        List.of(),
        false);
  }
}
