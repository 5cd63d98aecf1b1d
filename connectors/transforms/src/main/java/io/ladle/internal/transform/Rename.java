package io.ladle.internal.transform;

import io.ladle.api.data.Column;
import io.ladle.api.data.ColumnNames;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Renames columns all at once, so that two may swap names. */
public final class Rename extends NamedTransform {
  private static final String NAME = "rename";
  private static final Option<Map<String, String>> COLUMNS =
      Binding.columnMap("An object from each column's old name to its new one.");

  public Rename() {
    super(NAME, "Gives columns other names", COLUMNS);
  }

  /** The target's column of an old name says nothing of the renamed column's type. */
  @Override
  public DataType inputType(Options options, Column wanted) {
    boolean movesAway =
        options.get(COLUMNS).entrySet().stream()
            .anyMatch(
                names ->
                    ColumnNames.alike(names.getKey(), wanted.name())
                        && !names.getValue().equalsIgnoreCase(wanted.name()));
    return movesAway ? DataType.STRING : wanted.type();
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    Binding binding = new Binding(input, problems);
    List<Reshaping.Output> outputs = Reshaping.unchanged(input);
    Map<String, String> given = new LinkedHashMap<>();
    options
        .get(COLUMNS)
        .forEach(
            (old, name) -> {
              String key = COLUMNS.name() + "." + old;
              binding
                  .column(key, old)
                  .ifPresent(
                      i -> {
                        Column was = input.column(i);
                        outputs.set(i, new Reshaping.Copied(was.withName(name), i));
                        given.put(key, name);
                      });
            });
    List<String> names = outputs.stream().map(output -> output.column().name()).toList();
    given.forEach(
        (key, name) -> {
          if (name.isBlank()) {
            binding.fault(key, "the new name is empty; to leave a column out, use \"drop\"");
          } else if (Collections.frequency(names, name) > 1) {
            binding.fault(
                key, "two columns would be named \"" + name + "\"; rename or drop the other");
          }
        });
    return binding.giving(outputs);
  }
}
