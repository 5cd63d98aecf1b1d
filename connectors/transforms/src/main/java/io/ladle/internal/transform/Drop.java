package io.ladle.internal.transform;

import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.util.List;
import java.util.Optional;

/** Leaves some columns out. */
public final class Drop extends NamedTransform {
  private static final Option<List<String>> COLUMNS =
      Binding.columnList("The columns to leave out.");

  public Drop() {
    super("drop", "Leaves some columns out", COLUMNS);
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    Binding binding = new Binding(input, problems);
    List<Reshaping.Output> outputs = Reshaping.unchanged(input);
    binding.forEach(
        options.get(COLUMNS), (key, i) -> outputs.remove(new Reshaping.Copied(input.column(i), i)));
    if (outputs.isEmpty()) {
      binding.fault(COLUMNS.name(), "these are all the columns; keep at least one");
    }
    return binding.giving(outputs);
  }
}
