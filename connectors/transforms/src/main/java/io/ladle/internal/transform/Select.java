package io.ladle.internal.transform;

import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps some columns. */
public final class Select extends NamedTransform {
  private static final Option<List<String>> COLUMNS =
      Binding.columnList("The columns to keep, in their new order.");

  public Select() {
    super("select", "Keeps some columns, in the given order", COLUMNS);
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    Binding binding = new Binding(input, problems);
    List<Reshaping.Output> outputs = new ArrayList<>();
    binding.forEach(
        options.get(COLUMNS), (key, i) -> outputs.add(new Reshaping.Copied(input.column(i), i)));
    return binding.giving(outputs);
  }
}
