package io.ladle.api.convert;

import io.ladle.api.data.DataType;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The keys that give columns types by name, as a source and some transforms have. */
public final class TypeOverrides {
  /** A source's. */
  public static final Option<Map<String, String>> KEY =
      Option.textMap("types", "Other types for some columns, by name");

  /** A source's, for the columns that {@link #KEY} does not name. */
  public static final Option<Map<String, String>> RULES =
      Option.textMap("retype", "Other types for all columns of a kind, such as numeric or list");

  /** What stands for a type that is to be found from the values, where a key takes it. */
  public static final String INFER = "infer";

  private TypeOverrides() {}

  /** Reports the types that are misspelt. */
  public static void check(Option<Map<String, String>> key, Options options, Problems problems) {
    for (Map.Entry<String, String> column : options.get(key).entrySet()) {
      if (key.choices().contains(column.getValue())) {
        continue;
      }
      try {
        DataType.parse(column.getValue());
      } catch (IllegalArgumentException e) {
        problems.add(key.name() + "." + column.getKey(), String.valueOf(e.getMessage()));
      }
    }
  }

  /** Reports the {@link #RULES} whose kind or type is misspelt. */
  public static void checkRules(Options options, Problems problems) {
    check(RULES, options, problems);
    List<String> kinds = Stream.of(DataType.Kind.values()).map(Option::spelling).toList();
    for (String kind : options.get(RULES).keySet()) {
      if (!kinds.contains(kind.toLowerCase(Locale.ROOT))) {
        problems.add(
            RULES.name() + "." + kind,
            "is no kind of type; the kinds are " + String.join(", ", kinds));
      }
    }
  }

  /** The type that the {@link #RULES} give to the columns of a kind. */
  public static Optional<DataType> rule(Options options, DataType.Kind kind) {
    return options.get(RULES).entrySet().stream()
        .filter(rule -> rule.getKey().equalsIgnoreCase(kind.name()))
        .map(rule -> DataType.parse(rule.getValue()))
        .findFirst();
  }
}
