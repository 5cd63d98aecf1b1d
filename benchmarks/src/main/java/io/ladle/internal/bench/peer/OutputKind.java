package io.ladle.internal.bench.peer;

import io.ladle.internal.bench.data.Layout;
import java.util.Locale;

/** What a table is read into. */
public enum OutputKind {
  CSV("CSV", Layout.CSV),
  PARQUET("Parquet", Layout.PARQUET),
  /** DuckDB reads it only once Spark has {@linkplain Spark#converting converted} it. */
  ORC("ORC", Layout.PARQUET);

  private final String title;
  private final Layout layout;

  OutputKind(String title, Layout layout) {
    this.title = title;
    this.layout = layout;
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String title() {
    return title;
  }

  /** The usual way to write it. */
  Layout layout() {
    return layout;
  }
}
