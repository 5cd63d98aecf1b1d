package io.ladle.api.data;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The columns of a set of rows.
 *
 * @param columns the columns in order, with distinct names; letter case counts
 * @param key the names of the columns of the primary key, or none
 */
public record Schema(List<Column> columns, List<String> key) {
  public Schema {
    columns = List.copyOf(columns);
    key = List.copyOf(key);
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      if (!names.add(column.name())) {
        throw new IllegalArgumentException("two columns are named \"" + column.name() + "\"");
      }
    }
    if (!names.containsAll(key)) {
      throw new IllegalArgumentException("the key " + key + " is not among the columns");
    }
  }

  /** A schema with no key. */
  public static Schema of(Column... columns) {
    return new Schema(List.of(columns), List.of());
  }

  public int size() {
    return columns.size();
  }

  public Column column(int index) {
    return columns.get(index);
  }

  /** These columns, each able to hold NULL, and so with no key. */
  public Schema nullable() {
    return new Schema(
        columns.stream().map(column -> column.withNullable(true)).toList(), List.of());
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }
}
