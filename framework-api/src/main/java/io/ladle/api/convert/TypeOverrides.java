package io.ladle.api.convert;

import io.ladle.api.data.DataType;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.util.Map;

/** The keys that give columns types by name, as a source and some transforms have. */
public final class TypeOverrides {
  /** A source's. */
  public static final Option<Map<String, String>> KEY =
      Option.textMap("types", "Other types for some columns, by name");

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
}
