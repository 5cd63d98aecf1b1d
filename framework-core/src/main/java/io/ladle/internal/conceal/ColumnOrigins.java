package io.ladle.internal.conceal;

import io.ladle.api.data.Schema;
import io.ladle.api.transform.Transform;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Follows columns through a job's transforms, to find those that a later step hides. */
public final class ColumnOrigins {
  private enum Fate {
    DELIVERED,
    DROPPED,
    MASKED
  }

  private final Schema source;
  private final List<Transform.Step> steps;

  public ColumnOrigins(Schema source, List<Transform.Step> steps) {
    this.source = source;
    this.steps = List.copyOf(steps);
  }

  /** What must not be shown of the rows that the source gives. */
  public HiddenColumns atSource() {
    return before(0);
  }

  /** What must not be shown of the rows that reach a step. */
  public HiddenColumns before(int step) {
    Schema input = step == 0 ? source : steps.get(step - 1).schema();
    return new HiddenColumns(
        input, input.names().stream().filter(name -> fate(name, step) != Fate.DELIVERED).toList());
  }

  /** Whether a step conceals one of the source's columns, as opposed to leaving it out. */
  public boolean isMasked(String column) {
    return fate(column, 0) == Fate.MASKED;
  }

  /** The columns of the result that stand for concealed ones. */
  public Set<String> standIns() {
    Set<String> names = new HashSet<>();
    for (Transform.Step step : steps) {
      names.addAll(step.conceals());
      names =
          names.stream()
              .flatMap(name -> after(step, name).stream())
              .collect(Collectors.toCollection(HashSet::new));
    }
    return names;
  }

  /** The name under which a column arrives, if every step only hands it on. */
  public Optional<String> untouched(String column) {
    Optional<String> name = Optional.of(column);
    for (Transform.Step step : steps) {
      name = name.filter(step::passesOn).flatMap(it -> after(step, it));
    }
    return name;
  }

  /** The name under which one of the source's columns reaches the sink, if it does. */
  public Optional<String> deliveredAs(String column) {
    Optional<String> name = Optional.of(column);
    for (Transform.Step step : steps) {
      name = name.flatMap(before -> after(step, before));
    }
    return name;
  }

  /** The name under which one of the source's columns reaches the sink with all its values. */
  public Optional<String> intact(String column) {
    Optional<String> name = Optional.of(column);
    for (Transform.Step step : steps) {
      name = name.filter(step::keepsValues).flatMap(before -> after(step, before));
    }
    return name;
  }

  private Fate fate(String column, int from) {
    String name = column;
    for (Transform.Step step : steps.subList(from, steps.size())) {
      if (step.conceals().contains(name)) {
        return Fate.MASKED;
      }
      Optional<String> next = after(step, name);
      if (next.isEmpty()) {
        return Fate.DROPPED;
      }
      name = next.get();
    }
    return Fate.DELIVERED;
  }

  /** A column's name after a step, unless it is gone. */
  private static Optional<String> after(Transform.Step step, String name) {
    Map<String, String> renames = step.renames();
    if (renames.containsKey(name)) {
      return Optional.of(renames.get(name));
    }
    boolean stays =
        !renames.containsValue(name)
            && step.schema().columns().stream().anyMatch(column -> column.name().equals(name));
    return stays ? Optional.of(name) : Optional.empty();
  }
}
