package io.ladle.internal.transform;

import io.ladle.api.condition.Condition;
import io.ladle.api.condition.ConditionParser;
import io.ladle.api.data.Column;
import io.ladle.api.data.DataType;
import io.ladle.api.data.Schema;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps the rows for which a condition is true, as SQL's WHERE does. */
public final class Filter extends NamedTransform {
  private static final Option<String> WHERE =
      Option.text("where", "The condition that a row must meet, such as status in ('new', 'paid').")
          .required();

  public Filter() {
    super("filter", "Keeps the rows that meet a condition", WHERE);
  }

  @Override
  public Optional<Step> bind(Options options, Schema input, Problems problems) {
    try {
      List<Column> tested = new ArrayList<>();
      Condition keep =
          ConditionParser.parse(
              options.get(WHERE),
              input,
              name -> {
                int index = Binding.find(input, name);
                tested.add(input.column(index));
                return index;
              });
      // A number compares alike in any type.
      tested.removeIf(column -> column.type().kind() == DataType.Kind.NUMERIC);
      return Optional.of(
          new Reshaping(input, Reshaping.unchanged(input), keep).dependingOn(tested));
    } catch (IllegalArgumentException wrong) {
      problems.add(WHERE.name(), String.valueOf(wrong.getMessage()));
      return Optional.empty();
    }
  }
}
