package io.ladle.internal.bench.data;

import java.util.List;

/** The rows of a shape whose ids run from {@code first} to {@code last}. */
public record GeneratedTable(String name, Shape shape, long first, long last) {

  /** The table that every load fills. */
  public static final String TARGET = "loaded";

  public static GeneratedTable of(Shape shape, long rows) {
    return new GeneratedTable(shape.name() + "_" + rows, shape, 1, rows);
  }

  public long rows() {
    return last - first + 1;
  }

  /** A query for each half of the rows. */
  public List<String> halves() {
    long middle = first + rows() / 2;
    return List.of(
        "SELECT * FROM %s WHERE id < %d".formatted(name, middle),
        "SELECT * FROM %s WHERE id >= %d".formatted(name, middle));
  }
}
