package io.ladle.internal.convert;

import io.ladle.api.data.DataType;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Problems;
import java.util.Map;

/** The key by which a source gives some of its columns other types. */
public final class TypeOverrides {
  public static final Option<Map<String, String>> KEY =
      Option.textMap("types", "Other types for some columns, by name");

  private TypeOverrides() {}

  /** Reports the types that are misspelt. */
  public static void check(Options options, Problems problems) {
    for (Map.Entry<String, String> column : options.get(KEY).entrySet()) {
      try {
        DataType.parse(column.getValue());
      } catch (IllegalArgumentException e) {
        problems.add(KEY.name() + "." + column.getKey(), String.valueOf(e.getMessage()));
      }
    }
  }
}
