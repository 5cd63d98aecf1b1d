package io.ladle.internal.jdbc.sink;

import io.ladle.api.data.ColumnNames;
import io.ladle.api.option.Suggestions;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Gives each of a load's names its own column of a table. */
final class ColumnMatches {
  private ColumnMatches() {}

  /**
   * The column for each name, in the names' order.
   *
   * @throws IllegalArgumentException with a clause for the user, if a name has none or several, or
   *     shares one
   */
  static List<String> match(List<String> names, List<String> columns) {
    Map<String, String> matched = ColumnNames.match(names, columns);
    Map<String, String> owners = new LinkedHashMap<>();
    for (String name : names) {
      String column = matched.get(name);
      if (column == null) {
        List<String> free = columns.stream().filter(c -> !matched.containsValue(c)).toList();
        String advice =
            free.isEmpty()
                ? "every column is matched by another name"
                : Suggestions.advice(name, free, "unmatched columns");
        throw new IllegalArgumentException("\"%s\" matches no column; %s".formatted(name, advice));
      }
      String other = owners.put(column, name);
      if (other != null) {
        throw new IllegalArgumentException(
            "both \"%s\" and \"%s\" match the column \"%s\"".formatted(other, name, column));
      }
    }
    return List.copyOf(owners.keySet());
  }

  /** The names that have no column. */
  static List<String> unmatched(List<String> names, List<String> columns) {
    Map<String, String> matched = ColumnNames.match(names, columns);
    return names.stream().filter(name -> !matched.containsKey(name)).toList();
  }

  /** Names in quotes, for a message. */
  static String listed(Collection<String> names, String separator) {
    return names.stream().map(name -> '"' + name + '"').collect(Collectors.joining(separator));
  }
}
